"""D-Bus messages as bytes: method calls out, anything in."""

import struct
from functools import lru_cache
from typing import Any, List, NamedTuple, Optional, Sequence, Tuple

_NUMBERS = dict(zip("ybnqiuxtdh", "BIhHiIqQdI"))
_ALIGNMENT = {**{code: struct.calcsize("<" + form) for code, form in _NUMBERS.items()}, "g": 1, "v": 1}
_ALIGNMENT.update({"s": 4, "o": 4, "a": 4, "(": 8, "{": 8})

_METHOD_CALL, _NO_AUTO_START, _VERSION = 1, 2, 1
_PATH, _INTERFACE, _MEMBER, _ERROR_NAME, _REPLY_SERIAL, _DESTINATION, _SENDER, _SIGNATURE = range(1, 9)
FIXED_HEADER = 16


class Call(NamedTuple):
    """`signature` has only numbers and strings."""

    destination: str
    path: str
    interface: str
    member: str
    signature: str = ""
    args: Sequence[Any] = ()


class Message(NamedTuple):
    reply_to: Optional[int]
    error: Optional[str]
    value: Any
    """The first value of the body."""


def _append(out: bytearray, code: str, value: Any) -> None:
    out += bytes(-len(out) % _ALIGNMENT[code])
    if code in _NUMBERS:
        out += struct.pack("<" + _NUMBERS[code], value)
    else:
        text = value.encode()
        out += struct.pack("<B" if code == "g" else "<I", len(text)) + text + b"\0"


def encode(call: Call, serial: int) -> bytes:
    """No call of ours may start a service."""
    body, fields = bytearray(), bytearray()
    for code, value in zip(call.signature, call.args):
        _append(body, code, value)
    for field, code, text in (
        (_PATH, "o", call.path),
        (_INTERFACE, "s", call.interface),
        (_MEMBER, "s", call.member),
        (_DESTINATION, "s", call.destination),
        (_SIGNATURE, "g", call.signature),
    ):
        fields += bytes(-len(fields) % 8) + bytes((field, 1, ord(code), 0))
        _append(fields, code, text)
    header = struct.pack(
        "<cBBBIII", b"l", _METHOD_CALL, _NO_AUTO_START, _VERSION, len(body), serial, len(fields)
    )
    return header + fields + bytes(-len(fields) % 8) + body


@lru_cache(maxsize=None)
def _single_types(signature: str) -> Tuple[str, ...]:
    types: List[str] = []
    start = depth = 0
    for position, code in enumerate(signature, 1):
        depth += (code in "({") - (code in ")}")
        if depth == 0 and code != "a":
            types.append(signature[start:position])
            start = position
    return tuple(types)


def _byte_order(data: bytes) -> str:
    return "<" if data[:1] == b"l" else ">"


class _Reader:
    """The bus validates every message that it passes on, so this need not."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data, self.position, self.order = data, position, _byte_order(data)

    def align(self, code: str) -> None:
        self.position += -self.position % _ALIGNMENT[code]

    def read(self, single_type: str) -> Any:
        code = single_type[0]
        self.align(code)
        if code in _NUMBERS:
            (number,) = struct.unpack_from(self.order + _NUMBERS[code], self.data, self.position)
            self.position += _ALIGNMENT[code]
            return bool(number) if code == "b" else number
        if code in "sog":
            length = self.read("y" if code == "g" else "u")
            start, self.position = self.position, self.position + length + 1
            return self.data[start : start + length].decode()
        if code == "v":
            return self.read(self.read("g"))
        if code == "a":
            return self._array(single_type[1:])
        return [self.read(member) for member in _single_types(single_type[1:-1])]

    def _array(self, item_type: str) -> Any:
        length = self.read("u")
        self.align(item_type[0])
        end, items = self.position + length, []
        while self.position < end:
            items.append(self.read(item_type))
        return {str(key): value for key, value in items} if item_type[0] == "{" else items


def length_of(fixed_header: bytes) -> int:
    body, fields = struct.unpack(_byte_order(fixed_header) + "4xI4xI", fixed_header)
    return int(FIXED_HEADER + fields + -fields % 8 + body)


def decode(data: bytes) -> Message:
    reader = _Reader(data, FIXED_HEADER - 4)
    fields = dict(reader.read("a(yv)"))
    reader.align("(")
    types = _single_types(fields.get(_SIGNATURE, ""))
    return Message(
        fields.get(_REPLY_SERIAL), fields.get(_ERROR_NAME), reader.read(types[0]) if types else None
    )
