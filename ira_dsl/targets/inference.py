"""Answers file requests that a recording does not hold, where what it does hold leaves no doubt."""

import posixpath
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from ira_dsl.evidence import FILE_KINDS, Observation, Request
from ira_dsl.targets.archive import digest
from ira_dsl.targets.bounds import probe_limits
from ira_dsl.targets.probe.budget import Budget
from ira_dsl.targets.probe.paths import Root
from ira_dsl.targets.probe.patterns import Search, name_matches
from ira_dsl.targets.probe.reply import Refusal


class _NotRecorded(Exception):
    pass


class Inference:
    def __init__(self, known: Mapping[Request, Observation]) -> None:
        self._known = known
        self._listings: dict[str, set[str]] = {}
        self._partial_listings: dict[str, list[tuple[str, set[str]]]] = {}
        for (kind, args), seen in known.items():
            if kind == "tree" and seen.problem is None:
                self._add_tree(args[0], seen.facts["entries"])
            elif kind == "glob" and seen.problem is None:
                folder, pattern = posixpath.split(args[0])
                if not set(folder) & set("*?[{") and not set(pattern) & set("[{"):
                    names = set(map(posixpath.basename, seen.facts["paths"]))
                    if pattern != "**":
                        self._partial_listings.setdefault(folder, []).append((pattern, names))
        for folder, listings in self._partial_listings.items():
            if {"*", ".*"} <= (by_pattern := dict(listings)).keys():
                self._listings[folder] = by_pattern["*"] | by_pattern[".*"]

    def _add_tree(self, top: str, entries: Mapping[str, Any]) -> None:
        folders = [top, *(f"{top}/{name}" for name, entry in entries.items() if entry["kind"] == "folder")]
        self._listings |= {folder: set() for folder in folders}
        for name in entries:
            folder, base = posixpath.split(posixpath.join(top, name))
            self._listings.setdefault(folder, set()).add(base)

    def answer(self, request: Request) -> Observation | None:
        if request in self._known or request.kind not in FILE_KINDS:
            return self._known.get(request)
        (path,) = request.args
        try:
            if request.kind == "glob":
                return Observation({"paths": _RecordedSearch(self, path).paths()})
            return self._about(request.kind, path)
        except (_NotRecorded, Refusal):
            return None

    def _about(self, kind: str, path: str) -> Observation:
        if self.is_missing(path):
            return Observation(problem="absent", message=f"{path} does not exist")
        facts = self.stat(path)
        if kind == "stat":
            return Observation(facts)
        if facts["kind"] != (wanted := "folder" if kind == "tree" else "file"):
            return Observation(problem="absent", message=f"{path} is not a {wanted}")
        read = self._known.get(Request("read", (path,)))
        if kind == "hash" and read and read.blob is not None:
            return Observation({**facts, "sha256": digest(read.blob)})
        if kind == "tree":
            return Observation({"entries": self._subtree(path)})
        raise _NotRecorded

    def _subtree(self, path: str) -> dict[str, Any]:
        """A folder's entries, from those of a folder around it."""
        top = path
        while top != (top := posixpath.dirname(top)):
            seen, inside = self._known.get(Request("tree", (top,))), path[len(top) :].lstrip("/")
            entries = seen.facts["entries"] if seen and seen.problem is None else {}
            if inside in entries and entries[inside]["kind"] == "folder":
                below = (name for name in entries if name.startswith(f"{inside}/"))
                return {name.removeprefix(f"{inside}/"): entries[name] for name in below}
        raise _NotRecorded

    def stat(self, path: str) -> Mapping[str, Any]:
        for kind in ("stat", "hash"):
            if (seen := self._known.get(Request(kind, (path,)))) and seen.problem is None:
                return seen.facts
        raise _NotRecorded

    def is_missing(self, path: str) -> bool:
        """Is it known that nothing is there?"""
        folder, name = posixpath.split(path)
        if seen := self._known.get(Request("stat", (path,))):
            return seen.problem == "absent"
        if name != ".." and folder in self._listings:
            return name not in self._listings[folder]
        searches = self._partial_listings.get(folder, ()) if name != ".." else ()
        unlisted = any(name_matches(name, pattern) and name not in names for pattern, names in searches)
        return unlisted or (bool(name) and self.is_missing(folder))

    def exists(self, path: str) -> bool:
        if self.is_missing(path):
            return False
        folder, name = posixpath.split(path)
        if name in self._listings.get(folder, ()) or any(
            f"{each}/".startswith(f"{path}/") for each in self._listings
        ):
            return True
        return bool(self.stat(path))

    def names(self, folder: str) -> set[str]:
        if folder in self._listings:
            return self._listings[folder]
        if self.is_missing(folder) or self.stat(folder)["kind"] != "folder":
            return set()
        raise _NotRecorded


class _Entry(NamedTuple):
    """What a search asks of an `os.DirEntry`."""

    name: str
    stat: Callable[[], Mapping[str, Any]]

    def is_dir(self, follow_symlinks: bool) -> bool:
        return self.stat()["kind"] == "folder" and self.stat()["link"] is None


class _RecordedSearch(Search):
    def __init__(self, inference: Inference, pattern: str) -> None:
        super().__init__(Root(), pattern, {name: Budget(*limit) for name, limit in probe_limits().items()})
        self._inference = inference

    def _listed(self, folder: str, wanted: Callable[[Any], bool]) -> list[str]:
        paths = {name: posixpath.join(folder, name) for name in self._inference.names(folder)}
        return [
            path for name, path in paths.items() if wanted(_Entry(name, partial(self._inference.stat, path)))
        ]

    def _exists(self, path: str) -> bool:
        return self._inference.exists(path)
