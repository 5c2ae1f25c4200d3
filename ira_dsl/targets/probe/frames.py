"""The form of what the probe sends: the judge's mark, `PREFIX`, a JSON header, and a blob.

A login shell may print on the same stream at any time. The mark lets the judge skip what falls between
frames, and the checksum shows what fell inside one.
"""

import json
import struct
import zlib
from typing import Any, Dict, Optional

PREFIX = struct.Struct("!III")
"""The length of the header, the length of the blob, and the checksum of both."""


def encode(header: Dict[str, Any]) -> bytes:
    """ASCII only, so that the bytes of a name that is not UTF-8 survive as escapes."""
    return json.dumps(header, separators=(",", ":"), allow_nan=False).encode("ascii")


def checksum(header: bytes, blob: bytes) -> int:
    return zlib.crc32(blob, zlib.crc32(header))


def head(mark: bytes, header: bytes, blob: Optional[bytes]) -> bytes:
    """Return all of a frame that comes before its blob."""
    return mark + PREFIX.pack(len(header), len(blob or b""), checksum(header, blob or b"")) + header
