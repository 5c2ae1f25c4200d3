"""Deciding whether a server is the one that was meant."""

import base64
import hmac
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import paramiko

from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.ssh.config import Hop

_SYSTEM_KNOWN_HOSTS = Path("/etc/ssh/ssh_known_hosts")
_FINGERPRINT = re.compile(r"SHA256:[A-Za-z0-9+/]{43}=?")
_deciding = threading.Lock()


class KnownKey(NamedTuple):
    type: str
    base64: str
    revoked: bool
    place: str


@dataclass(frozen=True)
class HostKeyPolicy:
    known_hosts: Path | None = None
    """Read in place of the usual files; for a jump host, besides them."""
    pinned: str | None = None
    """The fingerprint of the target's key, which says nothing about jump hosts."""
    accept_new: bool = False

    def __post_init__(self) -> None:
        if self.pinned is not None and not _FINGERPRINT.fullmatch(self.pinned):
            raise UsageError("--host-key takes a fingerprint as `ssh-keygen -l` prints it: SHA256:...")

    def preferred(self, hop: Hop, algorithms: Sequence[str]) -> list[str]:
        """Put first the kinds of key that we know for this host, so that it does not show another."""
        known = set() if self.pinned and not hop.is_jump else {key.type for key in self._known_keys(hop)}
        return sorted(algorithms, key=lambda name: re.sub(r"rsa-sha2-\d+", "ssh-rsa", name) not in known)

    def verify(self, hop: Hop, key: paramiko.PKey) -> None:
        """Raise `Unknown` unless the key is trusted."""
        if self.pinned is None or hop.is_jump:
            with _deciding:
                self._verify_against_files(hop, key)
        elif key.fingerprint != self.pinned.rstrip("="):
            raise Unknown(
                f"the host key of {hop} is {key.fingerprint} ({key.get_name()}), "
                f"not {self.pinned}, which --host-key pins"
            )

    def _verify_against_files(self, hop: Hop, key: paramiko.PKey) -> None:
        known = self._known_keys(hop)
        same = [entry for entry in known if entry.base64 == key.get_base64()]
        others = [entry for entry in known if not entry.revoked]
        if revoked := [entry for entry in same if entry.revoked]:
            raise Unknown(f"the host key of {hop} is revoked in {revoked[0].place}")
        if same:
            return
        if others:
            raise Unknown(
                f"the host key of {hop} has changed: it is {key.fingerprint}, not the one in "
                f"{others[0].place}. If the machine was rebuilt, remove that line, or pin the new key with "
                f"--host-key {key.fingerprint}"
            )
        if not self.accept_new:
            raise Unknown(
                f"the host key of {hop} is unknown: it is not in {self._files(hop)[0]}. Pin it with "
                f"--host-key {key.fingerprint}, or trust it from now on with --accept-new-host-key"
            )
        _remember(self._files(hop)[0], f"{hop.known_as} {key.get_name()} {key.get_base64()}")

    def _files(self, hop: Hop) -> list[Path]:
        usual = [*hop.known_hosts, _SYSTEM_KNOWN_HOSTS]
        if self.known_hosts is None:
            return usual
        return [self.known_hosts, *usual] if hop.is_jump else [self.known_hosts]

    def _known_keys(self, hop: Hop) -> list[KnownKey]:
        return [key for file in self._files(hop) for key in _keys_in(file, hop.known_as)]


def _keys_in(file: Path, host: str) -> Iterator[KnownKey]:
    """paramiko's reader knows neither wildcards nor `@revoked`, and takes quadratic time."""
    for number, line in enumerate(_text_of(file).splitlines(), start=1):
        fields = line.split()
        marker = fields.pop(0) if fields and fields[0].startswith(("@", "#")) else None
        if marker in (None, "@revoked") and len(fields) >= 3 and _names(fields[0], host):
            yield KnownKey(fields[1], fields[2], marker is not None, f"{file}:{number}")


def _names(patterns: str, host: str) -> bool:
    if patterns.startswith("|1|"):
        try:
            salt, digest = map(base64.b64decode, patterns.split("|")[2:])
        except ValueError:
            return False
        return hmac.digest(salt, host.encode(), "sha1") == digest
    matching = [pattern for pattern in patterns.lower().split(",") if _matches(pattern.lstrip("!"), host)]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _matches(pattern: str, host: str) -> bool:
    """Brackets are plain characters here, as in `[vm]:2222`."""
    has_wildcard = "*" in pattern or "?" in pattern
    return fnmatchcase(host, pattern.replace("[", "[[]")) if has_wildcard else pattern == host


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise Unknown(f"cannot read the known host keys in {file}: {error.strerror}") from None


def _remember(file: Path, line: str) -> None:
    separator = "" if _text_of(file)[-1:] in ("", "\n") else "\n"
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file.open("a", encoding="utf-8") as known_hosts:
            known_hosts.write(f"{separator}{line}\n")
    except OSError as error:
        raise Unknown(f"cannot record the new host key in {file}: {error.strerror}") from None
