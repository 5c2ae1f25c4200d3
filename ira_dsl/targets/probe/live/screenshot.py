"""The whole screen, as a PNG."""

import ctypes
import struct
import zlib
from ctypes import c_int, c_ulong

from ..reply import Refusal, Reply
from ._login import login
from ._x11 import Display

_Z_PIXMAP = 2
_TRUE_COLOR = (0xFF0000, 0xFF00, 0xFF)


class _Image(ctypes.Structure):
    """The start of an XImage."""

    _fields_ = (
        ("size_and_format", c_int * 4),
        ("data", ctypes.c_void_p),
        ("big_endian", c_int),
        ("bitmap_and_depth", c_int * 4),
        ("bytes_per_line", c_int),
        ("bits_per_pixel", c_int),
        ("masks", c_ulong * 3),
    )


def observe() -> Reply:
    display = Display(login())
    width, height = display.size()
    display.xlib.XGetImage.restype = ctypes.POINTER(_Image)
    area = (0, 0, width, height)
    grabbed = display.xlib.XGetImage(display.handle, c_ulong(display.root), *area, c_ulong(-1), _Z_PIXMAP)
    if not grabbed:
        raise Refusal("judge", "the X server would not give a picture of the screen")
    image = grabbed.contents
    if image.bits_per_pixel != 32 or image.big_endian or tuple(image.masks) != _TRUE_COLOR:
        raise Refusal("judge", "the screen is not in 24-bit colour; start the X server with a depth of 24")
    pixels = ctypes.string_at(image.data, image.bytes_per_line * height)
    return {"width": width, "height": height}, _png(pixels, width, height)


def _png(bgrx: bytes, width: int, height: int) -> bytes:
    rgb = bytearray(width * height * 3)
    for channel in range(3):
        rgb[channel::3] = bgrx[2 - channel :: 4]
    stride = width * 3
    unfiltered_rows = b"".join(b"\0" + rgb[start : start + stride] for start in range(0, len(rgb), stride))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(unfiltered_rows, 1), b"IEND")
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
