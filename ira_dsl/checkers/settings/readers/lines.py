"""What the formats with one setting to a line share."""

from collections.abc import Iterator

from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.settings.model import SETTINGS_ENTRIES
from ira_dsl.checkers.state import Content


def line_text(content: Content) -> str:
    text = text_of(content)
    SETTINGS_ENTRIES.enforce(text.count("\n"), content.path)
    return text


def live_lines(content: Content, comment_marks: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are neither blank nor comments, with their numbers."""
    for number, line in enumerate(line_text(content).split("\n"), 1):
        if (stripped := line.lstrip()) and stripped[0] not in comment_marks:
            yield number, line.rstrip()
