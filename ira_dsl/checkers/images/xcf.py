"""The canvas and layers of GIMP's own format. The whole picture exists only once GIMP has composed them."""

import struct
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from ira_dsl.checkers.declare import Doc, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.images.limits import FRAMES
from ira_dsl.outcomes import Absent

_PALETTE, _OPACITY, _VISIBLE, _OFFSETS, _COMPRESSION = 1, 6, 8, 15, 17
# 8 bits for each channel, in sRGB. Version 4 numbers it 0.
_USUAL_PRECISIONS = (0, 150)
_MOST_PROPERTIES = 200
_LONGEST_NAME = 4096


@record("layer", 'image("~/poster.xcf").layers[0]')
@dataclass(frozen=True)
class Layer:
    """A layer of a GIMP file."""

    name: Annotated[str, Doc("Its name.", 'layer.name == "Sun"')]
    box: Annotated[tuple[int, int, int, int], Doc("x, y, width, height.", "layer.box == [10, 5, 20, 20]")]
    opacity: Annotated[float, Doc("From 0 to 1.", "layer.opacity == 0.5")]
    visible: Annotated[bool, Doc("Is its eye on?", "layer.visible")]
    kind: int = field(compare=False)
    """GIMP's number for how its colours are stored."""

    pixels_at: int = field(compare=False)

    def __str__(self) -> str:
        return f"layer {show(self.name)}"


class Canvas(NamedTuple):
    size: tuple[int, int]
    mode: str
    layers: list[Layer]
    pointer: str
    """The `struct` code of a position in the file."""

    compression: bytes
    palette: bytes
    has_usual_precision: bool


class _Cursor:
    def __init__(self, data: bytes, position: int) -> None:
        self._data, self._position = data, position

    def take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f">{layout}", self._data, self._position)
        self._position += struct.calcsize(f">{layout}")
        return values

    def counted(self) -> memoryview:
        (length,) = self.take("I")
        self._position += length
        return memoryview(self._data)[self._position - length : self._position]

    def properties(self) -> dict[int, memoryview]:
        found = {}
        for _ in range(_MOST_PROPERTIES):
            (kind,) = self.take("I")
            found[kind] = self.counted()
            if kind == 0:
                return found
        raise ValueError("a list of properties has no end")


def read_canvas(data: bytes, name: str) -> Canvas:
    try:
        version = 0 if data[9:13] == b"file" else int(data[10:13])
        cursor = _Cursor(data, 14)
        width, height, base = cursor.take("III")
        is_usual = version < 4 or cursor.take("I")[0] in _USUAL_PRECISIONS
        properties = cursor.properties()
        pointer = "Q" if version >= 11 else "I"
        layers: list[Layer] = []
        while position := cursor.take(pointer)[0]:
            FRAMES.enforce(len(layers), name)
            layers.append(_read_layer(_Cursor(data, position), pointer))
        compression = bytes(properties.get(_COMPRESSION, b"\0"))
        palette = bytes(properties.get(_PALETTE, b"")[4:772])
        return Canvas(
            (width, height), ("RGB", "L", "P")[base], layers, pointer, compression, palette, is_usual
        )
    except (struct.error, ValueError, IndexError, OverflowError):
        raise Absent(f"{name} is a broken xcf image") from None


def _read_layer(cursor: _Cursor, pointer: str) -> Layer:
    width, height, kind = cursor.take("III")
    name = bytes(cursor.counted()[:_LONGEST_NAME]).rstrip(b"\0").decode(errors="replace")
    properties = cursor.properties()
    x, y = struct.unpack(">ii", properties.get(_OFFSETS, bytes(8)))
    (opacity,) = struct.unpack(">I", properties.get(_OPACITY, b"\0\0\0\xff"))
    (visible,) = struct.unpack(">I", properties.get(_VISIBLE, b"\0\0\0\1"))
    return Layer(
        name, (x, y, width, height), round(opacity / 255, 2), bool(visible), kind, *cursor.take(pointer)
    )
