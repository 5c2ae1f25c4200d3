"""A machine on which we can only run a command, and read its output when it has ended."""

import base64
import binascii
import json
import zlib
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from ira_dsl.evidence import FILE_KINDS, Observation, Request
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from ira_dsl.targets.base import Target
from ira_dsl.targets.replies import MOST_JSON, Cut, Fault, Garbled, Replies

SLOW_TRIP = 120
"""The seconds that a trip with a search or a look at the desktop may take."""

_LONGEST_ARGUMENT = 100_000  # Linux takes 128 KB
# There is no standard input, so the probe and its requests travel as arguments.
_FROM_ARGUMENTS = 'zlib.decompress(binascii.a2b_base64("".join(sys.argv[1:])))'


def longest_output(evidence: Limit) -> int:
    return (evidence.most + 2 * MOST_JSON) * 4 // 3


class OneShotTarget(Target):
    """Each trip starts the probe afresh."""

    live = True

    def __init__(self, name: str, home: str | None, timeout: float, evidence: Limit) -> None:
        self.name, self._home, self._timeout, self._limit = name, home, timeout, evidence

    @abstractmethod
    def _execute(self, command: list[str], silence: float) -> tuple[str, str]:
        """Return the standard output and error. Raises `Fault`."""

    def home(self) -> str:
        if self._home is None:
            self.gather([])
        assert self._home is not None
        return self._home

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        opening = shipping.opening_message(self._home, self._limit)
        opening["requests"] = list(requests)
        if any(request.kind not in FILE_KINDS for request in requests):
            opening["sources"] |= shipping.sources(live=True)
        # Nothing is heard until the command has ended.
        is_quick = all(request.kind in ("stat", "read") for request in requests)
        try:
            output, error = self._execute(_command(opening), self._timeout + (0 if is_quick else SLOW_TRIP))
            lines = iter(output.splitlines())
            del output
            replies = Replies(
                lambda _: _decoded(next(lines, "")), opening["mark"], self._timeout, self._limit
            )
            try:
                self._home = replies.home()
            except Cut:
                raise Cut(shipping.failure_to_start(error)) from None
            return replies.observations(requests)
        except Fault as fault:
            raise Unknown(f"{self.name} {fault}") from None


def _command(opening: dict[str, Any]) -> list[str]:
    packed = base64.b64encode(zlib.compress(json.dumps(opening).encode(), 1)).decode()
    length = len(packed) // (len(packed) // _LONGEST_ARGUMENT + 1) + 1
    pieces = [packed[start : start + length] for start in range(0, len(packed), length)]
    return [*shipping.command("import binascii,zlib;" + shipping.loader(_FROM_ARGUMENTS)), *pieces]


def _decoded(line: str) -> bytes:
    try:
        return binascii.a2b_base64(line)
    except ValueError:
        raise Garbled("not base64") from None
