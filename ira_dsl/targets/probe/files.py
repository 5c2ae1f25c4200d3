"""The five file requests, which `ira_dsl.evidence` describes. Every target answers them with this."""

import os
import posixpath
import stat
import time
from typing import Any, Callable, Dict, Iterable, Iterator, Sequence, Tuple, TypeVar

from .budget import Budget
from .paths import Root, link_at, obstacle, refusal_for
from .patterns import Search
from .reply import Refusal, Reply

Facts = Dict[str, Any]
Digested = TypeVar("Digested")

CHUNK = 1024 * 1024
PAUSES_BEFORE_READING = (0, 0.05, 0.25)


class Files:
    """The files as one round trip sees them. What it has read, it does not look at again."""

    def __init__(self, root: Root, limits: Dict[str, Sequence[Any]]) -> None:
        self._root = root
        self._budgets = {name: Budget(*limit) for name, limit in limits.items()}
        self._already_read: Dict[str, Tuple[Facts, bytes]] = {}

    def answer(self, kind: str, path: str) -> Reply:
        handler: Callable[[str], Reply] = getattr(self, kind)
        try:
            return handler(path)
        except OSError as error:
            raise refusal_for(path, error) from None
        except ValueError:
            raise Refusal("absent", f"{path!r} cannot be the name of a file") from None

    def stat(self, path: str) -> Reply:
        if path in self._already_read:
            return self._already_read[path][0], None
        return self._facts(path, os.stat(self._root.followed(path))), None

    def read(self, path: str) -> Reply:
        location = self._root.followed(path)
        status, data = _steadily(path, location, self._budgets["file"], b"".join)
        self._budgets["evidence"].spend(len(data), path)
        facts = self._facts(path, status)
        self._already_read[path] = facts, data
        return {**facts, "locked": _is_open_in_libreoffice(location)}, data

    def hash(self, path: str) -> Reply:
        if path in self._already_read:
            facts, data = self._already_read[path]
            return {**facts, "sha256": _sha256([data])}, None
        location = self._root.followed(path)
        self._budgets["hashed"].spend(_size(os.stat(location)), path)
        status, digest = _steadily(path, location, self._budgets["hashed"], _sha256)
        return {**self._facts(path, status), "sha256": digest}, None

    def glob(self, pattern: str) -> Reply:
        return {"paths": Search(self._root, pattern, self._budgets).paths()}, None

    def tree(self, path: str) -> Reply:
        top = self._root.followed(path)
        if not stat.S_ISDIR(os.stat(top).st_mode):
            raise Refusal("absent", f"{path} is not a folder")
        entries = self._entries(path, top)
        self._budgets["hashed"].spend(sum(entry["size"] for entry in entries.values()), path)
        for name, entry in entries.items():
            if entry["kind"] == "file":
                entry.update(self._hash_member(posixpath.join(path, name), posixpath.join(top, name)))
        return {"entries": dict(sorted(entries.items()))}, None

    def _entries(self, path: str, top: str) -> Dict[str, Facts]:
        entries: Dict[str, Facts] = {}
        folders = [""]
        while folders:
            folder = folders.pop()
            self._budgets["depth"].allow(folder.count("/"), path)
            try:
                with os.scandir(posixpath.join(top, folder)) as members:
                    for member in members:
                        name = folder + member.name
                        entries[name] = _entry(member)
                        self._budgets["paths"].allow(len(entries), path)
                        if entries[name]["kind"] == "folder":
                            folders.append(name + "/")
            except OSError as error:
                raise obstacle(posixpath.join(path, folder).rstrip("/"), error) from None
        return entries

    def _hash_member(self, path: str, location: str) -> Facts:
        try:
            status, digest = _steadily(path, location, self._budgets["hashed"], _sha256)
        except OSError as error:
            raise obstacle(path, error) from None
        return {"size": status.st_size, "sha256": digest}

    def _facts(self, path: str, status: os.stat_result) -> Facts:
        link = link_at(self._root.unfollowed(path))
        return {**_shape(status), "modified": status.st_mtime, "link": link}


def _shape(status: os.stat_result) -> Facts:
    kinds = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}
    kind = kinds.get(stat.S_IFMT(status.st_mode), "other")
    return {"kind": kind, "size": _size(status), "mode": stat.S_IMODE(status.st_mode)}


def _size(status: os.stat_result) -> int:
    """A folder's own size says more about the file system than about the folder."""
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _entry(member: "os.DirEntry[str]") -> Facts:
    link = os.readlink(member.path) if member.is_symlink() else None
    return {**_shape(member.stat(follow_symlinks=False)), "link": link, "sha256": None}


def _steadily(
    path: str, location: str, size: Budget, digest: Callable[[Iterable[bytes]], Digested]
) -> Tuple[os.stat_result, Digested]:
    """Digest a regular file's bytes, and start again if it was written to meanwhile."""
    for pause in PAUSES_BEFORE_READING:
        if pause:
            time.sleep(pause)
        _require_regular(path, os.stat(location))  # merely opening a device or a pipe has effects
        descriptor = os.open(location, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            before = os.fstat(descriptor)
            _require_regular(path, before)
            size.allow(before.st_size, path)
            digested = digest(_chunks(path, descriptor, size))
            if _version(os.fstat(descriptor)) == _version(before):
                return before, digested
        finally:
            os.close(descriptor)
    raise Refusal("target", f"{path} keeps changing while it is read")


def _chunks(path: str, descriptor: int, size: Budget) -> Iterator[bytes]:
    """The size that a file states is no bound: it may grow, and those in /proc state none."""
    total = 0
    for chunk in iter(lambda: os.read(descriptor, CHUNK), b""):
        total += len(chunk)
        size.allow(total, path)
        yield chunk


def _version(status: os.stat_result) -> Tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _require_regular(path: str, status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        found = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe, socket or device"
        raise Refusal("absent", f"{path} is {found}, not a file")


def _sha256(chunks: Iterable[bytes]) -> str:
    import hashlib  # loads OpenSSL, which most trips do without

    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def _is_open_in_libreoffice(location: str) -> bool:
    """It keeps its lock beside the real file, not beside a link to it."""
    folder, name = posixpath.split(os.path.realpath(location) if os.path.islink(location) else location)
    return os.path.lexists(posixpath.join(folder, f".~lock.{name}#"))
