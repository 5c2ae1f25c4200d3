"""A real sshd on loopback, for an unprivileged account.

with unprivileged_account() as account, running_sshd(account) as server, server.connect() as target:
    ...
"""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ira_dsl.targets.address import open_target
from ira_dsl.targets.base import Target
from tests.support.accounts import Account
from tests.support.requirements import require_programs

SSHD = "/usr/sbin/sshd"


@dataclass(frozen=True)
class SSHServer:
    account: Account
    port: int
    identity: Path
    known_hosts: Path
    host_key: Path
    """The server's public key."""

    @property
    def address(self) -> str:
        return f"ssh://{self.account.name}@127.0.0.1:{self.port}"

    @property
    def options(self) -> dict:
        """The keyword arguments of `ira_dsl.connect`."""
        return {"identity": self.identity, "known_hosts": self.known_hosts, "home": str(self.account.home)}

    @property
    def arguments(self) -> list[str]:
        """The same for the command line, with the target."""
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self.options.items()]
        return [f"--target={self.address}", *flags]

    def connect(self, port: int | None = None, **options) -> Target:
        """`port` is that of a relay to this server."""
        address = f"ssh://{self.account.name}@127.0.0.1:{port or self.port}"
        return open_target(address, **self.options | options)

    def authorize(self, identity: Path) -> None:
        with (self.identity.parent / "authorized_keys").open("a") as keys:
            keys.write(public_half(identity).read_text())


def make_key(path: Path, *options: str, passphrase: str = "") -> Path:
    """`options` go to ssh-keygen."""
    require_programs("ssh-keygen")
    command = ["ssh-keygen", "-q", "-t", "ed25519", "-C", "", "-N", passphrase, *options, "-f", path]
    subprocess.run(command, check=True)
    return path


def public_half(key: Path) -> Path:
    return key.with_name(key.name + ".pub")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running_sshd(
    account: Account, *, prefix: Sequence[str] = (), settings: Sequence[str] = (), as_root: bool = False
) -> Iterator[SSHServer]:
    """Run sshd as the account; or `as_root`, without which it cannot check passwords.

    `prefix` goes before the command, to enter a network namespace for instance, and must `exec` it.
    `settings` are lines of sshd_config, and override ours.
    """
    require_programs("sshd")
    folder = Path(tempfile.mkdtemp(prefix="sshd-", dir=account.folder))
    host_key = public_half(make_key(folder / "host_key"))
    server = SSHServer(account, free_port(), make_key(folder / "identity"), folder / "known_hosts", host_key)
    server.authorize(server.identity)
    server.known_hosts.write_text(f"[127.0.0.1]:* {host_key.read_text()}")  # any port, for relays
    (folder / "config").write_text("\n".join([*settings, *_settings(server, folder), ""]))
    account.own(folder)
    if as_root:
        os.makedirs("/run/sshd", mode=0o755, exist_ok=True)
    command = [*prefix, *([] if as_root else account.prefix), SSHD, "-D", "-e", "-f", folder / "config"]
    log = folder / "log"
    with log.open("w") as output, subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=output) as sshd:
        try:
            _wait_until_listening(sshd, log)
            yield server
        finally:
            sshd.terminate()


def _settings(server: SSHServer, folder: Path) -> list[str]:
    return [
        f"ListenAddress 127.0.0.1:{server.port}",
        f"HostKey {folder}/host_key",
        f"AuthorizedKeysFile {folder}/authorized_keys",
        f"AllowUsers {server.account.name}",
        # So that bash reads the test's .bashrc, and not a developer's.
        f"SetEnv HOME={server.account.home}",
        "PasswordAuthentication no",
        "KbdInteractiveAuthentication no",
        "PidFile none",
        "StrictModes no",
        "UsePAM no",
    ]


def _wait_until_listening(sshd: subprocess.Popen, log: Path) -> None:
    """Going by its log works in another network namespace too."""
    deadline = time.monotonic() + 30
    while "Server listening" not in log.read_text():
        assert sshd.poll() is None and time.monotonic() < deadline, f"sshd did not start: {log.read_text()}"
        time.sleep(0.01)
