import click

import ira_dsl
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import finish_with, say_diagnostics


@click.command()
@click.argument("trace", type=options.PATH)
@click.option(
    "--rules",
    "rule_file",
    type=options.PATH,
    metavar="FILE",
    help="Judge the recorded evidence with other rules.",
)
@options.format_option("text", "json", "junit")
@options.loading_options
def replay(trace: str, rule_file: str | None, format: str, loading: OptionGroup) -> None:
    """Give the verdict again, from the trace alone."""
    rules = ira_dsl.load(rule_file, **loading) if rule_file else None
    say_diagnostics(rules.diagnostics if rules else [])
    finish_with({rule_file or trace: ira_dsl.replay(trace, rules)}, format)
