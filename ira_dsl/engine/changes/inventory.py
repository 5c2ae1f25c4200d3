"""The files of both states, by their paths with `~`."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ira_dsl.checkers.files.folders import described_entry
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import TargetPath
from ira_dsl.engine.changes.states import States
from ira_dsl.evidence import Request
from ira_dsl.outcomes import Absent, Pending, Unknown
from ira_dsl.targets.recording import Recording


class Entry(NamedTuple):
    kind: str
    mode: int
    link: str | None
    sha256: str | None

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> "Entry":
        return cls(facts["kind"], facts["mode"] & 0o7777, facts["link"], facts.get("sha256"))

    @property
    def described(self) -> str:
        return described_entry(self.kind, self.link)


Entries = dict[str, Entry]


class Inventory(NamedTuple):
    was: Entries
    now: Entries
    unread: list[str]
    """Why places were not compared."""


def _portable(path: str, home: str) -> str:
    return TargetPath(path, home).portable


def _recorded(recording: Recording, *kinds: str) -> list[str]:
    requests = recording.state.observations
    return [_portable(each.args[0], recording.home()) for each in requests if each.kind in kinds]


def _default_places(states: States) -> list[str]:
    """What was recorded; or else all of two folders, and the home of a running machine."""
    recordings = [each for each in states.targets if isinstance(each, Recording)]
    if not recordings:
        is_whole = states.before.state.home == states.after.state.home
        return ["/" if is_whole and not any(each.live for each in states.targets) else "~"]
    places = [path for each in recordings for path in _recorded(each, "tree", "read", "hash")]
    for pattern in (pattern for each in recordings for pattern in _recorded(each, "glob")):
        for inspection in (states.before, states.after):
            with suppress(Absent, Unknown):
                state, request = inspection.state, inspection.state.request("glob", pattern)
                found = inspection.resolve(lambda: state.observe(request).facts["paths"])  # noqa: B023
                places += [_portable(path, state.home) for path in found]
    return places


def _outermost(places: Sequence[str]) -> list[str]:
    def parents(path: str) -> Iterator[str]:
        while (parent := posixpath.dirname(path)) != path:
            yield (path := parent)

    known = set(places)
    if "/" in known:
        return ["/"]
    return [path for path in sorted(known) if known.isdisjoint(parents(path))]


def _entries(state: State, place: str) -> Entries:
    try:
        facts = state.facts("stat", place)
    except Absent:
        return {}
    if facts["kind"] != "folder":
        return {place: Entry.of(state.facts("hash", place) if facts["kind"] == "file" else facts)}
    top, inside = state.absolute(place), state.facts("tree", place)["entries"]
    below = {
        _portable(posixpath.join(top, name), state.home): Entry.of(each) for name, each in inside.items()
    }
    return {place: Entry.of(facts)} | below


def take_inventory(states: States, paths: Sequence[str]) -> Inventory:
    """Raises `Unknown` if a state cannot be reached."""
    new = states.after.state
    places = _outermost(
        [_portable(new.absolute(path), new.home) for path in paths] or _default_places(states)
    )

    def read() -> Inventory:
        for state in (new.before, new):
            state.want(
                *(Request(kind, (state.absolute(it),)) for it in places for kind in ("stat", "hash", "tree"))
            )
        if new.wanted or new.before.wanted:
            raise Pending
        inventory = Inventory({}, {}, [])
        for place in places:
            try:
                was, now = _entries(new.before, place), _entries(new, place)
            except (Absent, Unknown) as outcome:
                inventory.unread.append(f"{place} was not compared: {outcome}")
                continue
            if paths and not was and not now:
                inventory.unread.append(f"{place} was not compared: it is in neither state")
            inventory.was.update(was)
            inventory.now.update(now)
        return inventory

    for target in states.targets:
        target.home()
    inventory = states.after.resolve(read)
    states.after.raise_if_cut_off()
    return inventory
