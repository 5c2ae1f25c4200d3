"""A machine reached over SSH."""

import contextlib
import shlex
import time
from pathlib import Path

import paramiko

from ira_dsl.limits import MB
from ira_dsl.targets import shipping
from ira_dsl.targets.resident import Link, ResidentTarget
from ira_dsl.targets.ssh.config import route_to
from ira_dsl.targets.ssh.connection import SSH_ERRORS, Connection
from ira_dsl.targets.ssh.credentials import load_key
from ira_dsl.targets.ssh.host_keys import HostKeyPolicy
from ira_dsl.targets.watchdog import watchdog

_DRAIN_EVERY = 0.05
_FITS_IN_A_SOCKET = 16 * 1024
_KEPT_OF_STANDARD_ERROR = 1000


class SSHTarget(ResidentTarget):
    def __init__(
        self,
        host: str,
        user: str | None,
        port: int | None,
        identity: Path | None,
        policy: HostKeyPolicy,
        home: str | None,
        timeout: float,
    ) -> None:
        self._route = route_to(host, user, port)
        self._identity = None if identity is None else load_key(identity)
        self._policy = policy
        place = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
        super().__init__(f"ssh://{self._route[-1].user}@{place}", home, timeout)

    def _open_link(self) -> Link:
        connection = Connection(self._policy, self._identity, self._timeout)
        channel = connection.run(self._route, shlex.join(shipping.command(shipping.loader())))
        return ChannelLink(channel, connection)


class ChannelLink:
    def __init__(self, channel: paramiko.Channel, connection: Connection) -> None:
        self._channel, self._connection = channel, connection
        self._standard_error = b""

    def send(self, data: bytes, seconds: float) -> None:
        self._channel.settimeout(seconds)
        try:
            # paramiko retries a full socket for ever, whatever the channel's time-out.
            with watchdog(seconds, self.close) if len(data) > _FITS_IN_A_SOCKET else contextlib.nullcontext():
                self._channel.sendall(data)
        except (EOFError, paramiko.SSHException) as error:
            raise ConnectionError from error

    def receive(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        self._channel.settimeout(_DRAIN_EVERY)
        while True:
            try:
                self._drain_standard_error()
                return self._channel.recv(4 * MB)
            except TimeoutError:
                if time.monotonic() >= deadline:
                    raise
            except SSH_ERRORS:
                return b""

    def is_open(self) -> bool:
        return not (self._channel.closed or self._channel.eof_received)

    def last_words(self) -> str:
        with contextlib.suppress(*SSH_ERRORS):
            self._drain_standard_error()
        if not self._channel.status_event.wait(1) or self._channel.exit_status < 0:
            return ""  # the connection was cut, and the probe is not to blame
        return self._standard_error.decode(errors="replace") or f"exit status {self._channel.exit_status}"

    def close(self) -> None:
        """sshd then closes the probe's input, at which it ends."""
        self._connection.close()

    def _drain_standard_error(self) -> None:
        """Left unread, it would fill the window that it shares with standard output."""
        if self._channel.recv_stderr_ready():
            received = self._channel.recv_stderr(64 * MB)
            self._standard_error = (self._standard_error + received)[-_KEPT_OF_STANDARD_ERROR:]
