"""GVariants as `gsettings get` and `dconf read` print them, read to the same values as the binary form."""

import re
from typing import Any

from ira_dsl.checkers.display import as_text, show
from ira_dsl.checkers.settings.escapes import unescape
from ira_dsl.limits import NESTING

_TOKEN = re.compile(r"""b?'(?:[^'\\]++|\\.)*+'|b?"(?:[^"\\]++|\\.)*+"|@\S++|[\w.+-]++|\S""", re.DOTALL)
_ANNOTATION = re.compile(r"@.*|boolean|byte|u?int(16|32|64)|handle|double|string|objectpath|signature|just")
_CONSTANTS = {"true": True, "false": False, "nothing": None}
_CLOSERS = {"[": "]", "(": ")", "{": "}", "<": ">"}
_INTEGER = re.compile(r"[+-]?(0x[0-9a-fA-F]{1,16}|0|[1-9][0-9]{0,19})")


def parse_gvariant(text: str) -> Any:
    """Raises `ValueError`."""
    tokens = [token for token in _TOKEN.findall(text) if not _ANNOTATION.fullmatch(token)]
    rest = ["", *reversed(tokens)]
    value = _value(rest, 1)
    _expect(rest, "")
    return value


def _expect(rest: list[str], *wanted: str) -> None:
    if rest[-1] not in wanted:
        raise ValueError(f"expected {wanted[0] or 'the end'}, found {show(rest[-1])}")
    rest.pop()


def _value(rest: list[str], depth: int) -> Any:
    token = rest.pop()
    if token not in _CLOSERS:
        return _atom(token)
    NESTING.enforce(depth, "a GVariant")
    items, is_map = [], False
    while rest[-1] != _CLOSERS[token]:
        items.append(_value(rest, depth + 1))
        if token == "{" and len(items) % 2:
            is_map = is_map or rest[-1] == ":"
            _expect(rest, ":", ",")
        elif rest[-1] != _CLOSERS[token]:
            _expect(rest, ",")
    rest.pop()
    if token == "<":
        (inner,) = items
        return inner
    if token == "{" and (is_map or not items):
        return dict(zip(map(as_text, items[::2]), items[1::2], strict=True))
    return items


def _atom(token: str) -> Any:
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    if len(token) > 1 and token[0] in "'\"":
        return unescape(token[1:-1], "abfnrtvU")
    if token.startswith(("b'", 'b"')):
        return [*unescape(token[2:-1].encode().decode("latin-1"), "abfnrtv0").encode("latin-1"), 0]
    try:
        return int(token, 0) if _INTEGER.fullmatch(token) else float(token)
    except ValueError:
        raise ValueError(f"expected a value, found {show(token)}") from None
