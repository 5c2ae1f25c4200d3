"""Text methods, as Python has them."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.display import as_text, described, show
from ira_dsl.checkers.effort import LIST_LENGTH, TEXT_LENGTH, make_room
from ira_dsl.checkers.values import is_list
from ira_dsl.outcomes import Absent

_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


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
_declare_plain("isdigit", "Is it all digits?", '"12".isdigit()', bool)
_declare_plain("isalpha", "Is it all letters?", '"ab".isalpha()', bool)
_declare_plain("isalnum", "Is it all letters and digits?", '"a1".isalnum()', bool)
_declare_plain("isspace", "Is it all white space?", '" ".isspace()', bool)
_declare_plain("isupper", "Are all its letters capitals?", '"A1".isupper()', bool)
_declare_plain("istitle", "Is each word capitalised?", '"A Bc".istitle()', bool)
_declare_plain("islower", "Are all its letters lower case?", '"a1".islower()', bool)


@builtin('str(3.0) == "3"')
def str_(value: Any) -> str:
    """The value as text."""
    return as_text(value)


def _distinct(characters: str | None) -> str | None:
    """Python searches them anew for each character that it strips."""
    return characters and "".join(set(characters))


@builtin('" a ".strip() == "a"', name="text.strip")
def strip(text: str, characters: str | None = None) -> str:
    """Without white space, or the given characters, at both ends."""
    return text.strip(_distinct(characters))


@builtin('"007".lstrip("0") == "7"', name="text.lstrip")
def lstrip(text: str, characters: str | None = None) -> str:
    """Like `strip`, at the start."""
    return text.lstrip(_distinct(characters))


@builtin('"a/".rstrip("/") == "a"', name="text.rstrip")
def rstrip(text: str, characters: str | None = None) -> str:
    """Like `strip`, at the end."""
    return text.rstrip(_distinct(characters))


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
        times = text.count(old) if count < 0 else min(count, text.count(old))
        TEXT_LENGTH.enforce(times * len(new), "the result")
    return text.replace(old, new, min(max(count, -1), len(text) + 1))


def _separator(separator: str) -> str:
    if not separator:
        raise Absent("the separator is empty")
    return separator


def _split(method: Callable[..., list[str]], text: str, sep: str | None, most: int) -> list[str]:
    pieces = method(
        text,
        sep if sep is None else _separator(sep),
        LIST_LENGTH.most if most < 0 else min(most, LIST_LENGTH.most),
    )
    make_room(len(pieces))
    return pieces


@builtin('"a\\nb".splitlines() == ["a", "b"]', name="text.splitlines")
def splitlines(text: str) -> list[str]:
    """The lines."""
    make_room(sum(map(text.count, _LINE_ENDS)) - text.count("\r\n"))
    return text.splitlines()


@builtin('"a, b".split(", ") == ["a", "b"]', name="text.split")
def split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    """The pieces between separators, or the words."""
    return _split(str.split, text, sep, maxsplit)


@builtin('"a/b/c".rsplit("/", 1) == ["a/b", "c"]', name="text.rsplit")
def rsplit(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    """Like `split`, from the end."""
    return _split(str.rsplit, text, sep, maxsplit)


@builtin('"a=b".partition("=") == ["a", "=", "b"]', name="text.partition")
def partition(text: str, sep: str) -> tuple[str, str, str]:
    """What is before the first separator, the separator, and the rest."""
    return text.partition(_separator(sep))


@builtin('"a.b.c".rpartition(".")[2] == "c"', name="text.rpartition")
def rpartition(text: str, sep: str) -> tuple[str, str, str]:
    """Like `partition`, at the last separator."""
    return text.rpartition(_separator(sep))


@builtin('"-".join(["a", "b"]) == "a-b"', name="text.join")
def join(text: str, items: Sequence[str]) -> str:
    """The items with this text between them."""
    TEXT_LENGTH.enforce(len(text) * len(items) + sum(map(len, items)), "the result")
    return text.join(items)


@builtin('"42".zfill(4) == "0042"', name="text.zfill")
def zfill(text: str, width: int) -> str:
    """Padded with leading zeros."""
    TEXT_LENGTH.enforce(abs(width), "the result")
    return text.zfill(width)


@builtin('"abc".find("z") == -1', name="text.find")
def find(text: str, piece: str) -> int:
    """Where the piece first occurs, or -1."""
    return text.find(piece)


@builtin('chr(ord("A") + 2) == "C"')
def chr_(code: int) -> str:
    """The character with this code point."""
    if not 0 <= code <= sys.maxunicode:
        raise Absent(f"no character has the code {code}")
    return chr(code)


@builtin('ord("A") == 65')
def ord_(character: str) -> int:
    """The code point of one character."""
    if len(character) != 1:
        raise Absent(f"{show(character)} is not one character")
    return ord(character)
