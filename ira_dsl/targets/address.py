"""From the way a user names a target to the target."""

import os
import posixpath
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

from ira_dsl.outcomes import UsageError
from ira_dsl.targets.base import DEFAULT_HOME, Target

DEFAULT_TIMEOUT = 15.0

_DAY = 86_400
_FORMS = "local, ssh://[user@]host[:port], osworld://host:port, a folder, a snapshot or a trace"

PathName = str | os.PathLike[str]


def open_target(
    address: PathName,
    *,
    home: str | None = None,
    identity: PathName | None = None,
    known_hosts: PathName | None = None,
    host_key: str | None = None,
    accept_new_host_key: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Target:
    """Return the target, not yet connected. Raises `UsageError` where the arguments cannot name one.

    `timeout` is how many seconds connecting may take, and how long a machine may then stay silent.
    """
    home = _checked_home(home)
    if not 0 < timeout <= _DAY:
        raise UsageError(f"the time-out must be a number of seconds above 0 and within a day, not {timeout}")
    if address == "local":
        from ira_dsl.targets.local import LocalTarget

        return LocalTarget(home, timeout)
    if not isinstance(address, str) or "://" not in address:
        return _open_path(address, home)
    scheme, user, host, port = _split(address)
    if scheme == "ssh":
        from ira_dsl.targets.ssh.host_keys import HostKeyPolicy
        from ira_dsl.targets.ssh.target import SSHTarget

        policy = HostKeyPolicy(_expanded(known_hosts), host_key, accept_new_host_key)
        return SSHTarget(host, user, port, _expanded(identity), policy, home, timeout)
    if user is not None or port is None:
        raise UsageError(f"{address} is not of the form osworld://host:port")
    from ira_dsl.targets.osworld import OSWorldTarget

    return OSWorldTarget(host, port, home, timeout)


def _expanded(path: PathName | None) -> Path | None:
    return None if path is None else Path(os.path.expanduser(path))


def _checked_home(home: str | None) -> str | None:
    if home is None:
        return None
    if not posixpath.isabs(home):
        raise UsageError(f"the home folder must be an absolute path on the target, not {home!r}")
    return posixpath.normpath(home)


def _open_path(address: PathName, home: str | None) -> Target:
    path = Path(os.path.expanduser(address))
    if address != "" and os.path.isdir(path):
        from ira_dsl.targets.folder import FolderTarget

        return FolderTarget(path, home or DEFAULT_HOME)
    if os.path.isfile(path):
        from ira_dsl.targets.recording import Recording

        return Recording.open(path)
    raise UsageError(f"there is no folder or file {os.fspath(address)!r}; a target is {_FORMS}")


def _split(address: str) -> tuple[str, str | None, str, int | None]:
    """Return scheme, user, host and port. Messages do not repeat an address, which may hold a password."""
    try:
        parts = urlsplit(address)
        port = parts.port
        if " " in address or not address.isprintable():
            raise ValueError
    except ValueError:
        raise UsageError(f"the target's host or port is malformed; a target is {_FORMS}") from None
    if parts.scheme not in ("ssh", "osworld"):
        raise UsageError(f"{parts.scheme}:// is no kind of target; a target is {_FORMS}")
    if parts.password is not None:
        raise UsageError("a password does not belong in the target's address; put it in IRA_SSH_PASSWORD")
    if not parts.hostname or port == 0 or parts.path.strip("/") or parts.query or parts.fragment:
        raise UsageError(f"the address must name a host and nothing after its port; a target is {_FORMS}")
    return parts.scheme, unquote(parts.username) if parts.username else None, host_of(parts), port


def host_of(parts: SplitResult) -> str:
    """Return `hostname` as it was spelled: the aliases in ~/.ssh/config depend on letter case."""
    return parts.netloc.rpartition("@")[2].lstrip("[")[: len(parts.hostname or "")]
