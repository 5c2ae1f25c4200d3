"""GLib's serialised GVariants. Tuples become lists, and dictionaries maps with text for keys."""

import struct
from functools import lru_cache
from typing import Any, NamedTuple

from ira_dsl.checkers.display import as_text
from ira_dsl.checkers.settings.model import SETTINGS_ENTRIES, Broken
from ira_dsl.limits import NESTING

_PACKED = dict(zip("bynqiuhxtd", "?BhHiIiqQd", strict=True))
_LONGEST_SIGNATURE = 255


class Type(NamedTuple):
    code: str
    """The first character of its signature."""

    members: tuple["Type", ...] = ()
    alignment: int = 1
    size: int | None = None
    """None unless all its values have the same size."""


@lru_cache(maxsize=256)
def parse_type(signature: str) -> Type:
    if len(signature) <= _LONGEST_SIGNATURE:
        parsed, rest = _first_type(signature)
        if not rest:
            return parsed
    raise Broken("a value has no valid type")


def _first_type(signature: str) -> tuple[Type, str]:
    code, rest = signature[:1], signature[1:]
    if code in _PACKED:
        size = struct.calcsize(f"<{_PACKED[code]}")
        return Type(code, (), size, size), rest
    if code in ("s", "o", "g", "v"):
        return Type(code, (), 8 if code == "v" else 1), rest
    if code in ("a", "m"):
        member, rest = _first_type(rest)
        return Type(code, (member,), member.alignment), rest
    if code not in ("(", "{"):
        raise Broken("a value has no valid type")
    members = []
    while not rest.startswith(")" if code == "(" else "}"):
        member, rest = _first_type(rest)
        members.append(member)
    if code == "{" and (len(members) != 2 or members[0].code in "vam({"):
        raise Broken("a value has no valid type")
    return _tuple_type(code, tuple(members)), rest[1:]


def _tuple_type(code: str, members: tuple[Type, ...]) -> Type:
    alignment = max((member.alignment for member in members), default=1)
    size = 0
    for member in members:
        if member.size is None:
            return Type(code, members, alignment)
        size = _aligned(size, member.alignment) + member.size
    return Type(code, members, alignment, _aligned(size, alignment) or 1)


def _aligned(offset: int, alignment: int) -> int:
    return offset + -offset % alignment


def _offset_width(data: memoryview) -> int:
    return 1 if len(data) < 1 << 8 else 2 if len(data) < 1 << 16 else 4


def _part(data: memoryview, start: int, end: int) -> memoryview:
    if not 0 <= start <= end <= len(data):
        raise Broken("a value's parts lie outside it")
    return data[start:end]


def _offset(data: memoryview, at: int) -> int:
    return int.from_bytes(_part(data, at, at + _offset_width(data)), "little")


class VariantReader:
    """Counts all that it reads from one file, since many keys can point at the same bytes."""

    def __init__(self, byte_order: str, path: str) -> None:
        self._order = byte_order
        self._path = path
        self._count = 0

    def variant(self, data: memoryview, depth: int = 0) -> tuple[str, Any]:
        """Return the signature and the value of a `v`."""
        _, separator, signature = bytes(data[-_LONGEST_SIGNATURE - 1 :]).rpartition(b"\0")
        if not separator:
            raise Broken("a value has no type")
        text = signature.decode()
        return text, self._value(parse_type(text), data[: -len(signature) - 1], depth + 1)

    def _value(self, type_: Type, data: memoryview, depth: int) -> Any:
        self._count += 1 + (0 if type_.members else len(data) // 64)
        SETTINGS_ENTRIES.enforce(self._count, self._path)
        NESTING.enforce(depth, self._path)
        if type_.size not in (None, len(data)):
            raise Broken("a value has the wrong size for its type")
        if type_.code in _PACKED:
            return struct.unpack(self._order + _PACKED[type_.code], data)[0]
        if type_.code in "sog":
            if bytes(data[-1:]) != b"\0":
                raise Broken("a text does not end")
            return str(data[:-1], "utf-8")
        if type_.code == "v":
            return self.variant(data, depth)[1]
        if type_.code in "({":
            return self._tuple(type_.members, data, depth + 1)
        member = type_.members[0]
        if type_.code == "m":
            return self._value(member, data if member.size else data[:-1], depth + 1) if data else None
        items = self._array(member, data, depth + 1)
        return {as_text(key): value for key, value in items} if member.code == "{" else items

    def _array(self, member: Type, data: memoryview, depth: int) -> list[Any]:
        if size := member.size:
            return [self._value(member, data[at : at + size], depth) for at in range(0, len(data), size)]
        if not data:
            return []
        # The end of each item is listed after the last one.
        width = _offset_width(data)
        items, start = [], 0
        for at in range(_offset(data, len(data) - width), len(data), width):
            end = _offset(data, at)
            items.append(self._value(member, _part(data, _aligned(start, member.alignment), end), depth))
            start = end
        return items

    def _tuple(self, members: tuple[Type, ...], data: memoryview, depth: int) -> list[Any]:
        # The ends of the members that vary in size, all but the last, are listed from the back.
        items, start, listed = [], 0, len(data)
        for index, member in enumerate(members, 1):
            start = _aligned(start, member.alignment)
            if member.size:
                end = start + member.size
            elif index == len(members):
                end = listed
            else:
                listed -= _offset_width(data)
                end = _offset(data, listed)
            items.append(self._value(member, _part(data, start, end), depth))
            start = end
        return items
