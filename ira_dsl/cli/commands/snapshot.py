import click

import ira_dsl
from ira_dsl.api.rules import Unsaved
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say_diagnostics, say_notes


@click.command()
@click.argument("rule_file", required=False, type=options.PATH, metavar="[RULES]")
@options.target_option
@click.option("--keep", multiple=True, metavar="GLOB", help="Also record these files and folders, whole.")
@click.option("-o", "--output", required=True, type=options.PATH, metavar="FILE")
@options.unsaved_option
@options.loading_options
@options.connection_options
def snapshot(
    rule_file: str | None,
    target: str,
    keep: tuple[str, ...],
    output: str,
    unsaved: Unsaved,
    loading: OptionGroup,
    connection: OptionGroup,
) -> None:
    """Record a state, for --before or to judge later.

    It holds all that the rules could read, and whatever --keep matches.
    """
    options.spare_other_paths("output")
    rules = ira_dsl.load(rule_file, **loading) if rule_file else None
    say_diagnostics(rules.diagnostics if rules else [])
    source = options.open_for_command(target, connection)
    say_notes(ira_dsl.snapshot(source, output, rules, keep=keep, unsaved=unsaved))
