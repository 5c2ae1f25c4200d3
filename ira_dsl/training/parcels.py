"""A job with all that it needs from this machine's disk, so that a machine without that disk can judge it."""

import io
import ipaddress
import os
import socket
import stat
import tarfile
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple
from urllib.parse import urlsplit

from ira_dsl.api.rules import Rules
from ira_dsl.api.targets import connect
from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.trace import StoredRules
from ira_dsl.limits import MB
from ira_dsl.targets.archive import Archive, read_archive
from ira_dsl.targets.base import Target
from ira_dsl.targets.recording import Recording
from ira_dsl.training.jobs import Job, JobResult, Settings, is_remote
from ira_dsl.training.worker import shared_worker

LARGEST_SHIPPED = 32 * MB

_KEY_FIELDS = ("identity", "known_hosts")


class StaysHere(Exception):
    """Elsewhere, this job would not get the same result."""


class PackedFolder(NamedTuple):
    name: str
    tar: bytes


Shipped = PackedFolder | Recording | None
"""None where the job itself says enough."""


@dataclass
class Parcel:
    job: Job
    settings: Settings
    rules: StoredRules
    final: Shipped
    initial: Shipped
    keys: dict[str, bytes]
    ledger: Ledger


def pack(job: Job, settings: Settings, rules: Rules, ledger: Ledger) -> Parcel:
    """Raises `StaysHere`."""
    program = rules.program
    if settings.model and not all(condition.term for condition in program.conditions):
        raise StaysHere  # The model's endpoint and key are this machine's.
    try:
        final = _shipped(job.target, settings)
        initial = None if job.before is None else _shipped(job.before, settings)
        keys = _keys(job) if any(str(each).startswith("ssh://") for each in (job.target, job.before)) else {}
    except OSError:
        raise StaysHere from None
    return Parcel(job, replace(settings, model=None), StoredRules.of(program), final, initial, keys, ledger)


def _keys(job: Job) -> dict[str, bytes]:
    if job.accept_new_host_key and job.known_hosts != os.devnull:
        raise StaysHere  # A key that another machine accepted would not be remembered.
    return {name: Path(path).read_bytes() for name in _KEY_FIELDS if (path := getattr(job, name))}


def _shipped(address: str, settings: Settings) -> Shipped:
    if address == "local" or (is_remote(address) and _is_this_machine(address)):
        raise StaysHere
    if is_remote(address):
        return None
    if settings.wait:
        raise StaysHere  # A copy would never change.
    if os.path.isdir(address):
        return PackedFolder(address, _tar_of(os.path.realpath(address)))
    if os.path.getsize(address) > LARGEST_SHIPPED:
        raise StaysHere
    return Recording.open(Path(address))


def _is_this_machine(address: str) -> bool:
    """A name that does not resolve may be an alias of this machine's ~/.ssh/config."""
    try:
        found = socket.getaddrinfo(urlsplit(address).hostname, None)
    except ValueError:
        return True
    hosts = [ipaddress.ip_address(each[4][0]) for each in found]
    return any(host.is_loopback or host.is_unspecified for host in hosts)


def _tar_of(folder: str) -> bytes:
    packed = io.BytesIO()

    def faithful(member: tarfile.TarInfo) -> tarfile.TarInfo:
        """A copy with another owner must be as readable as the original, and no more powerful."""
        needed = stat.S_IRUSR | (stat.S_IXUSR if member.isdir() else 0)
        is_odd = member.isdev() or (not member.isdir() and member.mode & (stat.S_ISUID | stat.S_ISGID))
        if is_odd or member.mode & needed != needed or packed.tell() + member.size > LARGEST_SHIPPED:
            raise StaysHere
        return member

    def refuse(error: OSError) -> None:
        raise error

    with tarfile.open(fileobj=packed, mode="w") as tar:
        tar.add(folder, "state", recursive=False, filter=faithful)
        for parent, folders, files in os.walk(folder, onerror=refuse):
            for path in (os.path.join(parent, name) for name in folders + files):
                if stat.S_ISSOCK(os.lstat(path).st_mode):  # tar would leave it out
                    raise StaysHere
                tar.add(path, f"state/{os.path.relpath(path, folder)}", recursive=False, filter=faithful)
    return packed.getvalue()


@lru_cache(maxsize=32)
def _nameless_file(content: bytes) -> IO[bytes]:
    """A key has no name on the node's disk, so nothing is left of it however the worker ends."""
    file = TemporaryFile()  # noqa: SIM115 - it closes when it leaves the cache
    file.write(content)
    file.flush()
    return file


def _unpacked(state: Shipped, job: Job, stack: ExitStack) -> Target | None:
    if not isinstance(state, PackedFolder):
        return state
    folder = stack.enter_context(TemporaryDirectory(prefix="ira-state-"))
    with tarfile.open(fileobj=io.BytesIO(state.tar)) as tar:
        # We made it, and entered no link. The usual filters would alter modes and refuse absolute links.
        tar.extraction_filter = lambda member, _: member
        tar.extractall(folder)
    target = connect(Path(folder, "state"), home=job.home)
    target.name = state.name
    return target


def judge_parcel(parcel: Parcel) -> tuple[JobResult, Archive | None]:
    """Return the result with its trace, of which nothing stays on this machine."""
    os.environ.pop("IRA_MODEL", None)
    worker, settings = shared_worker(), parcel.settings
    files = {name: f"/dev/fd/{_nameless_file(key).fileno()}" for name, key in parcel.keys.items()}
    job = replace(parcel.job, identity=files.get("identity"), known_hosts=files.get("known_hosts"))
    with ExitStack() as stack:
        final, initial = (_unpacked(state, job, stack) for state in (parcel.final, parcel.initial))
        if settings.traces is not False:
            settings = replace(settings, traces=stack.enter_context(TemporaryDirectory(prefix="ira-trace-")))
        rules = worker.rules.restore(parcel.rules)
        result = worker.judge(job, settings, final=final, initial=initial, rules=rules, spent=parcel.ledger)
        return result, read_archive(Path(result.trace)) if result.trace else None
