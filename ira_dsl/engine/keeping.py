"""Gathers whole files and folders for a snapshot, whatever rules will be asked of it."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress

from ira_dsl.checkers.files.compare import SQLITE_JOURNALS, SQLITE_MAGIC
from ira_dsl.checkers.state import State
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.foresight import initial_reads
from ira_dsl.engine.inspection import Inspection
from ira_dsl.evidence import Request
from ira_dsl.outcomes import NoValue


def _matches(state: State, pattern: str) -> list[str]:
    folder, last = posixpath.split(pattern := state.absolute(pattern))
    if last == "*":
        state.want(Request("glob", (f"{folder}/.*",)))  # With this, the folder's listing is complete.
    if pattern.endswith(("/**", "/**/*")):
        pattern = pattern.rpartition("/**")[0] or "/"
    state.want(Request("stat", (pattern,)))
    paths: list[str] = state.observe(Request("glob", (pattern,))).facts["paths"]
    return paths


def _want_folders_whole(state: State) -> None:
    """`unchanged` reads a folder's files only once they differ, and by then the first ones are gone."""
    for request, seen in list(state.observations.items()):
        if request.kind == "tree" and seen.problem is None:
            for name, entry in seen.facts["entries"].items():
                path = posixpath.join(request.args[0], name)
                state.want(Request("stat", (path,)))
                if entry["kind"] == "file":
                    state.want_file(path)
        elif request.kind == "read" and seen.blob and seen.blob.startswith(SQLITE_MAGIC):
            state.want(*(Request("read", (request.args[0] + suffix,)) for suffix in SQLITE_JOURNALS))


def _want_listings(state: State, pattern: str) -> None:
    """With the names in each folder of a search, a file that it finds later is known to be new."""
    parts = pattern.split("/")
    first = next((at for at, part in enumerate(parts[:-1]) if set(part) & set("*?[{")), len(parts) - 1)
    folders = ["/".join(parts[:first])]
    for end in range(first + 1, len(parts)):
        state.want(search := Request("glob", ("/".join(parts[:end]) + "/",)))
        folders += state.observations[search].facts.get("paths", ()) if search in state.observations else ()
    state.want(*(Request("glob", (f"{folder}/{names}",)) for folder in folders for names in ("*", ".*")))


def keep_for_before(terms: Sequence[Term], inspection: Inspection) -> None:
    """Fetch what `before` may read by a path that only the final state will give."""
    state = inspection.state
    open_ended = {pattern for pattern in initial_reads(terms) if "*" in pattern}
    searched = [request.args[0] for request in state.observations if request.kind == "glob" and open_ended]
    patterns = [
        state.absolute(each) for each in open_ended if each.startswith(("~/", "/")) and "\0" not in each
    ]
    while True:
        for pattern in (*searched, *patterns):
            _want_listings(state, pattern)
        for pattern in patterns:
            with suppress(NoValue):
                for path in state.facts("glob", pattern)["paths"]:
                    state.want_file(path)
        if not inspection.gather():
            return


def keep(patterns: Sequence[str], inspection: Inspection) -> list[str]:
    """Fetch what the patterns match, and the folders looked at, whole. Return those with no match."""
    state = inspection.state
    while True:
        unmatched = []
        for pattern in patterns:
            with suppress(NoValue):
                paths = _matches(state, pattern)
                if not paths:
                    unmatched.append(pattern)
                for path in paths:
                    state.want_file(path)
                    state.want(Request("tree", (path,)))
        _want_folders_whole(state)
        if not inspection.gather():
            return unmatched
