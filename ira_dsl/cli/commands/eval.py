import sys

import click

from ira_dsl.api.rules import Unsaved
from ira_dsl.api.scratchpad import Scratchpad
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.prompt import converse, respond


@click.command("eval")
@click.argument("expression", required=False)
@options.target_option
@options.before_option
@click.option(
    "--rules", "rule_file", type=options.PATH, metavar="FILE", help="Use this file's lets and rules."
)
@options.format_option("text", "json")
@options.answer_option
@options.unsaved_option
@options.library_option
@options.connection_options
def evaluate(
    expression: str | None,
    target: str,
    before: str | None,
    rule_file: str | None,
    format: str,
    answer: str | None,
    unsaved: Unsaved,
    libraries: tuple[str, ...],
    connection: OptionGroup,
) -> None:
    """Print the value of an expression on a target. With none, open a prompt.

    Exits with 1 for False or something absent, and with 3 for unknown.
    """
    final, initial = options.open_for_command(target, connection), options.open_if_given(before, connection)
    pad = Scratchpad(final, initial, rule_file=rule_file, libraries=libraries, answer=answer, unsaved=unsaved)
    if expression is not None:
        raise click.exceptions.Exit(respond(pad, expression, format))
    raise click.exceptions.Exit(converse(pad, format, is_terminal=sys.stdin.isatty()))
