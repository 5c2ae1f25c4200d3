"""Reading the probe's frames. They come from the judged machine, so nothing in them is taken on trust."""

import json
import time
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, get_args

from ira_dsl.evidence import Observation, Problem, Request
from ira_dsl.limits import FILE_SIZE, MB, Limit
from ira_dsl.targets.bounds import FACTS_SIZE
from ira_dsl.targets.probe import frames
from ira_dsl.targets.shapes import is_well_formed

MOST_NOISE = 64 * MB
LONGEST_ANNOUNCED_WAIT = 300
ANNOUNCEMENTS_PER_REQUEST = 2
SLOWEST_BYTES_PER_SECOND = 32 * 1024
# Refusals are sent even once the limits are reached.
MOST_JSON = FACTS_SIZE.most + 4 * MB


class Fault(Exception):
    """The conversation with the probe broke down. The message follows the target's name."""


class Cut(Fault):
    """The stream ended."""


class Stall(Fault):
    """The stream fell silent, or nearly so."""


class Garbled(Fault):
    def __init__(self, what: str) -> None:
        super().__init__(f"sent a garbled reply ({what})")


Receive = Callable[[float], bytes]
"""Return some bytes, or none at the end. Raises `TimeoutError` after so many seconds."""


class Replies:
    def __init__(self, receive: Receive, mark: str, timeout: float, evidence: Limit) -> None:
        self._receive, self._mark, self._timeout, self._evidence = receive, mark.encode(), timeout, evidence
        self._buffer = bytearray()
        self._room_for_json = self._room_for_blobs = 0
        self._expect(0)

    def home(self) -> str:
        """Read the probe's greeting."""
        self._room_for_json, self._room_for_blobs = MB, 0
        home = self._frame(0)[0].get("home")
        if not isinstance(home, str) or not home.startswith("/") or "\0" in home:
            raise Garbled("no home folder")
        return home

    def observations(self, requests: Sequence[Request]) -> list[Observation]:
        self._room_for_json, self._room_for_blobs = MOST_JSON, self._evidence.most
        answered: dict[int, Observation] = {}
        while len(answered) < len(requests):
            header, blob = self._next_answer()
            index = header.get("index")
            if type(index) is not int or not 0 <= index < len(requests) or index in answered:
                raise Garbled("an answer to no request")
            answered[index] = _observation(requests[index], header, blob)
        return [answered[index] for index in range(len(requests))]

    def _next_answer(self) -> tuple[dict[str, Any], bytes]:
        wait: Any = 0
        for _ in range(ANNOUNCEMENTS_PER_REQUEST + 1):
            header, blob = self._frame(wait)
            if "wait" not in header:
                return header, blob
            wait = header["wait"]
            if not isinstance(wait, int | float) or not 0 <= wait <= LONGEST_ANNOUNCED_WAIT:
                break
        raise Garbled("delay after delay")

    def _frame(self, wait: float) -> tuple[dict[str, Any], bytes]:
        self._expect(wait)
        self._skip_to_mark()
        header_size, blob_size, checksum = frames.PREFIX.unpack(self._take(frames.PREFIX.size))
        self._room_for_json -= header_size
        self._room_for_blobs -= blob_size
        if self._room_for_json < 0 or self._room_for_blobs < 0 or blob_size > FILE_SIZE.most:
            raise Garbled("larger than the limits allow")
        self._expect(0, header_size + blob_size)
        encoded, blob = self._take(header_size), self._take(blob_size)
        if frames.checksum(encoded, blob) != checksum:
            raise Garbled("a wrong checksum; does something started at login keep printing?")
        try:
            header = json.loads(encoded, parse_constant=_refuse_constant)
        except (ValueError, RecursionError):
            raise Garbled("not JSON") from None
        if not isinstance(header, dict):
            raise Garbled("not a JSON object")
        return header, blob

    def _expect(self, wait: float, size: int = 0) -> None:
        """Besides a silence, a trickle must end too: hence the deadline."""
        self._silence = self._timeout + wait
        self._deadline = time.monotonic() + self._silence + size / SLOWEST_BYTES_PER_SECOND

    def _skip_to_mark(self) -> None:
        skipped = 0
        while (start := self._buffer.find(self._mark)) < 0:
            skipped += len(self._buffer[: -len(self._mark)])
            if skipped > MOST_NOISE:
                raise Garbled("endless output; does something started at login keep printing?")
            del self._buffer[: -len(self._mark)]
            self._fill()
        del self._buffer[: start + len(self._mark)]

    def _take(self, size: int) -> bytes:
        while len(self._buffer) < size:
            self._fill()
        with memoryview(self._buffer) as view:
            taken = bytes(view[:size])
        del self._buffer[:size]
        return taken

    def _fill(self) -> None:
        seconds = min(self._silence, self._deadline - time.monotonic())
        try:
            if seconds <= 0:
                raise TimeoutError
            data = self._receive(seconds)
        except TimeoutError:
            raise Stall(f"stalled: no answer within {self._silence:g} s") from None
        if not data:
            raise Cut("closed the connection before it had answered")
        self._buffer += data


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


def _observation(request: Request, header: dict[str, Any], blob: bytes) -> Observation:
    facts, problem, message = header.get("facts"), header.get("problem"), header.get("message")
    if problem in get_args(Problem) and isinstance(message, str):
        observation = Observation(problem=problem, message=message)
    elif problem is None and isinstance(facts, dict):
        observation = Observation(facts, blob if header.get("blob") else None)
    else:
        raise Garbled(f"neither facts nor a problem for `{request}`")
    if not is_well_formed(request.kind, observation):
        raise Garbled(f"not an answer to `{request}`")
    return observation
