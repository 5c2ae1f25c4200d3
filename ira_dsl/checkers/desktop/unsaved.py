"""Documents whose changes are still in LibreOffice's memory."""

import posixpath
from collections.abc import Iterable

from ira_dsl.checkers.declare import Finding, builtin
from ira_dsl.checkers.display import printable
from ira_dsl.checkers.state import State
from ira_dsl.evidence import Request
from ira_dsl.outcomes import Unknown


def _modified(path: str) -> Request:
    return Request("modified", (path,))


def _name(path: str) -> str:
    return printable(posixpath.basename(path))


@builtin('saved("~/Budget.xlsx")', live=True)
def saved(state: State, path: str) -> Finding:
    """Is the document on disk, with no unsaved changes in LibreOffice?"""
    path = state.absolute(path)
    if state.live:
        state.want(_modified(path))
        state.facts("stat", path)
        modified = state.observe(_modified(path)).facts["modified"]
    elif state.facts("read", path).get("locked"):
        raise Unknown(
            f"{_name(path)} was open in LibreOffice, and only the running machine knows its changes"
        )
    else:
        modified = False
    return Finding(not modified, f"{_name(path)} has {'' if modified else 'no '}unsaved changes")


def unsaved_note(state: State, paths: Iterable[str]) -> str | None:
    """Explain a failed check that read `paths` from disk while their changes were still in memory."""
    if not state.live or state.unsaved_from_memory:
        return None
    reads = {path: state.observations.get(Request("read", (path,))) for path in paths}
    locked = [path for path, read in reads.items() if read is not None and read.facts.get("locked")]
    state.want(*map(_modified, locked))
    names = [_name(path) for path in locked if _known_to_be_modified(state, path)]
    if not names:
        return None
    verb = "has" if len(names) == 1 else "have"
    return f"{' and '.join(names)} {verb} unsaved changes in LibreOffice; `--unsaved memory` judges those"


def _known_to_be_modified(state: State, path: str) -> bool:
    try:
        return bool(state.observe(_modified(path)).facts["modified"])
    except Unknown:
        return False
