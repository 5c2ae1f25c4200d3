"""The pixels of one layer of a GIMP file, which are stored in square tiles."""

import struct
import zlib
from itertools import product

from PIL import Image

from ira_dsl.checkers.images.limits import LAYER_RUNS, PIXELS
from ira_dsl.checkers.images.xcf import Canvas, Layer
from ira_dsl.outcomes import Absent, Unknown

_TILE = 64
_MODES = ("RGB", "RGBA", "L", "LA", "P", "PA")
_RUN_LENGTH, _ZLIB = b"\1", b"\2"
_LONG_RUN, _LONG_LITERAL = 127, 128


def layer_pixels(data: bytes, canvas: Canvas, layer: Layer, name: str) -> Image.Image:
    if not canvas.has_usual_precision:
        raise Unknown(f"{name} is not in 8-bit sRGB, so its pixels can be read only from an export", "target")
    width, height = layer.box[2:]
    PIXELS.enforce(max(width, _TILE) * max(height, _TILE), name)
    try:
        picture = Image.new(_MODES[layer.kind], (width, height))
        corners = list(product(range(0, height, _TILE), range(0, width, _TILE)))
        (level,) = struct.unpack_from(f">12x{canvas.pointer}", data, layer.pixels_at)
        positions = struct.unpack_from(f">8x{len(corners)}{canvas.pointer}", data, level)
        reader = _TileReader(picture.mode, canvas.compression, name)
        for (top, left), position in zip(corners, positions, strict=True):
            size = min(_TILE, width - left), min(_TILE, height - top)
            # Even badly compressed, a tile takes no more than twice its pixels' four bytes.
            picture.paste(reader.tile(data[position : position + 8 * _TILE**2], size), (left, top))
        if picture.mode.startswith("P"):
            picture.putpalette(canvas.palette)
    except (struct.error, zlib.error, ValueError, IndexError, OverflowError):
        raise Absent(f"{name} is broken") from None
    return picture


class _TileReader:
    def __init__(self, mode: str, compression: bytes, name: str) -> None:
        self._mode, self._compression, self._name = mode, compression, name
        self._runs = 0

    def tile(self, stored: bytes, size: tuple[int, int]) -> Image.Image:
        count, channels = size[0] * size[1], len(self._mode)
        if self._compression == _ZLIB:
            stored = zlib.decompressobj().decompress(stored, count * channels)
        elif self._compression == _RUN_LENGTH:
            planes, mixed = self._expanded(stored, count * channels), bytearray(count * channels)
            for channel in range(channels):
                mixed[channel::channels] = planes[channel * count : (channel + 1) * count]
            stored = bytes(mixed)
        return Image.frombytes(self._mode, size, stored)

    def _expanded(self, stored: bytes, length: int) -> bytearray:
        planes, at = bytearray(), 0
        while len(planes) < length:
            code, at = stored[at], at + 1
            if code in (_LONG_RUN, _LONG_LITERAL):
                count, at = int.from_bytes(stored[at : at + 2]), at + 2
            else:
                count = code + 1 if code < _LONG_RUN else 256 - code
            taken = 1 if code <= _LONG_RUN else count
            planes += stored[at : at + taken] * (count if code <= _LONG_RUN else 1)
            at += taken
            self._runs += 1
        LAYER_RUNS.enforce(self._runs, self._name)
        return planes
