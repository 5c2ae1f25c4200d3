from pathlib import Path

import click

from ira_dsl.api.rules import load
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import finish_with
from ira_dsl.training.adapters.reward_files import clear_rewards, write_rewards


@click.command()
@click.argument("rules", type=options.PATH)
@click.option("--logs", type=options.PATH_OBJECT, default="/logs/verifier", show_default=True, metavar="DIR")
@options.target_option
@options.before_option
@options.library_option
@options.scoring_options
@options.judging_options
@options.connection_options
def harbor(
    rules: str,
    logs: Path,
    target: str,
    before: str | None,
    libraries: tuple[str, ...],
    scoring: OptionGroup,
    judging: OptionGroup,
    connection: OptionGroup,
) -> None:
    """Be a Harbor task's test.sh: judge, and write reward.json unless there is no score."""
    clear_rewards(logs)
    loaded = load(rules, strict=True, libraries=libraries)
    final, initial = options.open_for_command(target, connection), options.open_if_given(before, connection)
    (trace := logs / "ira.trace").unlink(missing_ok=True)
    result = loaded.check(final, initial, trace=trace, **scoring, **judging)
    write_rewards(logs, result)
    finish_with({rules: result}, "text")
