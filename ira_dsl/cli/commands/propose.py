from pathlib import Path

import click

import ira_dsl
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say, say_diagnostics, say_notes
from ira_dsl.storage import write_text
from ira_dsl.views.text import counted, spending_text


@click.command()
@click.argument("instruction")
@options.before_option
@click.option(
    "-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Default: print the rules."
)
@options.screenshot_option
@options.known_states_options
@options.model_option
@options.connection_options
def propose(
    instruction: str,
    before: str | None,
    output: Path | None,
    screenshots: tuple[str, ...],
    known: OptionGroup,
    model: str | None,
    connection: OptionGroup,
) -> None:
    """Have a model write the rules for a task, from its instruction and initial state.

    Exits with 1 if the rules still have errors after the repairs.
    """
    options.spare_other_paths("output", is_rules=True)
    initial, states = options.open_if_given(before, connection), options.open_known(known, connection)
    proposal = ira_dsl.propose(instruction, initial, model=model, screenshots=screenshots, **states)
    if output:
        write_text(output, proposal.rules.text)
    else:
        click.echo(proposal.rules.text, nl=False)
    say_diagnostics(each._replace(file=str(output or each.file)) for each in proposal.diagnostics)
    say_notes(proposal.notes)
    conditions = proposal.rules.program.conditions
    compiled = sum(each.term is not None for each in conditions)
    spent = spending_text(proposal.ledger.model_calls, proposal.ledger.tokens)
    say(f"{compiled} of {counted(len(conditions), 'condition')} compiled ({spent})", err=True)
    raise click.exceptions.Exit(int(any(each.severity == "error" for each in proposal.diagnostics)))
