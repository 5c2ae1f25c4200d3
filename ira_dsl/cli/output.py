"""Printing. Results go to standard output, and everything else to standard error."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import click

from ira_dsl.checkers.display import as_text, printable
from ira_dsl.compiler.diagnostics import Diagnostic, RuleFileError
from ira_dsl.engine.result import Result
from ira_dsl.outcomes import NoValue, UsageError
from ira_dsl.views.text import result_lines


def say(text: str, *, err: bool = False) -> None:
    """Colours are dropped in a pipe and under NO_COLOR."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, default=as_text))


def say_diagnostics(diagnostics: Iterable[Diagnostic], *, err: bool = True) -> None:
    for diagnostic in diagnostics:
        heading, _, rest = str(diagnostic).partition("\n")
        color = "red" if diagnostic.severity == "error" else "yellow"
        say(f"{click.style(heading, fg=color, bold=True)}\n{rest}", err=err)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"{click.style('note:', fg='yellow')} {printable(note)}", err=True)


def complain(error: Exception) -> None:
    if isinstance(error, RuleFileError):
        say_diagnostics(error.diagnostics)
        return
    message = str(error)
    if not isinstance(error, UsageError | NoValue | OSError):
        message = f"a fault in ira-dsl, please report it with IRA_DEBUG=1: {type(error).__name__}: {error}"
    lines = "\n".join(map(printable, message.splitlines()))
    say(f"{click.style('error:', fg='red', bold=True)} {lines}", err=True)


def finish_with(results: Mapping[str, Result], format: str, *, several: bool = False) -> NoReturn:
    """Print the results of the named rule files, and exit with the worst one's code."""
    worst = min(
        results.values(),
        key=lambda result: ("failure", "partial", "undecided", "success").index(result.verdict),
    )
    if format == "junit":
        from ira_dsl.views.junit import junit_xml

        click.echo(junit_xml(results))
    elif format == "json" and several:
        say_json(
            {
                "verdict": worst.verdict,
                "results": [{"file": name} | each.to_json() for name, each in results.items()],
            }
        )
    elif format == "json":
        say_json(worst.to_json())
    elif several:
        for name, result in results.items():
            say("\n".join([click.style(printable(name), bold=True), *result_lines(result, click.style), ""]))
        succeeded = sum(each.verdict == "success" for each in results.values())
        say(f"{succeeded} of {len(results)} files succeed")
    else:
        say("\n".join(result_lines(worst, click.style)))
    say_notes(note for result in results.values() for note in result.notes)
    raise click.exceptions.Exit(worst.exit_code)
