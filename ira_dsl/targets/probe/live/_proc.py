"""The process table."""

import os
from typing import Iterator, List, NamedTuple


class Entry(NamedTuple):
    pid: int
    name: str
    parent: int
    group: int
    session: int
    uid: int


def read(pid: int, part: str) -> str:
    """Read a file of `/proc/PID`. It is empty for a process that has ended, or that we may not look into."""
    try:
        with open(f"/proc/{pid}/{part}", "rb") as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def strings(pid: int, part: str) -> List[str]:
    text = read(pid, part).rstrip("\0")
    return text.split("\0") if text else []


def running() -> Iterator[Entry]:
    """Every process but the zombies, by rising id."""
    for pid in sorted(int(name) for name in os.listdir("/proc") if name.isdigit()):
        head, _, tail = read(pid, "stat").rpartition(") ")
        uids = read(pid, "status").partition("\nUid:")[2].split()
        if tail and uids and tail[0] not in "ZX":
            parent, group, session = map(int, tail.split()[1:4])
            yield Entry(pid, head.partition("(")[2], parent, group, session, int(uids[0]))
