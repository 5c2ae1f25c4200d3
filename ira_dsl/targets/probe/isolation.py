"""Running a module of `live` in a child process, where it may crash, hang or change its environment."""

import contextlib
import ctypes
import json
import os
import select
import signal
import site
import sys
import time
from importlib import import_module, util
from typing import BinaryIO, Callable, List, NoReturn, Optional, Sequence

from .frames import encode
from .reply import Refusal, Reply
from .trip import answer_of

DEFAULT_DEADLINE = 25
GRACE = 2
"""Seconds in which a child that is told to end may undo what it did to the desktop."""

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def observe_in_child(
    kind: str, args: Sequence[str], announce: Callable[[float], None], judge: Optional[int]
) -> Reply:
    """Return the module's reply. Whatever happens, nothing that it started is left running."""
    if not kind.isidentifier() or util.find_spec(_module_for(kind)) is None:
        raise Refusal("judge", f"`{kind}` is no kind of evidence")
    announce(DEFAULT_DEADLINE)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # orphans become our children, even if they left the process group
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(reader)
        _run_child(kind, args, writer)
    os.close(writer)
    try:
        return _Watch(kind, reader, judge).reply(announce)
    except BaseException:
        _ask_to_end(child)
        raise
    finally:
        os.close(reader)
        _kill_everything(child)


def _module_for(kind: str) -> str:
    return f"{__package__}.live.{kind}"


def _run_child(kind: str, args: Sequence[str], writer: int) -> NoReturn:
    try:
        os.setsid()
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that `finally` blocks run
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        # The system's packages, such as gi and uno. Not the user's, and no .pth file is run.
        sys.path += site.getsitepackages()
        with open(writer, "wb") as parent:
            _report(kind, args, parent)
    finally:
        os._exit(0)


def _report(kind: str, args: Sequence[str], parent: BinaryIO) -> None:
    """Write lines of JSON, the last of them the answer, and then the blob."""

    def observe(kind: str, *args: str) -> Reply:
        module = import_module(_module_for(kind))
        parent.write(encode({"deadline": getattr(module, "DEADLINE", DEFAULT_DEADLINE)}) + b"\n")
        parent.flush()
        facts, blob = module.observe(*args)
        encode(facts)  # facts that are not JSON are the module's failure
        return facts, blob

    facts, blob, problem, message = answer_of(observe, kind, *args)
    size = None if blob is None else len(blob)
    parent.write(encode({"facts": facts, "size": size, "problem": problem, "message": message}) + b"\n")
    parent.write(blob or b"")


class _Watch:
    """Reads a child's report, until its deadline or until the judge goes away."""

    def __init__(self, kind: str, reader: int, judge: Optional[int]) -> None:
        self._kind, self._reader = kind, reader
        self._watched = [reader] if judge is None else [reader, judge]
        self._received = bytearray()
        self._allow(DEFAULT_DEADLINE)

    def reply(self, announce: Callable[[float], None]) -> Reply:
        report = json.loads(self._line())
        if "deadline" in report:
            self._allow(report["deadline"])
            announce(report["deadline"] + GRACE)
            report = json.loads(self._line())
        if report["problem"] is not None:
            raise Refusal(report["problem"], report["message"])
        if report["size"] is None:
            return report["facts"], None
        while len(self._received) < report["size"]:
            self._receive()
        return report["facts"], bytes(self._received)

    def _allow(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    def _line(self) -> bytes:
        while b"\n" not in self._received:
            self._receive()
        line, _, self._received = self._received.partition(b"\n")
        return bytes(line)

    def _receive(self) -> None:
        ready, _, _ = select.select(self._watched, [], [], max(self._deadline - time.monotonic(), 0))
        if not ready:
            raise Refusal("judge", f"the `{self._kind}` probe gave no answer within {self._seconds:g} s")
        if ready != [self._reader]:
            sys.exit()
        data = os.read(self._reader, 1024 * 1024)
        if not data:
            raise Refusal("judge", f"the `{self._kind}` probe crashed")
        self._received += data


def _ask_to_end(child: int) -> None:
    os.kill(child, signal.SIGTERM)
    deadline = time.monotonic() + GRACE
    while os.waitpid(child, os.WNOHANG) == (0, 0) and time.monotonic() < deadline:
        time.sleep(0.002)


def _kill_everything(child: int) -> None:
    """Kill the child's group, and then the orphans that come to us, generation by generation."""
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    deadline = time.monotonic() + GRACE
    with contextlib.suppress(ChildProcessError):  # raised once we have no children
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG) != (0, 0):
                continue
            for orphan in _children():
                with contextlib.suppress(OSError):
                    os.kill(orphan, signal.SIGKILL)
            time.sleep(0.001)


def _children() -> List[int]:
    names = os.listdir("/proc") if sys.platform == "linux" else []
    return [int(name) for name in names if name.isdigit() and _parent_of(name) == os.getpid()]


def _parent_of(pid: str) -> Optional[int]:
    try:
        with open(f"/proc/{pid}/stat", "rb") as status:
            return int(status.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return None


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), *[ctypes.c_ulong(0)] * 3)
