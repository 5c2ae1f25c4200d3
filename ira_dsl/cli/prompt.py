"""The prompt of `ira-dsl eval`."""

from collections.abc import Iterator
from typing import Any

import click

from ira_dsl.api.evaluation import Evaluation
from ira_dsl.api.scratchpad import Scratchpad, is_unfinished
from ira_dsl.checkers.display import literal, printable, show
from ira_dsl.checkers.values import is_list
from ira_dsl.cli import UNDECIDED, WRONG_USAGE
from ira_dsl.cli.output import complain, say, say_json
from ira_dsl.engine.plain import Named
from ira_dsl.outcomes import Absent, Unknown, UsageError

_GREETING = "Type an expression, `let NAME = EXPR` or `help NAME`. Tab completes, and Ctrl+D leaves."
_WORD_BREAKS = " .([{,=/\"'<>+-*"


def _written(value: Any) -> str:
    if isinstance(value, Named):
        return f"<{value}>"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(_written, value))}]" if is_list(value) else literal(value)


def _say_value(evaluation: Evaluation) -> None:
    say(printable(_written(evaluation.value)))
    for name, value in evaluation.fields.items():
        say(f"  {click.style(f'.{name}', fg='cyan')} = {show(value)}")
    if evaluation.reason:
        say(click.style(printable(evaluation.reason), dim=True), err=True)


def respond(pad: Scratchpad, text: str, format: str) -> int:
    """Print what `text` gives, and return the exit code for it. Raises `UsageError`."""
    try:
        evaluation = pad.enter(text)
    except (Absent, Unknown) as outcome:
        status, color, code = (
            ("absent", "red", 1) if isinstance(outcome, Absent) else ("unknown", "yellow", UNDECIDED)
        )
        if format == "json":
            say_json({"status": status, "reason": str(outcome)})
        else:
            say(f"{click.style(f'{status}:', fg=color, bold=True)} {printable(str(outcome))}", err=True)
        return code
    if evaluation is None:
        return 0
    if format == "json":
        say_json({"status": "value"} | evaluation._asdict())
    else:
        _say_value(evaluation)
    return int(evaluation.value is False)


def _help(pad: Scratchpad, name: str) -> None:
    entries = pad.documentation(name)
    for entry in entries:
        say(f"{click.style(entry.form, bold=True)}\n    {entry.doc}")
    if len(entries) == 1 and entries[0].example:
        say(click.style(f"    {entries[0].example}", dim=True))
    if not entries:
        say("Name a built-in, record or library: `help sheet`, `help cell.text`, `help vlc`.")


def _complete_with(pad: Scratchpad) -> None:
    import readline

    offers: list[str] = []

    def complete(_: str, index: int) -> str | None:
        if index == 0:
            lines = pad.completions(readline.get_line_buffer()[: readline.get_endidx()])
            offers[:] = [line[readline.get_begidx() :] for line in lines]
        return offers[index] if index < len(offers) else None

    readline.set_completer(complete)
    readline.set_completer_delims(_WORD_BREAKS)
    readline.parse_and_bind(
        "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
    )


def _entries(is_terminal: bool) -> Iterator[str]:
    lines: list[str] = []
    while True:
        try:
            lines.append(input(("...  " if lines else "ira> ") if is_terminal else ""))
        except EOFError:
            yield "\n".join(lines).strip()
            return
        except KeyboardInterrupt:
            if not is_terminal:
                raise
            say("")
            lines = []
        if not is_unfinished(text := "\n".join(lines)):
            lines = []
            yield text.strip()


def converse(pad: Scratchpad, format: str, *, is_terminal: bool) -> int:
    """Answer line after line. Lines from a pipe exit with the code of the first that is not 0."""
    if is_terminal:
        _complete_with(pad)
        say(_GREETING, err=True)
    code = 0
    for text in _entries(is_terminal):
        word, _, rest = text.partition(" ")
        try:
            if text in ("exit", "quit"):
                break
            if word == "help":
                _help(pad, rest.strip())
            elif text and not text.startswith("#"):
                latest = respond(pad, text, format)
                code = code or latest
        except UsageError as error:
            complain(error)
            code = code or WRONG_USAGE
        except KeyboardInterrupt:
            if not is_terminal:
                raise
            say("interrupted", err=True)
    return 0 if is_terminal else code
