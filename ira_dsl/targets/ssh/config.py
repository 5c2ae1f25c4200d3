"""What `~/.ssh/config` says about a host, and about the hosts through which it is reached."""

import getpass
import glob
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import paramiko

from ira_dsl.outcomes import UsageError
from ira_dsl.targets.address import host_of

_DEEPEST = 16  # of includes and of jumps, which may both form loops
_DEFAULT_IDENTITIES = ("~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa")
_SETTING = re.compile(r"\s*(\w+)(?:\s*=\s*|\s+)(.*)")
# Names end up in a ProxyCommand, which a shell runs.
_SAFE_NAME = re.compile(r"[\w.:%@+][\w.:%@+-]*")


class Hop(NamedTuple):
    """One SSH server, and how to log in to it."""

    host: str
    port: int
    user: str
    known_as: str
    """Its name in known_hosts."""
    known_hosts: tuple[Path, ...]
    identities: tuple[Path, ...]
    identities_only: bool
    proxy_command: str | None
    is_jump: bool = False

    def __str__(self) -> str:
        return f"{self.host} port {self.port}"


def route_to(host: str, user: str | None, port: int | None) -> list[Hop]:
    """Return the jump hosts in the order in which they are passed, and then the host itself."""
    try:
        return _route(host, user, port, 0)
    except (OSError, ValueError, KeyError, paramiko.SSHException) as error:
        raise UsageError(f"cannot use ~/.ssh/config: {error}") from None


def _route(host: str, user: str | None, port: int | None, depth: int) -> list[Hop]:
    if depth > _DEEPEST:
        raise ValueError(f"ProxyJump leads in a circle through {host}")
    options = _options(host, user, port)
    hop = _hop(options)
    jumps = _proxy(options, "proxyjump")
    if jumps is None:
        return [hop]
    first, *others = map(_jump, jumps.split(","))
    # As in OpenSSH, only the first jump host's own way of being reached counts.
    passed = [*_route(*first, depth + 1), *(_hop(_options(*other)) for other in others)]
    return [*(jump._replace(is_jump=True) for jump in passed), hop]


def _proxy(options: dict[str, Any], key: str) -> str | None:
    """Of ProxyJump and ProxyCommand, only the one that comes first applies."""
    first = next((name for name in options if name in ("proxyjump", "proxycommand")), None)
    return options[key] if first == key and str(options[key]).lower() != "none" else None


def _jump(destination: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit("ssh://" + destination.strip().removeprefix("ssh://"))
    return host_of(parts), parts.username, parts.port


def _options(host: str, user: str | None, port: int | None) -> dict[str, Any]:
    for name in filter(None, (host, user)):
        if not _SAFE_NAME.fullmatch(name):
            raise UsageError(f"{name!r} cannot be the name of a host or user")
    given = [f"{key} {value}" for key, value in (("User", user), ("Port", port)) if value]
    # The first value found wins.
    return _lookup([*given, *_lines(Path("~/.ssh/config").expanduser(), host, 0)], host)


def _lookup(lines: list[str], host: str) -> dict[str, Any]:
    return dict(paramiko.SSHConfig.from_text("\n".join(lines)).lookup(host))


def _lines(file: Path, host: str, depth: int) -> Iterator[str]:
    """Yield a file's settings without comments, and with each `Include` that applies spelled out."""
    if depth > _DEEPEST:
        raise ValueError(f"Include leads in a circle through {file}")
    section = "Host *"
    for line in file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else ():
        setting = _SETTING.match(line)
        if setting is None:
            continue
        key, value = setting[1].lower(), setting[2]
        if key != "proxycommand":
            value = re.sub(r"\s+#.*", "", value)
        if key in ("host", "match"):
            section = f"{key} {value}"
        if key != "include":
            yield f"{key} {value}"
        elif "applies" in _lookup([section, "applies yes"], host):
            for included in _included_files(value):
                yield from _lines(included, host, depth + 1)
                yield section


def _included_files(patterns: str) -> Iterator[Path]:
    for pattern in shlex.split(patterns):
        folder = Path("~/.ssh").expanduser()
        yield from (folder / name for name in sorted(glob.glob(os.path.expanduser(pattern), root_dir=folder)))


def _hop(options: dict[str, Any]) -> Hop:
    host, port = options["hostname"], int(options.get("port", 22))
    if not 0 < port < 65536:
        raise ValueError(f"{port} is not a port")
    known_hosts = shlex.split(options.get("userknownhostsfile", "~/.ssh/known_hosts"))
    identities = options.get("identityfile", _DEFAULT_IDENTITIES)
    return Hop(
        host=host,
        port=port,
        user=options.get("user") or getpass.getuser(),
        known_as=options.get("hostkeyalias", host if port == 22 else f"[{host}]:{port}").lower(),
        known_hosts=tuple(Path(os.path.expanduser(path)) for path in known_hosts),
        identities=tuple(Path(os.path.expanduser(path)) for path in identities),
        identities_only=options.get("identitiesonly", "no").lower() == "yes",
        proxy_command=_proxy(options, "proxycommand"),
    )
