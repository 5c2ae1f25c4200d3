"""Shell patterns: `*`, `?`, `[...]`, `{a,b}` and `**`."""

import errno
import os
import posixpath
import re
from fnmatch import fnmatchcase
from typing import Callable, Dict, Iterable, Iterator, List, Set

from .budget import Budget
from .paths import Root, is_missing, obstacle

_ALTERNATIVES = re.compile(r"(?<!\[)\{([^{}]*,[^{}]*)\}")
_WILDCARD = re.compile(r"[*?[]")
# What a shell reads inside brackets, in the spelling of `fnmatch`.
_BRACKET_SPELLINGS = {
    "[^": "[!",
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:blank:]": " \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t-\r",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}


class Search:
    """One search for a pattern. A folder that cannot be read ends it: the answer is never just shorter."""

    def __init__(self, root: Root, pattern: str, budgets: Dict[str, Budget]) -> None:
        self._root, self._pattern, self._budgets = root, pattern, budgets
        self._names_seen = 0

    def paths(self) -> List[str]:
        found: Set[str] = set()
        for pattern in self._without_braces():
            matches = self._matches([part for part in pattern.split("/") if part])
            found.update(path for path in matches if not pattern.endswith("/") or self._exists(path + "/"))
            self._budgets["paths"].allow(len(found), self._pattern)
        return sorted(found)

    def _without_braces(self) -> Iterator[str]:
        ahead, spellings = [self._pattern], 1
        while ahead:
            pattern = ahead.pop()
            braces = _ALTERNATIVES.search(pattern)
            if braces is None:
                yield pattern
                continue
            options = braces.group(1).split(",")
            spellings += len(options) - 1
            self._budgets["paths"].allow(spellings, self._pattern)
            ahead += [pattern[: braces.start()] + option + pattern[braces.end() :] for option in options]

    def _matches(self, parts: List[str]) -> Set[str]:
        if parts[-1:] == ["**"]:
            parts = [*parts, "*"]  # everything inside the folder, without the folder
        paths = {"/"}
        for part in parts:
            paths = {match for path in paths for match in self._step(path, part)}
        return paths

    def _step(self, folder: str, part: str) -> Iterable[str]:
        if part == "**":
            return self._folders_from(folder)
        if not _WILDCARD.search(part):
            path = posixpath.join(folder, part)
            return [path] if self._exists(path) else []
        for spelling, plain in _BRACKET_SPELLINGS.items():
            part = part.replace(spelling, plain)
        return self._listed(folder, lambda entry: name_matches(entry.name, part))

    def _folders_from(self, top: str) -> Iterator[str]:
        """As in bash, `**` enters neither hidden folders nor links."""
        level, depth = [top], 0
        while level:
            self._budgets["depth"].allow(depth, top)
            yield from level
            level = [path for folder in level for path in self._listed(folder, _is_visible_folder)]
            depth += 1

    def _listed(self, folder: str, wanted: Callable[["os.DirEntry[str]"], bool]) -> List[str]:
        paths = []
        try:
            with os.scandir(self._root.followed(folder)) as entries:
                for entry in entries:
                    self._count_name()
                    if wanted(entry):
                        paths.append(posixpath.join(folder, entry.name))
        except OSError as error:
            _unless_missing(folder, error)
        return paths

    def _exists(self, path: str) -> bool:
        self._count_name()
        try:
            os.lstat(self._root.unfollowed(path))
        except OSError as error:
            _unless_missing(path, error)
            return False
        return True

    def _count_name(self) -> None:
        self._names_seen += 1
        self._budgets["searched"].allow(self._names_seen, self._pattern)


def _unless_missing(path: str, error: OSError) -> None:
    # A path too long to open can still hold files.
    if not is_missing(error) or error.errno == errno.ENAMETOOLONG:
        raise obstacle(path, error)


def name_matches(name: str, part: str) -> bool:
    return (part.startswith(".") or not name.startswith(".")) and fnmatchcase(name, part)


def _is_visible_folder(entry: "os.DirEntry[str]") -> bool:
    return not entry.name.startswith(".") and entry.is_dir(follow_symlinks=False)
