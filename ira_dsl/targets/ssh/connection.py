"""Getting from a route to a logged-in transport."""

import logging
import random
import socket
import subprocess
import time
from contextlib import ExitStack
from typing import Any

import paramiko

from ira_dsl.limits import MB
from ira_dsl.outcomes import Unknown
from ira_dsl.targets.ssh.config import Hop
from ira_dsl.targets.ssh.credentials import KeyFile, log_in
from ira_dsl.targets.ssh.host_keys import HostKeyPolicy
from ira_dsl.targets.watchdog import watchdog

SSH_ERRORS = (OSError, EOFError, paramiko.SSHException)

_WINDOW = 32 * MB
_FAST_CIPHER = "aes128-gcm@openssh.com"
# What OpenSSH says, before and since 9.8, when too many logins are under way.
_BUSY = (b"Exceeded MaxStartups", b"Not allowed at this time")
_ATTEMPTS_AT_A_MUTE_SERVER = 6

# paramiko logs a traceback for each fault that we report in our own words.
_LOG = logging.getLogger("ira_dsl.paramiko")
_LOG.setLevel(logging.CRITICAL)


class Overheard:
    """A socket that remembers the first bytes it received, which paramiko drops if they are not SSH."""

    def __init__(self, stream: socket.socket | paramiko.Channel) -> None:
        self._stream = stream
        self.greeting = b""

    def recv(self, size: int) -> bytes:
        data = self._stream.recv(size)
        self.greeting = self.greeting or data
        return data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class Connection:
    """Everything that is open on the way to one host. Its deadline covers all of the way."""

    def __init__(self, policy: HostKeyPolicy, identity: KeyFile | None, timeout: float) -> None:
        self._policy, self._identity, self._timeout = policy, identity, timeout
        self._deadline = time.monotonic() + timeout
        self._opened = ExitStack()

    def run(self, route: list[Hop], command: str) -> paramiko.Channel:
        """Log in along the route, and start the command at its end. Raises `Unknown`, with the cause."""
        transport = None
        try:
            for hop in route:
                transport = self._enter(hop, transport)
            assert transport is not None
            with watchdog(self._seconds_left(), transport.close):
                channel = transport.open_session()
                channel.exec_command(command)
            return channel
        except BaseException as error:
            self.close()
            if isinstance(error, TimeoutError):
                raise Unknown(f"connecting to {hop} timed out after {self._timeout:g} s") from None
            if isinstance(error, SSH_ERRORS):
                raise Unknown(f"the SSH connection to {hop} failed: {_reason(error)}") from None
            raise

    def close(self) -> None:
        self._opened.close()

    def _seconds_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds

    def _enter(self, hop: Hop, through: paramiko.Transport | None) -> paramiko.Transport:
        transport = self._greeted(hop, through)
        self._policy.verify(hop, transport.get_remote_server_key())
        with watchdog(self._seconds_left(), transport.close):
            log_in(transport, hop, self._identity)
        return transport

    def _greeted(self, hop: Hop, through: paramiko.Transport | None) -> paramiko.Transport:
        """Exchange keys. sshd sheds connections at random while many are logging in, so try again."""
        attempts = 0
        while True:
            stream = Overheard(self._stream_to(hop, through))
            transport = self._transport(stream, hop)
            try:
                with watchdog(self._seconds_left(), transport.close):
                    transport.start_client()
                return transport
            except TimeoutError:
                raise
            except SSH_ERRORS:
                transport.close()
                if stream.greeting.startswith(b"SSH-"):
                    raise
            attempts += 1
            self._pause_or_give_up(hop, stream.greeting, attempts)

    def _pause_or_give_up(self, hop: Hop, greeting: bytes, attempts: int) -> None:
        if greeting and not greeting.startswith(_BUSY):
            raise Unknown(f"{hop} is not an SSH server: it said {greeting[:40]!r}")
        pause = random.uniform(0.5, 1.5) * min(0.05 * 2**attempts, 1)
        if pause >= self._seconds_left() or (not greeting and attempts >= _ATTEMPTS_AT_A_MUTE_SERVER):
            why = "it has too many logins under way" if greeting else "is sshd running there?"
            raise Unknown(f"{hop} closed the connection before the SSH handshake, {attempts} times; {why}")
        time.sleep(pause)

    def _transport(self, stream: Any, hop: Hop) -> paramiko.Transport:
        transport = paramiko.Transport(stream, default_window_size=_WINDOW)
        self._opened.callback(transport.close)
        transport.set_log_channel(_LOG.name)
        # Later than our own deadline, which says better what happened.
        transport.banner_timeout = transport.handshake_timeout = transport.auth_timeout = self._timeout + 1
        options = transport.get_security_options()
        options.ciphers = sorted(options.ciphers, key=lambda cipher: cipher != _FAST_CIPHER)
        options.key_types = self._policy.preferred(hop, options.key_types)
        return transport

    def _stream_to(self, hop: Hop, through: paramiko.Transport | None) -> socket.socket | paramiko.Channel:
        try:
            if through is not None:
                with watchdog(self._seconds_left(), through.close):
                    return through.open_channel("direct-tcpip", (hop.host, hop.port), ("127.0.0.1", 0))
            if hop.proxy_command is not None:
                return self._proxy(hop.proxy_command)
            stream = socket.create_connection((hop.host, hop.port), self._seconds_left())
        except TimeoutError:
            raise
        except (*SSH_ERRORS, UnicodeError) as error:
            raise Unknown(f"cannot reach {hop}: {_reason(error)}") from None
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each exchange waits 40 ms
        return self._opened.enter_context(stream)

    def _proxy(self, command: str) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            proxy = subprocess.Popen(
                f"exec {command}",
                shell=True,
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.DEVNULL,
            )
        self._opened.enter_context(proxy)
        self._opened.callback(proxy.kill)
        return self._opened.enter_context(ours)


def _reason(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error) or "the server closed it"
