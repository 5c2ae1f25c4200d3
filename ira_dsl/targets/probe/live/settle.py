"""Wait for an application that writes a file some seconds after the user's change."""

import os
import stat
import time
from typing import Optional, Tuple

from ..reply import Reply

# A write that lands this early may have been prepared before the user's last change.
_IN_FLIGHT = 0.3
_POLL = 0.1


def observe(path: str, seconds: str) -> Reply:
    """A write that starts from now on holds every earlier change, so the first one ends the wait."""
    end = float(os.environ["TRIP_STARTED"]) + float(seconds)
    time.sleep(max(0, min(_IN_FLIGHT, end - time.monotonic())))
    first = previous = _version(path)
    while time.monotonic() < end:
        time.sleep(_POLL)
        current = _version(path)
        if current is not None and first != current == previous:
            return {"written": True}, None
        previous = current
    return {"written": False}, None


def _version(path: str) -> Optional[Tuple[int, int, int]]:
    """A folder has none: one write in it says nothing about its other files."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (status.st_ino, status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None
