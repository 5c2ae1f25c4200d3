"""The five file requests, which `ira_dsl.evidence` describes. Every target answers them with this."""

import os
import posixpath
import stat
from contextlib import contextmanager
from typing import Any, Callable, Dict, Iterable, Iterator, Sequence, Tuple

from .budget import Budget
from .paths import Root, link_at, obstacle, refusal_for
from .patterns import Search
from .reading import read_steadily
from .reply import Refusal, Reply

Facts = Dict[str, Any]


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
            if kind == "glob":
                return {"paths": []}, None
            raise Refusal("absent", f"{path!r} cannot be the name of a file") from None

    def stat(self, path: str) -> Reply:
        if path in self._already_read:
            return self._already_read[path][0], None
        return self._facts(path, os.stat(self._root.followed(path))), None

    def read(self, path: str) -> Reply:
        location = self._root.followed(path)
        stated_size = _size(os.stat(location))
        self._budgets["file"].allow(stated_size, path)
        self._budgets["evidence"].spend(stated_size, path)
        status, data = read_steadily(path, location, self._budgets["file"], b"".join)
        self._budgets["evidence"].spend(max(len(data) - stated_size, 0), path)
        facts = self._facts(path, status)
        self._already_read[path] = facts, data
        return {**facts, "locked": is_open_in_libreoffice(location)}, data

    def hash(self, path: str) -> Reply:
        if path in self._already_read:
            facts, data = self._already_read[path]
            return {**facts, "sha256": _sha256([data])}, None
        location = self._root.followed(path)
        self._budgets["hashed"].spend(_size(os.stat(location)), path)
        status, digest = read_steadily(path, location, self._budgets["hashed"], _sha256)
        return {**self._facts(path, status), "sha256": digest}, None

    def glob(self, pattern: str) -> Reply:
        return {"paths": Search(self._root, pattern, self._budgets).paths()}, None

    def tree(self, path: str) -> Reply:
        top = self._root.followed(path)
        if not stat.S_ISDIR(os.stat(top).st_mode):
            raise Refusal("absent", f"{path} is not a folder")
        entries = self._entries(path, top)
        self._budgets["hashed"].spend(sum(entry["size"] for entry in entries.values()), path)
        hashed = {}
        for name, entry in sorted(entries.items()):
            with _unless_gone(posixpath.join(path, name)):
                if entry["kind"] == "file":
                    entry.update(self._contents(posixpath.join(path, name), posixpath.join(top, name)))
                hashed[name] = entry
        return {"entries": hashed}, None

    def _entries(self, path: str, top: str) -> Dict[str, Facts]:
        entries: Dict[str, Facts] = {}
        folders = [""]
        while folders:
            folder = folders.pop()
            self._budgets["depth"].allow(folder.count("/"), path)
            location = posixpath.join(top, folder)
            with _unless_gone(posixpath.join(path, folder)), os.scandir(location) as members:
                for member in members:
                    name = folder + member.name
                    with _unless_gone(posixpath.join(path, name)):
                        entries[name] = _entry(member)
                        if entries[name]["kind"] == "folder":
                            folders.append(name + "/")
                    self._budgets["paths"].allow(len(entries), path)
        return entries

    def _contents(self, path: str, location: str) -> Facts:
        status, digest = read_steadily(path, location, self._budgets["hashed"], _sha256)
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


@contextmanager
def _unless_gone(path: str) -> Iterator[None]:
    """What was deleted since its folder was listed is left out. Any other failure hides something."""
    try:
        yield
    except FileNotFoundError:
        pass
    except OSError as error:
        raise obstacle(path, error) from None


def _sha256(chunks: Iterable[bytes]) -> str:
    import hashlib  # loads OpenSSL, which most trips do without

    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def is_open_in_libreoffice(location: str) -> bool:
    """It keeps its lock beside the real file, not beside a link to it."""
    folder, name = posixpath.split(os.path.realpath(location) if os.path.islink(location) else location)
    return os.path.lexists(posixpath.join(folder, f".~lock.{name}#"))
