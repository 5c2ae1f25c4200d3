"""The probe's main loop: a line of JSON in, a frame out for each request in it."""

import binascii
import json
import os
import pwd
import signal
import sys
import time
from typing import Any, Callable, Dict, Optional, Sequence

from . import frames
from .budget import Budget
from .files import Files
from .paths import Root
from .reply import Refusal, Reply
from .trip import SLOW_FILE_KINDS, Answer, Asked, answers

# After this long without progress the probe ends itself: a judge that vanished never closes the channel.
ABANDONED_AFTER = 600
SLOW_FILE_SECONDS = 60
LARGE_FILE = 16 * 1024 * 1024
BUFFER = 64 * 1024


def serve(opening: Dict[str, Any]) -> None:
    """Answer the requests in `opening` if it has any, as text; else those on standard input."""
    home = _set_up_environment(opening["home"])
    once = "requests" in opening
    server = Server(opening, _write_as_text if once else _write, None if once else sys.stdin.fileno())
    server.send({"home": home})
    if once:
        server.answer(opening["requests"])
        return
    server.flush()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        opening["sources"].update(message["sources"])
        server.answer(message["requests"])


class Server:
    def __init__(self, opening: Dict[str, Any], write: Callable[[bytes], None], judge: Optional[int]) -> None:
        """`judge` is a descriptor that becomes readable if the judge goes away in the middle of a trip."""
        self._mark = opening["mark"].encode()
        self._limits = opening["limits"]
        self._write, self._judge = write, judge
        self._unsent = bytearray()

    def answer(self, requests: Sequence[Asked]) -> None:
        os.environ["TRIP_STARTED"] = str(time.monotonic())  # so that the waits of `settle` overlap
        files = Files(Root(), self._limits)
        budgets = {name: Budget(*limit) for name, limit in self._limits.items()}

        def observe_file(kind: str, path: str) -> Reply:
            if kind in SLOW_FILE_KINDS or (kind == "read" and _is_large(path)):
                self._announce(SLOW_FILE_SECONDS)
            return files.answer(kind, path)

        for index, answer in answers(requests, observe_file, self._observe_live):
            kind, args = requests[index]
            try:
                self._send_answer(index, answer, budgets, " ".join([kind, *args]))
            except Refusal as refusal:
                self._send_encoded(_header(index, ({}, None, refusal.problem, str(refusal))), None)
        self.flush()

    def send(self, header: Dict[str, Any]) -> None:
        self._send_encoded(frames.encode(header), None)

    def flush(self) -> None:
        self._write(bytes(self._unsent))
        self._unsent.clear()

    def _send_answer(self, index: int, answer: Answer, budgets: Dict[str, Budget], subject: str) -> None:
        header, blob = _header(index, answer), answer[1]
        budgets["file"].allow(len(blob or b""), subject)
        budgets["evidence"].spend(len(blob or b""), subject)
        budgets["facts"].spend(len(header), subject)
        self._send_encoded(header, blob)

    def _send_encoded(self, header: bytes, blob: Optional[bytes]) -> None:
        """Small frames wait for each other, so that a usual trip's reply is a single packet."""
        self._unsent += frames.head(self._mark, header, blob)
        if blob and len(blob) >= BUFFER:
            self.flush()
            self._write(blob)
        else:
            self._unsent += blob or b""
        if len(self._unsent) >= BUFFER:
            self.flush()

    def _announce(self, seconds: float) -> None:
        """Tell the judge that a silence this long is no stall."""
        self.send({"wait": seconds})
        self.flush()

    def _observe_live(self, kind: str, *args: str) -> Reply:
        from .isolation import observe_in_child

        return observe_in_child(kind, args, self._announce, self._judge)


def _is_large(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > LARGE_FILE


def _header(index: int, answer: Answer) -> bytes:
    facts, blob, problem, message = answer
    return frames.encode(
        {"index": index, "facts": facts, "blob": blob is not None, "problem": problem, "message": message}
    )


def _write(data: bytes) -> None:
    unwritten = memoryview(data)
    while unwritten:
        signal.alarm(ABANDONED_AFTER)
        unwritten = unwritten[os.write(sys.stdout.fileno(), unwritten[: 16 * BUFFER]) :]


def _write_as_text(data: bytes) -> None:
    _write(binascii.b2a_base64(data))


def _set_up_environment(home: Optional[str]) -> str:
    """The probe starts with no environment, so that none of the login's can steer it. Return `~`."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    os.set_blocking(sys.stdout.fileno(), True)
    os.environ.update(PATH="/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin", LANG="C.UTF-8")
    try:
        account = pwd.getpwuid(os.getuid())
    except KeyError:
        if home is None:
            sys.exit(f"user {os.getuid()} has no account, so ~ is not known; pass --home")
    else:
        os.environ.update(USER=account.pw_name, LOGNAME=account.pw_name)
        home = home or os.path.normpath(account.pw_dir)
    os.environ["HOME"] = home
    os.chdir(home if os.path.isdir(home) and os.access(home, os.X_OK) else "/")
    return home
