"""Reading one file, whatever has been put in its place and whoever is writing to it."""

import os
import re
import stat
import time
from typing import Callable, Iterable, Iterator, Tuple, TypeVar

from .budget import Budget
from .reply import Refusal

Digested = TypeVar("Digested")

CHUNK = 64 * 1024
LARGEST_CHUNK = 16 * 1024 * 1024
PAUSES_BEFORE_READING_AGAIN = (0.05, 0.25, 0)
_MODE_OF_ENVIRON = stat.S_IFREG | 0o400


def read_steadily(
    path: str, location: str, size: Budget, digest: Callable[[Iterable[bytes]], Digested]
) -> Tuple[os.stat_result, Digested]:
    """Digest a regular file's bytes, and start again if it was written to meanwhile."""
    for pause in PAUSES_BEFORE_READING_AGAIN:
        _require_readable(path, location, os.stat(location))  # merely opening a device or a pipe has effects
        descriptor = os.open(location, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            before = os.fstat(descriptor)
            _require_readable(path, location, before)
            size.allow(before.st_size, path)
            digested = digest(_chunks(path, descriptor, before.st_size, size))
            if _version(os.fstat(descriptor)) == _version(before):
                return before, digested
        except OSError as error:
            if os.fstat(descriptor).st_blocks:
                raise
            # No disk is failing: a link to the right file in /proc or /sys yields any error at will.
            raise Refusal("target", f"cannot read {path}: {error.strerror}") from None
        finally:
            os.close(descriptor)
        time.sleep(pause)
    raise Refusal("target", f"{path} keeps changing while it is read")


def _require_readable(path: str, location: str, status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        found = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe, socket or device"
        raise Refusal("absent", f"{path} is {found}, not a file")
    # On the local target, a planted link to /proc/self/environ would put the judge's keys in the trace.
    if status.st_mode == _MODE_OF_ENVIRON and re.fullmatch("/proc/.*/environ", os.path.realpath(location)):
        raise Refusal("target", f"{path} is the environment of a process, which is never read")


def _chunks(path: str, descriptor: int, stated: int, size: Budget) -> Iterator[bytes]:
    """The size that a file states is no bound: it may grow, and those in /proc state none."""
    total = 0
    # A file that comes in one piece needs no joining.
    while chunk := os.read(descriptor, min(max(stated - total, CHUNK), LARGEST_CHUNK)):
        total += len(chunk)
        size.allow(total, path)
        yield chunk


def _version(status: os.stat_result) -> Tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
