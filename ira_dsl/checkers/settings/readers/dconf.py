"""dconf's database: a GVDB hash table whose values are serialised GVariants."""

import struct
from typing import Any

from ira_dsl.checkers.settings.gvariant import VariantReader
from ira_dsl.checkers.settings.model import KEY_LENGTH, Broken, PathSettings
from ira_dsl.checkers.state import Content
from ira_dsl.limits import NESTING

_NO_PARENT = 0xFFFFFFFF
# The hash, the parent's index, the name's start and size, the kind, and the value's start and end.
_ITEM = struct.Struct("<IIIHcxII")


class Dconf(PathSettings):
    def __init__(self, variants: dict[str, tuple[str, Any]]) -> None:
        super().__init__({key: value for key, (_, value) in variants.items()})
        self.types = {key: signature for key, (signature, _) in variants.items()}


def read_dconf(content: Content) -> Dconf:
    data = content.data
    # The table is always little-endian; a swapped signature says that the values are not.
    order = {b"GVariant": "<", b"raVGtnai": ">"}.get(data[:8])
    if order is None:
        raise Broken("it does not start as a GVDB file does")
    reader = VariantReader(order, content.path)
    try:
        items = _items(data)
        return Dconf(
            {
                _key(data, items, index, content.path): reader.variant(_span(data, start, end))
                for index, (*_, kind, start, end) in enumerate(items)
                if kind == b"v"
            }
        )
    except (struct.error, IndexError, UnicodeDecodeError):
        raise Broken("it is cut short or damaged") from None


def _span(data: bytes, start: int, end: int) -> memoryview:
    if not start <= end <= len(data):
        raise Broken("it is cut short or damaged")
    return memoryview(data)[start:end]


def _items(data: bytes) -> list[tuple[Any, ...]]:
    table = _span(data, *struct.unpack_from("<II", data, 16))
    bloom, buckets = struct.unpack_from("<II", table)
    bloom_words = bloom & (1 << 27) - 1
    return list(_ITEM.iter_unpack(table[8 + 4 * (bloom_words + buckets) :]))


def _key(data: bytes, items: list[tuple[Any, ...]], index: int, path: str) -> str:
    """Each item holds only the last part of its key."""
    parts: list[memoryview] = []
    length = 0
    while index != _NO_PARENT:
        _, index, start, size, *_ = items[index]
        parts.append(_span(data, start, start + size))
        length += size
        NESTING.enforce(len(parts), path)
        KEY_LENGTH.enforce(length, path)
    return b"".join(reversed(parts)).decode()
