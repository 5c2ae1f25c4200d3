"""A virtual machine of OSWorld, through the HTTP server that runs in its guest."""

import contextlib
import http.client
import json
import socket

from ira_dsl.limits import MB, Limit
from ira_dsl.targets.oneshot import OneShotTarget, longest_output
from ira_dsl.targets.replies import Cut, Fault, Garbled, Stall
from ira_dsl.targets.watchdog import watchdog

# The whole reply is held as text at both ends, several times over.
OSWORLD_EVIDENCE_SIZE = Limit("evidence in one round trip to OSWorld", 256 * MB, "bytes")

_LONGEST_RESPONSE = longest_output(OSWORLD_EVIDENCE_SIZE)
_SERVER_TIMEOUT = 120  # after which the server kills a command


class OSWorldTarget(OneShotTarget):
    """Each trip is one HTTP request."""

    def __init__(self, host: str, port: int, home: str | None, timeout: float) -> None:
        name = f"osworld://[{host}]:{port}" if ":" in host else f"osworld://{host}:{port}"
        super().__init__(name, home, timeout, OSWORLD_EVIDENCE_SIZE)
        self._host, self._port = host, port

    def _execute(self, command: list[str], silence: float) -> tuple[str, str]:
        status, body = self._post(json.dumps({"command": command, "shell": False}), silence)
        try:
            result = json.loads(body)
        except (ValueError, RecursionError):
            result = None
        if isinstance(result, dict) and status == 200 and isinstance(result.get("output"), str):
            return result["output"], str(result.get("error"))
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


def _body_of(response: http.client.HTTPResponse) -> bytes:
    body = response.read(_LONGEST_RESPONSE + 1)
    if len(body) > _LONGEST_RESPONSE:
        raise Garbled("larger than the limits allow")
    if response.length:
        raise http.client.IncompleteRead(b"")
    return body


def _shut_down(sock: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)
