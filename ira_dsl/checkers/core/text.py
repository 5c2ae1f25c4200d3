"""Text methods, as Python has them, and regular expressions."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from ira_dsl.checkers.core.operators import VALUE_LENGTH, described
from ira_dsl.checkers.declare import Checked, builtin
from ira_dsl.checkers.display import as_text, show
from ira_dsl.checkers.values import is_list
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

T = TypeVar("T")

PATTERN_TIME = Limit("the time of a regular expression", 3, "seconds")


def _declare_plain(name: str, doc: str, example: str, returns: type) -> None:
    """Declare a method that takes no arguments and does just what Python's does."""

    def method(text: str) -> Any:
        return getattr(str, name)(text)

    method.__doc__, method.__annotations__["return"] = doc, returns
    builtin(example, name=f"text.{name}")(method)


_declare_plain("lower", "In lower case.", '"A".lower() == "a"', str)
_declare_plain("upper", "In capitals.", '"a".upper() == "A"', str)
_declare_plain("casefold", "In a form that ignores case.", '"Straße".casefold() == "strasse"', str)
_declare_plain("title", "With each word capitalised.", '"a b".title() == "A B"', str)
_declare_plain("capitalize", "With only the first letter a capital.", '"a B".capitalize() == "A b"', str)
_declare_plain("splitlines", "The lines.", '"a\\nb".splitlines() == ["a", "b"]', list[str])
_declare_plain("isdigit", "Is it all digits?", '"12".isdigit()', bool)
_declare_plain("isalpha", "Is it all letters?", '"ab".isalpha()', bool)
_declare_plain("isalnum", "Is it all letters and digits?", '"a1".isalnum()', bool)
_declare_plain("isspace", "Is it all white space?", '" ".isspace()', bool)
_declare_plain("isupper", "Are all its letters capitals?", '"A1".isupper()', bool)
_declare_plain("islower", "Are all its letters lower case?", '"a1".islower()', bool)


@builtin('str(3.0) == "3"')
def str_(value: Any) -> str:
    """The value as text."""
    return as_text(value)


@builtin('" a ".strip() == "a"', name="text.strip")
def strip(text: str, characters: str | None = None) -> str:
    """Without white space, or the given characters, at both ends."""
    return text.strip(characters)


@builtin('"007".lstrip("0") == "7"', name="text.lstrip")
def lstrip(text: str, characters: str | None = None) -> str:
    """Like `strip`, at the start."""
    return text.lstrip(characters)


@builtin('"a/".rstrip("/") == "a"', name="text.rstrip")
def rstrip(text: str, characters: str | None = None) -> str:
    """Like `strip`, at the end."""
    return text.rstrip(characters)


def _pieces(pieces: Any) -> tuple[str, ...]:
    listed = tuple(pieces) if is_list(pieces) else (pieces,)
    if not all(isinstance(piece, str) for piece in listed):
        raise Absent(f"found {described(pieces)} where text is needed")
    return listed


@builtin('"abc".startswith("a")', name="text.startswith")
def startswith(text: str, prefix: Any) -> bool:
    """Does it start with the text, or with one of a list?"""
    return text.startswith(_pieces(prefix))


@builtin('"a.png".endswith([".png", ".jpg"])', name="text.endswith")
def endswith(text: str, suffix: Any) -> bool:
    """Does it end with the text, or with one of a list?"""
    return text.endswith(_pieces(suffix))


@builtin('"scan_1".removeprefix("scan_") == "1"', name="text.removeprefix")
def removeprefix(text: str, prefix: str) -> str:
    """Without the prefix, if it has it."""
    return text.removeprefix(prefix)


@builtin('"a.txt".removesuffix(".txt") == "a"', name="text.removesuffix")
def removesuffix(text: str, suffix: str) -> str:
    """Without the suffix, if it has it."""
    return text.removesuffix(suffix)


@builtin('"a-b".replace("-", " ") == "a b"', name="text.replace")
def replace(text: str, old: str, new: str, count: int = -1) -> str:
    """With `old` replaced everywhere, or `count` times."""
    if len(new) > len(old):
        VALUE_LENGTH.enforce(text.count(old) * len(new), "the result")
    return text.replace(old, new, min(max(count, -1), len(text) + 1))


def _separator(separator: str) -> str:
    if not separator:
        raise Absent("the separator is empty")
    return separator


@builtin('"a, b".split(", ") == ["a", "b"]', name="text.split")
def split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    """The pieces between separators, or the words."""
    return text.split(sep if sep is None else _separator(sep), min(max(maxsplit, -1), len(text)))


@builtin('"a/b/c".rsplit("/", 1) == ["a/b", "c"]', name="text.rsplit")
def rsplit(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    """Like `split`, from the end."""
    return text.rsplit(sep if sep is None else _separator(sep), min(max(maxsplit, -1), len(text)))


@builtin('"a=b".partition("=") == ["a", "=", "b"]', name="text.partition")
def partition(text: str, sep: str) -> tuple[str, str, str]:
    """What is before the first separator, the separator, and the rest."""
    return text.partition(_separator(sep))


@builtin('"-".join(["a", "b"]) == "a-b"', name="text.join")
def join(text: str, items: Sequence[str]) -> str:
    """The items with this text between them."""
    VALUE_LENGTH.enforce(len(text) * len(items) + sum(map(len, items)), "the result")
    return text.join(items)


@builtin('"42".zfill(4) == "0042"', name="text.zfill")
def zfill(text: str, width: int) -> str:
    """Padded with leading zeros."""
    VALUE_LENGTH.enforce(abs(width), "the result")
    return text.zfill(width)


@builtin('"abc".find("z") == -1', name="text.find")
def find(text: str, piece: str) -> int:
    """Where the piece first occurs, or -1."""
    return text.find(piece)


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    """`regex`, unlike `re`, can time out. It unrolls counted repeats, so those are bounded."""
    import regex

    try:
        if any(len(count) > 4 for count in regex.findall(r"(?<=[{,])\d+(?=[,}])", pattern)):
            raise ValueError("a count in braces may be at most 9999")
        return regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"mend the regular expression: {error}") from None


Pattern = Annotated[str, Checked("pattern", _compiled)]


def _timed(pattern: str, search: Callable[..., T], *arguments: str) -> T:
    try:
        return search(*arguments, timeout=PATTERN_TIME.most)
    except TimeoutError:
        raise PATTERN_TIME.exceeded(f"the pattern {show(pattern)}") from None


@builtin('matches("Order 66", r"(?i)^order \\d+$")')
def matches(text: str, pattern: Pattern) -> bool:
    """Does the regular expression match anywhere in the text?"""
    return _timed(pattern, _compiled(pattern).search, text) is not None


@builtin('find_all("a1 b22", r"\\d+") == ["1", "22"]')
def find_all(text: str, pattern: Pattern) -> list[Any]:
    """Every match; with one group in the pattern that group, with several a list of them."""
    return list(_timed(pattern, _compiled(pattern).findall, text))


@builtin('substitute("a  b", r"\\s+", " ") == "a b"')
def substitute(text: str, pattern: Pattern, replacement: str) -> str:
    """The text with every match replaced; `\\1` stands for a group."""
    import regex

    VALUE_LENGTH.enforce(len(find_all(text, pattern)) * len(replacement), "the result")
    try:
        return str(_timed(pattern, _compiled(pattern).sub, replacement, text))
    except (regex.error, IndexError) as error:
        raise Absent(f"the replacement {show(replacement)} does not fit the pattern: {error}") from None
