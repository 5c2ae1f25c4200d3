"""What is wrong with a rule file, where, and how to mend it."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ira_dsl.checkers.display import printable
from ira_dsl.grammar.syntax import Mistake, Source
from ira_dsl.outcomes import UsageError

_SHOWN_BEFORE, _SHOWN_WIDTH = 80, 160


class Diagnostic(NamedTuple):
    code: str
    severity: Literal["error", "warning"]
    message: str
    repair: str
    file: str
    line: int
    column: int
    length: int
    source_line: str

    @classmethod
    def of(cls, mistake: Mistake, source: Source) -> "Diagnostic":
        line, column = source.position(mistake.span.start)
        end = source.text.find("\n", mistake.span.start)
        text = source.text[mistake.span.start - column + 1 : end if end >= 0 else None]
        length = max(1, min(mistake.span.end - mistake.span.start, len(text) - column + 1))
        severity: Literal["error", "warning"] = "error" if mistake.code.startswith("E") else "warning"
        return cls(
            mistake.code, severity, str(mistake), mistake.repair, source.name, line, column, length, text
        )

    @property
    def heading(self) -> str:
        return printable(
            f"{self.file}:{self.line}:{self.column}: {self.severity} {self.code}: {self.message}"
        )

    def __str__(self) -> str:
        start = max(0, self.column - 1 - _SHOWN_BEFORE)
        line = self.source_line.replace("\t", " ")[start : start + _SHOWN_WIDTH]
        before = line[: self.column - 1 - start]
        marks = "^" * max(1, len(printable(line[len(before) :][: self.length])))
        indent = " " * len(printable(before))
        return f"{self.heading}\n    {printable(line)}\n    {indent}{marks} {printable(self.repair)}"


class RuleFileError(UsageError):
    """The rule file cannot be used. `diagnostics` says why."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def suggestion(word: str, known: Iterable[str], *, listing: bool = False) -> str | None:
    """Name the nearest known word or, with `listing`, all of them if none is near."""
    from difflib import get_close_matches

    names = sorted(name for name in set(known) if not name.startswith("_"))
    if near := get_close_matches(word.lower(), names, n=1, cutoff=0.7):
        return f"did you mean `{near[0]}`?"
    return f"there are: {', '.join(names)}" if listing and names else None
