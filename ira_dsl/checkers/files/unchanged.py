"""`unchanged`: does a file or folder still mean what it did in the initial state?"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ira_dsl.checkers.declare import Finding, builtin
from ira_dsl.checkers.files.compare import differences, parse_selectors, read_whole
from ira_dsl.checkers.files.folders import folder_differences
from ira_dsl.checkers.files.paths import File
from ira_dsl.checkers.formats import Difference, format_by_suffix
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent, Pending, Unknown

_NAMED_DIFFERENCES = 3


def _validate(constants: Mapping[str, Any]) -> None:
    path, ignore = constants.get("path"), constants.get("ignore")
    if path and ignore and (kind := format_by_suffix(posixpath.splitext(path)[1].lower())):
        parse_selectors(kind, ignore)


@builtin('unchanged("~/Letters", ignore=["bob*.txt"])', validate=_validate)
def unchanged(state: State, path: str, ignore: Sequence[str] = ()) -> Finding:
    """Does it mean what it did at first, whatever a re-save rewrote? In a folder, ignore file patterns."""
    found = [each.message for each in _first(changes(state.before, state, path, ignore, _remembered))]
    if not found:
        return Finding(True, f"{path} is unchanged")
    more = "; and more" if len(found) > _NAMED_DIFFERENCES else ""
    return Finding(False, f"{path} changed: {'; '.join(found[:_NAMED_DIFFERENCES])}{more}")


def _first(found: Iterable[Difference]) -> list[Difference]:
    first: list[Difference] = []
    try:
        for difference in islice(found, _NAMED_DIFFERENCES + 1):
            first.append(difference)
    except (Pending, Unknown):
        if not first:  # One difference settles it, whatever else cannot be seen.
            raise
    return first


@dataclass(frozen=True)
class _Comparison:
    old: Content
    ignore: tuple[str, ...]

    def __call__(self, new: Content) -> list[Difference]:
        return _first(differences(self.old, new, self.ignore))


def _remembered(old: Content, new: Content, ignore: Sequence[str]) -> list[Difference]:
    """A rule is evaluated again after each round trip, and once more to explain its failure."""
    return new.parse(_Comparison(old, tuple(ignore)))


def changes(
    old: State,
    new: State,
    path: str,
    ignore: Sequence[str] = (),
    compare: Callable[[Content, Content, Sequence[str]], Iterable[Difference]] = differences,
) -> Iterator[Difference]:
    """Yield the changes in meaning to a file or folder between two states."""
    for state in (old, new):
        state.want_file(path)
        state.want(state.request("stat", path), state.request("tree", path))
    try:
        was = File(old, path)
        kind = was.kind
    except Absent:
        raise Absent(f"{path} did not exist in the initial state") from None
    now = File(new, path)
    if now.kind != kind:
        raise Absent(f"{path} is no longer a {kind}")
    if kind == "folder":
        yield from folder_differences(old, new, path, ignore)
        return
    try:
        versions = read_whole(old, path), read_whole(new, path)
    except Unknown as unknown:
        # A file that is too large to fetch can still be shown to have the same bytes.
        if unknown.cause == "target" and was.size == now.size and _same_bytes(old, new, path):
            return
        raise
    yield from compare(*versions, ignore)


def _same_bytes(old: State, new: State, path: str) -> bool:
    new.want(new.request("hash", path))
    return File(old, path).sha256 == File(new, path).sha256
