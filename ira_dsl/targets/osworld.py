"""A virtual machine of OSWorld, through the HTTP server that runs in its guest."""

import base64
import binascii
import contextlib
import http.client
import json
import socket
import zlib
from collections.abc import Sequence
from typing import Any

from ira_dsl.evidence import FILE_KINDS, Observation, Request
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from ira_dsl.targets.base import Target
from ira_dsl.targets.replies import MOST_JSON, Cut, Fault, Garbled, Replies, Stall
from ira_dsl.targets.watchdog import watchdog

# The whole reply is held as text at both ends, several times over.
OSWORLD_EVIDENCE_SIZE = Limit("evidence in one round trip to OSWorld", 256 * MB, "bytes")

_LONGEST_RESPONSE = (OSWORLD_EVIDENCE_SIZE.most + 2 * MOST_JSON) * 4 // 3
_SERVER_TIMEOUT = 120  # after which the server kills a command
_LONGEST_ARGUMENT = 100_000  # Linux takes 128 KB
# `/execute` has no standard input, so the probe and its requests travel as arguments.
_FROM_ARGUMENTS = 'zlib.decompress(binascii.a2b_base64("".join(sys.argv[1:])))'


class OSWorldTarget(Target):
    """Each trip is one HTTP request, which starts the probe afresh."""

    live = True

    def __init__(self, host: str, port: int, home: str | None, timeout: float) -> None:
        self.name = f"osworld://[{host}]:{port}" if ":" in host else f"osworld://{host}:{port}"
        self._host, self._port, self._home, self._timeout = host, port, home, timeout

    def home(self) -> str:
        if self._home is None:
            self.gather([])
        assert self._home is not None
        return self._home

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        opening = shipping.opening_message(self._home, OSWORLD_EVIDENCE_SIZE)
        opening["requests"] = list(requests)
        if any(request.kind not in FILE_KINDS for request in requests):
            opening["sources"] |= shipping.sources(live=True)
        # The server says nothing until the command has ended.
        is_quick = all(request.kind in ("stat", "read") for request in requests)
        try:
            result = self._execute(_command(opening), self._timeout + (0 if is_quick else _SERVER_TIMEOUT))
            lines = iter(result.pop("output").splitlines())
            replies = Replies(
                lambda _: _decoded(next(lines, "")), opening["mark"], self._timeout, OSWORLD_EVIDENCE_SIZE
            )
            try:
                self._home = replies.home()
            except Cut:
                raise Cut(shipping.failure_to_start(str(result.get("error")))) from None
            return replies.observations(requests)
        except Fault as fault:
            raise Unknown(f"{self.name} {fault}") from None

    def _execute(self, command: list[str], silence: float) -> dict[str, Any]:
        status, body = self._post(json.dumps({"command": command, "shell": False}), silence)
        try:
            result = json.loads(body)
        except (ValueError, RecursionError):
            result = None
        if isinstance(result, dict) and status == 200 and isinstance(result.get("output"), str):
            return result
        if isinstance(result, dict) and "message" in result:
            # The cause comes last, after the whole command.
            raise Fault(f"could not run the probe (HTTP {status}): {str(result['message'])[-120:]!r}")
        raise Fault(f"does not answer as OSWorld's guest server does (HTTP {status} for /execute)")

    def _post(self, body: str, silence: float) -> tuple[int, bytes]:
        """`http.client` heeds no proxy variables and follows no redirects."""
        connection = http.client.HTTPConnection(self._host, self._port, timeout=self._timeout)
        with contextlib.closing(connection):
            try:
                connection.connect()
            except (OSError, UnicodeError) as error:
                raise Fault(f"cannot be reached: {error}") from None
            sock = connection.sock
            sock.settimeout(silence)
            try:
                with watchdog(silence + _SERVER_TIMEOUT, lambda: _shut_down(sock)):
                    connection.request("POST", "/execute", body, {"Content-Type": "application/json"})
                    with connection.getresponse() as response:
                        return response.status, _body_of(response)
            except TimeoutError:
                raise Stall(f"stalled: no answer within {silence:g} s") from None
            except (OSError, http.client.HTTPException) as error:
                raise Cut(f"gave no whole HTTP response ({type(error).__name__})") from None


def _command(opening: dict[str, Any]) -> list[str]:
    packed = base64.b64encode(zlib.compress(json.dumps(opening).encode(), 1)).decode()
    length = len(packed) // (len(packed) // _LONGEST_ARGUMENT + 1) + 1
    pieces = [packed[start : start + length] for start in range(0, len(packed), length)]
    return [*shipping.command("import binascii,zlib;" + shipping.loader(_FROM_ARGUMENTS)), *pieces]


def _body_of(response: http.client.HTTPResponse) -> bytes:
    body = response.read(_LONGEST_RESPONSE + 1)
    if len(body) > _LONGEST_RESPONSE:
        raise Garbled("larger than the limits allow")
    if response.length:
        raise http.client.IncompleteRead(b"")
    return body


def _decoded(line: str) -> bytes:
    try:
        return binascii.a2b_base64(line)
    except ValueError:
        raise Garbled("not base64") from None


def _shut_down(sock: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)
