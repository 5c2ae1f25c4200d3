"""The machine that the judge runs on."""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ira_dsl.evidence import FILE_KINDS, Observation, Request
from ira_dsl.limits import MB
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from ira_dsl.targets.folder import gather_files
from ira_dsl.targets.probe.paths import Root
from ira_dsl.targets.resident import Link, ResidentTarget

# What names the user's desktop. The rest of the judge's environment, with its keys, stays here.
_DESKTOP_VARIABLES = ("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_")
_SECONDS_TO_END = 5


class LocalTarget(ResidentTarget):
    """Files are read in this process. Live requests fork, so a trip with any goes to a probe of its own."""

    def __init__(self, home: str | None, timeout: float) -> None:
        super().__init__("local", home or str(Path.home()), timeout)

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        if all(request.kind in FILE_KINDS for request in requests):
            return gather_files(Root(), requests)
        return super().gather(requests)

    def _open_link(self) -> Link:
        try:
            return ProcessLink()
        except OSError as error:
            raise Unknown(f"cannot start the probe on this machine: {error}") from None


class ProcessLink:
    """A socket rather than pipes, for its time-outs."""

    def __init__(self) -> None:
        python = shipping.PYTHON if os.path.exists(shipping.PYTHON) else sys.executable
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [python, *shipping.ISOLATED, "-c", shipping.loader()],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                env={
                    name: value for name, value in os.environ.items() if name.startswith(_DESKTOP_VARIABLES)
                },
                start_new_session=True,
            )

    def send(self, data: bytes, seconds: float) -> None:
        self._socket.settimeout(seconds)
        self._socket.sendall(data)

    def receive(self, seconds: float) -> bytes:
        self._socket.settimeout(seconds)
        try:
            return self._socket.recv(MB)
        except ConnectionError:
            return b""

    def is_open(self) -> bool:
        return self._process.poll() is None

    def last_words(self) -> str:
        return self._process.communicate()[1].decode(errors="replace")

    def close(self) -> None:
        self._socket.close()
        with self._process:
            try:
                self._process.wait(_SECONDS_TO_END)
            except subprocess.TimeoutExpired:
                self._process.kill()
