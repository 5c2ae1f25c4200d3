"""How a path on the target is found, and what a failure to find it means."""

import errno
import os
import posixpath
import stat
from typing import List, Optional

from .reply import Refusal

MOST_LINKS = 40  # as in Linux

_NOTHING_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)
# No agent's doing: the machine is out of resources, or its disk is failing.
_OUTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EIO)


class Root:
    """The machine's own `/`, where the kernel follows the links."""

    def followed(self, path: str) -> str:
        """Return the name under which what `path` leads to can be opened."""
        return path

    def unfollowed(self, path: str) -> str:
        """Like `followed`, but a link at the end of `path` stays itself."""
        folder, name = posixpath.split(path)
        if name in ("", ".", ".."):
            return self.followed(path)
        return posixpath.join(self.followed(folder), name)


class FolderRoot(Root):
    """A folder that stands for `/`. As under chroot, neither links nor `..` lead out of it."""

    def __init__(self, folder: str) -> None:
        self._folder = os.path.realpath(folder)

    def followed(self, path: str) -> str:
        inside: List[str] = []
        ahead = path.split("/")[::-1]
        links = 0
        while ahead:
            name = ahead.pop()
            if name in ("", ".", ".."):
                os.stat(posixpath.join(self._folder, *inside, "."))  # only a folder can be passed through
                if name == "..":
                    del inside[-1:]
                continue
            location = posixpath.join(self._folder, *inside, name)
            if not stat.S_ISLNK(os.lstat(location).st_mode):
                inside.append(name)
                continue
            links += 1
            if links > MOST_LINKS:
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
            destination = os.readlink(location)
            if destination.startswith("/"):
                inside.clear()
            ahead += destination.split("/")[::-1]
        return posixpath.join(self._folder, *inside)


def link_at(location: str) -> Optional[str]:
    return os.readlink(location) if os.path.islink(location) else None


def is_missing(error: OSError) -> bool:
    return error.errno in _NOTHING_THERE


def obstacle(path: str, error: OSError) -> Refusal:
    """Something may well be at `path`, and we cannot look."""
    cause = "judge" if error.errno in _OUTAGES else "target"
    return Refusal(cause, f"cannot read {path}: {(error.strerror or str(error)).lower()}")


def refusal_for(path: str, error: OSError) -> Refusal:
    if error.errno == errno.ELOOP:
        return Refusal("absent", f"{path} is a loop of links")
    return Refusal("absent", f"{path} does not exist") if is_missing(error) else obstacle(path, error)
