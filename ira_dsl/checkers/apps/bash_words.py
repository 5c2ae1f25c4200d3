"""Bash's words: cutting a script into them, and expanding one."""

import re
from collections.abc import Callable

from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Unknown

SCRIPT_SIZE = Limit("a shell's start-up file, or a value in it", MB, "bytes")

_SINGLE = r"'[^']*+'"


def _substitution(depth: int) -> str:
    """`$(...)`, `${...}` or backquotes, which may hold more of them."""
    inner = rf"{_substitution(depth - 1)}|" if depth else ""
    double = rf'"(?:{inner}\\.|[^"\\])*+"'
    return (
        rf"\$\((?:{inner}{_SINGLE}|{double}|\\.|\([^()]*+\)|[^()'\"\\])*+\)"
        r"|\$\{(?:\$\{[^{}]*+\}|[^}])*+\}|`[^`]*+`"
    )


_SUBSTITUTION = _substitution(2)
_DOLLAR = r"\$(?![({])"
_DOUBLE = rf'"(?:{_SUBSTITUTION}|{_DOLLAR}|\\.|[^"\\$`])*+"'
_TOKEN = re.compile(
    rf"""(?:[ \t]|\\\n)++ | \#[^\n]*+
      | (?P<token> <<-?[ \t]*+["']?(?P<end>\w++)["']? | \[\[\s.*?\s\]\]
        | ;;&? | && | \|\| | \d*+[<>]++&? | &>++ | [\n;&|()]
        | (?:{_SUBSTITUTION}|=\([^()]*+\)|\$'(?:\\.|[^'\\])*+'|{_DOLLAR}|{_SINGLE}|{_DOUBLE}|\\.
            |[^\s;&|()<>'"\\$`])++ )""",
    re.VERBOSE | re.DOTALL,
)
_EXPANSION = (
    r"\$(?P<name>\w++|-)|\$\{(?P<braced>\w++)(?::-(?P<fallback>[^}$`'\"]*+))?\}"
    r"|(?P<opaque>\$[({'@*?#!$]|`)"
)
_BARE_PART = re.compile(
    rf"'(?P<single>[^']*+)'|(?P<double>{_DOUBLE})|\\(?P<escaped>.)|{_EXPANSION}|(?P<home>(?<![^:])~(?![^/:]))",
    re.DOTALL,
)
_QUOTED_PART = re.compile(rf'\\(?P<escaped>[$`"\\\n])|{_EXPANSION}')

Lookup = Callable[[str], str | None]


def tokens_of(script: str, path: str) -> list[str]:
    """Return words and operators, less comments and here-documents."""
    SCRIPT_SIZE.enforce(len(script), path)
    tokens: list[str] = []
    offset, document_end = 0, None
    while offset < len(script):
        match = _TOKEN.match(script, offset)
        if match is None or match["token"] == "[[":
            line = script.count("\n", 0, offset) + 1
            raise Unknown(f"{path} cannot be read from line {line} on: something is left open", "target")
        offset = match.end()
        if match["end"]:
            document_end = re.compile(rf"(?m)^\t*+{match['end']}$|\Z")
        elif match["token"]:
            tokens.append(match["token"])
        if match["token"] == "\n" and document_end:
            offset, document_end = next(document_end.finditer(script, offset)).end(), None
    return tokens


def expanded(word: str, lookup: Lookup, parts: re.Pattern[str] = _BARE_PART) -> str | None:
    """Return what a word stands for, or None if that depends on a command or on the login."""
    pieces, offset, size = [], 0, 0
    for match in parts.finditer(word):
        value = _part(match.groupdict(), lookup)
        if value is None:
            return None
        SCRIPT_SIZE.enforce(size := size + len(value), "a variable")
        pieces += [word[offset : match.start()], value]
        offset = match.end()
    return "".join(pieces) + word[offset:]


def _part(groups: dict[str, str | None], lookup: Lookup) -> str | None:
    if double := groups.get("double"):
        return expanded(double[1:-1], lookup, _QUOTED_PART)
    if escaped := groups["escaped"]:
        return escaped.replace("\n", "")
    if name := groups["name"] or groups["braced"] or (groups.get("home") and "HOME"):
        value = lookup(name)
        return (groups["fallback"] or "") if value == "" else value
    return groups.get("single")
