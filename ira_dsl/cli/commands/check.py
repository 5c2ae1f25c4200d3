from pathlib import Path

import click

from ira_dsl.api.rule_files import load_all
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import finish_with, say_diagnostics
from ira_dsl.engine.inspection import Baseline


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="RULES...", type=options.PATH_OBJECT)
@options.target_option
@options.before_option
@options.format_option("text", "json", "junit")
@options.trace_options
@options.loading_options
@options.scoring_options
@options.judging_options
@options.connection_options
def check(
    paths: tuple[Path, ...],
    target: str,
    before: str | None,
    format: str,
    trace: str | bool,
    loading: OptionGroup,
    scoring: OptionGroup,
    judging: OptionGroup,
    connection: OptionGroup,
) -> None:
    """Judge a target with rule files, or with all those in a folder."""
    loaded = load_all(paths, **loading)
    several = len(paths) > 1 or paths[0].is_dir()
    if len(loaded) > 1 and isinstance(trace, str):
        raise click.UsageError("--trace names one file, so it takes one rule file")
    final, initial = options.open_for_command(target, connection), options.open_if_given(before, connection)
    initial = Baseline(initial) if initial else None
    results = {}
    for name, rules in loaded.items():
        say_diagnostics(rules.diagnostics)
        results[name] = rules.check(final, initial, trace=trace, **scoring, **judging)
    finish_with(results, format, several=several)
