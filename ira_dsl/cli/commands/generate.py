from pathlib import Path

import click

from ira_dsl.api.rules import named_model
from ira_dsl.checkers.display import printable
from ira_dsl.cli import UNDECIDED, options
from ira_dsl.cli.output import say
from ira_dsl.outcomes import UsageError
from ira_dsl.training.osworld_tasks import read_tasks
from ira_dsl.views.text import counted

_OUTAGES_IN_A_ROW = 5


@click.command()
@click.argument("tasks", type=options.PATH_OBJECT)
@click.option(
    "-o",
    "--output",
    type=options.PATH_OBJECT,
    required=True,
    metavar="DIR",
    help="Gets <id>.json and <id>.ira.",
)
@click.option(
    "--count", type=click.IntRange(1, 100), default=5, show_default=True, help="New tasks for each set-up."
)
@click.option(
    "--states",
    type=options.PATH_OBJECT,
    metavar="DIR",
    help="Initial states, as <task id> or <task id>/before.",
)
@options.model_option
def generate(tasks: Path, output: Path, count: int, states: Path | None, model: str | None) -> None:
    """Have a model write new tasks, with rules, for the set-ups of OSWorld tasks.

    Run again, it asks for those that are still lacking. The exit code is 3 if the model failed to answer.
    """
    from ira_dsl.training.generation import generate_for, grouped_by_setup, initial_state_of

    if (model := named_model(model)) is None:
        raise UsageError("writing tasks needs a model; name one with --model or IRA_MODEL")
    if states is not None and not states.is_dir():
        raise UsageError(f"there is no folder of states {states}")
    groups = grouped_by_setup(read_tasks(tasks))
    output.mkdir(parents=True, exist_ok=True)
    attempts = (
        attempt
        for name, group in groups.items()
        for attempt in generate_for(name, group, output, model, count, initial_state_of(group, states))
    )
    kept, outages = 0, []
    for attempt in attempts:
        kept += attempt.file is not None
        outages.append(attempt.is_outage)
        if attempt.file:
            say(printable(f"{attempt.file}: {attempt.instruction}"))
        else:
            say(printable(f"dropped: {attempt.instruction}: {attempt.dropped}"), err=True)
        if sum(outages[-_OUTAGES_IN_A_ROW:]) == _OUTAGES_IN_A_ROW:
            break
    say(
        f"{counted(kept, 'new task')} for {counted(len(groups), 'set-up')}, {len(outages) - kept} dropped",
        err=True,
    )
    if any(outages):
        raise click.exceptions.Exit(UNDECIDED)
