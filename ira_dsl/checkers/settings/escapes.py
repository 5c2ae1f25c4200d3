"""Backslash escapes, which several formats take from C."""

import re

_ESCAPE = re.compile(
    r"\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|x[\da-fA-F]{2}|[0-7]{1,3}|.)", re.DOTALL
)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def unescape(text: str, letters: str) -> str:
    """Resolve `\\uXXXX` and the escapes that start with one of `letters`, where `0` stands for octal.

    Any other character stands for itself.
    """

    def resolve(match: re.Match[str]) -> str:
        escape = match[1]
        if escape[0] in "01234567":
            return chr(int(escape, 8)) if "0" in letters else escape
        if escape[0] not in f"u{letters}":
            return escape
        return chr(int(escape[1:], 16)) if len(escape) > 1 else _CONTROLS.get(escape, escape)

    if "\\" not in text:
        return text
    # A character beyond the first plane is written as a pair of surrogates.
    return _ESCAPE.sub(resolve, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
