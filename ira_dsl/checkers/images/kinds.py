"""Which image format some bytes are in, and which a name promises."""

import re
from typing import Literal

ImageFormat = Literal["png", "jpeg", "gif", "bmp", "tiff", "webp", "avif", "ico", "pnm", "psd", "xcf"]

_SIGNATURES: dict[ImageFormat, bytes] = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "bmp": rb"BM.{15}\0",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftypavi[fs]",
    "ico": rb"\0\0\x01\0",
    "pnm": rb"P[1-6]\s+[#\d]",
    "psd": rb"8BPS",
    "xcf": rb"gimp xcf ",
}
SUFFIXES: dict[str, ImageFormat] = {f".{name}": name for name in _SIGNATURES}
SUFFIXES |= {".jpg": "jpeg", ".jfif": "jpeg", ".tif": "tiff", ".ppm": "pnm", ".pgm": "pnm", ".pbm": "pnm"}

# Real pictures that cannot be decoded here.
_OPAQUE = (
    rb".{0,900}<svg|%!PS",
    rb"\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0|VCLMTF",  # metafiles
    rb"....ftyp(hei|mif)|\0\0\0\x0c(jP|JXL)|\xff\x0a",  # HEIC, JPEG 2000, JPEG XL
    rb".[\0\x01][\x01-\x03\x09-\x0b]|\x0a[\0-\x05]\x01|DDS |/\* XPM|v/1\x01|#\?RADIANCE",  # TGA, PCX, EXR
)


def sniff(data: bytes) -> ImageFormat | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)


def is_opaque(data: bytes) -> bool:
    return any(re.match(start, data, re.DOTALL) for start in _OPAQUE)
