"""Finding an application's settings, and comparing their values as the application would."""

from collections.abc import Sequence
from typing import Any

from ira_dsl.checkers.apps.addresses import Address, Location
from ira_dsl.checkers.declare import Finding, builtin
from ira_dsl.checkers.files.paths import file_exists
from ira_dsl.checkers.files.unchanged import unchanged
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import Respelled
from ira_dsl.outcomes import Absent, Unknown


class Caseless(Respelled):
    __slots__ = ()

    @staticmethod
    def gist(text: str) -> str:
        return text.casefold()

    def same_as(self, other: Any) -> bool:
        return isinstance(other, str) and self.casefold() == other.casefold()


@builtin('caseless("Ada") == "ADA"', internal=True)
def caseless(text: str) -> str:
    """The same text, but equal to it in any letter case."""
    return Caseless(text)


@builtin('comparable(["/tmp/", "https://example.com/"]) == ["/tmp", "https://example.com"]', internal=True)
def comparable(state: State, value: Any) -> Any:
    """The same value, but a URL or absolute path, alone or in a list, equals its other spellings."""
    if isinstance(value, list):
        return [comparable(state, item) for item in value]
    if isinstance(value, str) and value.startswith(("http://", "https://")):
        return Address(value)
    return Location(value, state.home) if isinstance(value, str) and value.startswith("/") else value


@builtin('existed("~/todo.txt") and not existed("~/Letters/bob.txt")', internal=True)
def existed(state: State, path: str) -> bool:
    """Is the initial state known to have had this path? Unlike `before`, it needs no initial state."""
    try:
        return file_exists(state.before, path).holds
    except Unknown:
        return False


@builtin('kept("~/settings.json", ["editor"]) and kept("~/Letters/bob.txt")', internal=True)
def kept(state: State, path: str, ignore: Sequence[str] = ()) -> Finding:
    """Like `unchanged`, but true of a file that did not exist at first, as it held nothing to lose."""
    state.want_file(path)
    state.before.want_file(path)
    if not file_exists(state.before, path).holds:
        return Finding(True, f"{path} did not exist at first")
    return unchanged(state, path, ignore)


@builtin('branches({"n": 1, "in": [{"n": 2}]}, "in")[1][0]["n"] == 1', internal=True)
def branches(tree: Any, children: str) -> list[list[Any]]:
    """For each node of a nested map, in order: the nodes from the root down to it."""
    found, ahead = [], [[tree]]
    while ahead:
        branch = ahead.pop()
        below = branch[-1].get(children, []) if isinstance(branch[-1], dict) else None
        if not isinstance(below, list):
            raise Absent(f"this is not a tree of maps with lists of {children}")
        found.append(branch)
        ahead += [[*branch, child] for child in reversed(below)]
    return found
