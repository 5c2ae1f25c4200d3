"""The `ira-dsl` command. Each module of `commands` is one subcommand, imported only when it is run."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ira_dsl.outcomes import UsageError
from ira_dsl.version import __version__

WRONG_USAGE, UNDECIDED, INTERRUPTED, READER_GONE = 2, 3, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        declared = vars(import_module(f"ira_dsl.cli.commands.{cmd_name}")).values()
        return next(each for each in declared if isinstance(each, click.Command))

    def invoke(self, ctx: click.Context) -> Any:
        """Exit code 1 means that the task failed, so nothing else may end with it."""
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit.
            ctx.exit(READER_GONE)
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(INTERRUPTED)
        except Exception as error:
            if os.environ.get("IRA_DEBUG"):
                raise
            from ira_dsl.cli.output import complain

            complain(error)
            ctx.exit(WRONG_USAGE if isinstance(error, UsageError | OSError) else UNDECIDED)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="ira-dsl")
@click.pass_context
def cli(context: click.Context) -> None:
    """Judge whether a GUI agent really finished a desktop task.

    \b
    Exit codes: 0 success, 1 partial or failure, 2 wrong usage, 3 undecided.
    """
    from ira_dsl.api.project import project_settings

    context.default_map = {str(context.invoked_subcommand): project_settings(Path.cwd())}


def main() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Searching the imported modules for garbage, as they load and again at exit, takes a sixth of a check.
    gc.set_threshold(100_000)
    try:
        cli(prog_name="ira-dsl")
    finally:
        gc.freeze()
