"""A file as text."""

import io

from ira_dsl.checkers.state import Content
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent

# One emoji makes Python keep four bytes for each character, in every copy.
TEXT_SIZE = Limit("a file read as text", 64 * MB, "bytes")


def text_of(content: Content) -> str:
    """Return UTF-8 text with no BOM, and with `\\n` for every line ending. Anything else is absent."""
    return content.parse(_decode)


def _decode(content: Content) -> str:
    if b"\0" in content.data:
        raise Absent(f"{content.path} is not UTF-8 text: it is binary, or in UTF-16")
    TEXT_SIZE.enforce(len(content.data), content.path)
    try:
        return io.TextIOWrapper(io.BytesIO(content.data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Absent(f"{content.path} is not UTF-8 text: line {line} is in another encoding") from None
