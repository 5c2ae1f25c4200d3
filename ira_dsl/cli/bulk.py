"""What the commands that work through many jobs share: options, progress and the report."""

import sys
import time
from collections.abc import Mapping
from functools import wraps
from typing import Any, Self, get_args

import click

from ira_dsl.cli import options
from ira_dsl.cli.output import say, say_json
from ira_dsl.training.jobs import Evaluator
from ira_dsl.training.pool import DEFAULT_CONCURRENCY

pool_options = options.grouped(
    "pooling",
    workers=click.option(
        "--workers", type=click.IntRange(1), metavar="N", help="Processes. Default: one for each core."
    ),
    concurrency=click.option(
        "--concurrency",
        type=click.IntRange(1),
        default=DEFAULT_CONCURRENCY,
        show_default=True,
        metavar="N",
        help="How many jobs may wait for a machine or a model at once.",
    ),
    ray=click.option("--ray", metavar="ADDRESS", help="Judge on this Ray cluster."),
)

evaluator_option = click.option(
    "--evaluator",
    type=click.Choice(get_args(Evaluator)),
    default="rules",
    help="Our rules (the default), or a judge of the paper: its agent, GUI only, or screenshots only.",
)


def traces_options(command: options.Command) -> options.Command:
    """Passes `traces` as `Settings` takes it."""

    @click.option(
        "--traces",
        type=options.PATH,
        metavar="DIR",
        help="The folder for traces. Default: under XDG_STATE_HOME.",
    )
    @click.option("--no-trace", is_flag=True, help="Write no traces.")
    @wraps(command)
    def call(traces: str | None, no_trace: bool, **given: Any) -> Any:
        return command(traces=not no_trace and (traces or True), **given)

    return call


def measuring_options(command: options.Command) -> options.Command:
    judging = options.model_option, options.scoring_options, options.library_option, evaluator_option
    for option in (traces_options, options.format_option("text", "json"), *judging):
        command = option(command)
    return command


class Progress:
    """On standard error: a line that a terminal rewrites, or now and then a new one in a log."""

    def __init__(self, noun: str) -> None:
        self._noun, self._is_terminal = noun, sys.stderr.isatty()
        self._started = self._shown = time.monotonic()
        self._steps = 0

    def step(self, done: int, total: int | None) -> None:
        self._steps += 1
        now = time.monotonic()
        if now - self._shown < (0.1 if self._is_terminal else 5):
            return
        self._shown, rate = now, self._steps / (now - self._started)
        line = f"{done:,} {self._noun}, {rate:,.3g} a second"
        if total is not None and total >= done:
            minutes, seconds = divmod(round((total - done) / rate), 60)
            line = f"{done:,} of {total:,} {self._noun}, {minutes}:{seconds:02} left"
        click.echo(f"\r\x1b[K{line}" if self._is_terminal else line, err=True, nl=not self._is_terminal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)


def say_report(report: Mapping[str, Any], format: str) -> None:
    from ira_dsl.training.evaluation.report import report_lines

    if format == "json":
        say_json(report)
    else:
        say("\n".join(report_lines(dict(report))))
