import json
import pkgutil
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from ira_dsl.cli import bulk, options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.outcomes import UsageError
from ira_dsl.training.adapters.osworld import JudgedEnv
from ira_dsl.training.evaluation.live import Protocol, actions_of, run_live
from ira_dsl.training.osworld_tasks import read_tasks

_SECONDS = click.FloatRange(0, 3600)


def _started(factory: str, arguments: str) -> Any:
    sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(factory)(**json.loads(arguments))
    except Exception as error:
        raise UsageError(f"cannot start the environment {factory}: {type(error).__name__}: {error}") from None


@click.command()
@click.argument("tasks", type=options.PATH_OBJECT)
@click.option(
    "-o", "--output", type=options.PATH_OBJECT, required=True, metavar="FILE", help="The results, one a line."
)
@click.option(
    "--rules", type=options.PATH_OBJECT, metavar="DIR", help="Holds <task id>.ira. Default: proposals."
)
@click.option(
    "--env",
    default="desktop_env.desktop_env:DesktopEnv",
    show_default=True,
    metavar="MODULE:NAME",
    help="What makes the environment.",
)
@click.option("--env-arguments", default="{}", metavar="JSON", help="Its keyword arguments.")
@options.grouped(
    "protocol",
    replays=click.option(
        "--replays", type=click.IntRange(1), default=Protocol.replays, show_default=True, metavar="N"
    ),
    after_reset=click.option(
        "--after-reset", type=_SECONDS, default=Protocol.after_reset, show_default=True, metavar="SECONDS"
    ),
    after_step=click.option(
        "--after-step", type=_SECONDS, default=Protocol.after_step, show_default=True, metavar="SECONDS"
    ),
)
@bulk.measuring_options
@click.option("--allow-gui", is_flag=True, help="Let the agent use the mouse and keyboard.")
@click.option("--home", metavar="PATH", help="Where ~ is on the machine.")
def live(
    tasks: Path,
    output: Path,
    rules: Path | None,
    env: str,
    env_arguments: str,
    protocol: OptionGroup,
    format: str,
    scoring: OptionGroup,
    **settings: Any,
) -> None:
    """Measure a judge on OSWorld tasks with recorded actions, against the tasks' own scripts.

    Each task is replayed several times, and dropped unless all end the same way. Run again, it does what is
    left.
    """
    found = read_tasks(tasks)
    for task in found:
        actions_of(task)
    if rules is not None and not rules.is_dir():
        raise UsageError(f"there is no folder of rules {rules}")
    # All that can be refused is refused before a machine is started.
    judge = JudgedEnv(None, rules, strict=False, **scoring, **settings)
    with redirect_stdout(sys.stderr), bulk.Progress("tasks") as progress:  # OSWorld's scripts print.
        judge.env = _started(env, env_arguments)
        try:
            report = run_live(
                found, judge, output, Protocol(**protocol), lambda done: progress.step(done, len(found))
            )
        finally:
            judge.env.close()
    bulk.say_report(report, format)
