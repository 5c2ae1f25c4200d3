"""What changed between two states, file by file, in the user's terms."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.files.compare import database_beside, differences, outline, read_whole
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.settings.syntaxes import syntax_of
from ira_dsl.checkers.state import Content
from ira_dsl.engine.changes.applications import is_applications_own, is_noise, views_of
from ira_dsl.engine.changes.inventory import Entry, Inventory, take_inventory
from ira_dsl.engine.changes.states import States
from ira_dsl.engine.conditions import contained
from ira_dsl.engine.inspection import Inspection
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent, Unknown, UsageError

LISTED_DIFFERENCES = Limit("differences in one file", 20_000, "differences", "judge")
CHANGED_FILES = Limit("changed files in one comparison", 2_000, "files", "judge")

_SUMMARY_LENGTH = 200
_EMPTY_SETTINGS = {"json": b"{}", "xcu": b'<oor:items xmlns:oor="http://openoffice.org/2001/registry"/>'}


@dataclass
class Change:
    path: str
    kind: Literal["added", "removed", "changed", "moved", "copied"]
    differences: list[Difference] = field(default_factory=list)
    origin: str | None = None
    """Where the bytes of a moved or copied file were."""

    summary: str = ""
    """What an added file holds."""

    is_viewed: bool = False
    """Whether the differences are in what an application shows, such as its history, and name that."""

    is_document: bool = False
    """Whether the differences are those that `unchanged` finds in it, so that it can guard the rest."""


class Survey(NamedTuple):
    changes: list[Change]
    inventory: Inventory
    noise: list[str]
    """Paths that differ only by what applications write for themselves."""


def _differing(inventory: Inventory) -> list[str]:
    """A database stands for its journals, and a folder's files for the folder that came or went."""
    was, now = inventory.was, inventory.now
    holders = {posixpath.dirname(path) for path in (*was, *now)}
    paths = set()
    for path in was.keys() | now.keys():
        owner = database_beside(path)
        if was.get(path) != now.get(path) and (path not in holders or (path in was and path in now)):
            paths.add(owner if owner and owner in now and now[owner].kind == "file" else path)
    return sorted(paths)


def _list_change(label: str, was: Any, now: Any) -> str:
    if not isinstance(was, list) or not isinstance(now, list):
        return f"{label} was {show(was)}, is now {show(now)}"
    old, new = Counter(map(show, was)), Counter(map(show, now))
    moves = {"gained": list((new - old).elements()), "lost": list((old - new).elements())}
    told = [
        f"{verb} {', '.join(items[:3])}" + (f" and {len(items) - 3:,} more" if len(items) > 3 else "")
        for verb, items in moves.items()
        if items
    ]
    return f"{label}: {'; '.join(told) or 'in another order'}"


class _Surveyor:
    def __init__(self, states: States, inventory: Inventory) -> None:
        self._states, self._inventory = states, inventory
        self._told: set[str] = set()
        self._sources: dict[str | None, list[str]] = {}
        for path, entry in sorted(inventory.was.items(), key=lambda item: item[0] in inventory.now):
            if entry.sha256 and not is_applications_own(path):
                self._sources.setdefault(entry.sha256, []).append(path)

    def fetch(self, paths: Sequence[str]) -> None:
        """All files in one round trip."""
        new = self._states.after.state
        for state, entries in ((new.before, self._inventory.was), (new, self._inventory.now)):
            for path in paths:
                if path in entries and path in self._inventory.now and entries[path].kind == "file":
                    state.want_file(path)
        self._states.after.gather()

    def change(self, path: str) -> Change | None:
        """Raises `Unknown`, and `Pending` while evidence is missing."""
        was, now = self._inventory.was.get(path), self._inventory.now.get(path)
        if (views := views_of(path)) and all(each.kind == "file" for each in (was, now) if each):
            found = list(self._viewed(views))
            return Change(path, "changed", found, is_viewed=True) if found else None
        if now is None:
            return Change(path, "removed")
        if was is None:
            return self._added(path, now)
        change, subject = Change(path, "changed"), f"file({literal(path)})"
        if (was.kind, was.link) != (now.kind, now.link):
            test = self._states.pinned(f"[{subject}.kind, {subject}.link]")
            change.differences.append(
                Difference(f"it was {was.described}, is now {now.described}", None, test)
            )
        elif now.kind == "file":
            self._compare(change, read_whole(self._states.after.state.before, path))
            if all(each.selector is not None for each in change.differences):
                change.differences += [
                    each._replace(selector="") for each in self._viewed(views_of(path, "extra"))
                ]
        if was.kind == now.kind and was.mode != now.mode and not is_applications_own(path):
            message = f"its permissions were {was.mode:03o}, are now {now.mode:03o}"
            change.differences.append(Difference(message, "", f'{subject}.mode == "{now.mode:03o}"'))
        return change if change.differences else None

    def _compare(self, change: Change, old: Content) -> None:
        try:
            new = read_whole(self._states.after.state, change.path)
            found = list(islice(differences(old, new), LISTED_DIFFERENCES.most + 1))
        except Absent as broken:
            found = [Difference(str(broken))]
        LISTED_DIFFERENCES.enforce(len(found), change.path)
        change.differences, change.is_document = found, True

    def _added(self, path: str, entry: Entry) -> Change | None:
        if entry.kind != "file":
            return Change(path, "added", summary=entry.described)
        content = read_whole(self._states.after.state, path)
        sources = self._sources.get(entry.sha256, []) if content.data else []
        if sources and not is_applications_own(path):
            is_move = sources[0] not in self._inventory.now
            return Change(path, "moved" if is_move else "copied", origin=sources[0])
        syntax = syntax_of(content.path)
        if syntax and syntax != "dconf" and is_applications_own(path):
            change = Change(path, "added")
            self._compare(change, Content(content.path, _EMPTY_SETTINGS.get(syntax, b"")))
            return Change(path, "added", change.differences) if change.differences else None
        summary = " ".join(outline(content).split())
        if len(summary) > _SUMMARY_LENGTH:
            summary = summary[:_SUMMARY_LENGTH] + "…"
        return Change(path, "added", summary=summary)

    def _viewed(self, views: dict[str, str]) -> Iterator[Difference]:
        for label, expression in views.items():
            was, now = (self._value(expression, each) for each in (self._states.before, self._states.after))
            if literal(was) != literal(now) and expression not in self._told:
                self._told.add(expression)
                test = (
                    f"otherwise({expression}, None) == None"
                    if now is None
                    else f"{expression} == {literal(now)}"
                )
                yield Difference(_list_change(label, was, now), None, test)

    def _value(self, expression: str, inspection: Inspection) -> Any:
        try:
            return self._states.value(expression, inspection)
        except Absent:
            return None


def survey(states: States, paths: Sequence[str] = ()) -> Survey:
    """Raises `Unknown` if a state cannot be reached."""
    inventory = take_inventory(states, paths)
    differing = _differing(inventory)
    wanted = [path for path in differing if not is_noise(path)]
    if len(wanted) > CHANGED_FILES.most:
        raise UsageError(
            f"{CHANGED_FILES.exceeded('the difference')}; name the places to compare with --path"
        )
    surveyor, changes, unread = _Surveyor(states, inventory), [], set()
    surveyor.fetch(wanted)
    for path in wanted:
        try:
            if change := states.after.resolve(partial(contained, partial(surveyor.change, path))):
                changes.append(change)
        except (Absent, Unknown) as outcome:
            unread.add(path)
            inventory.unread.append(f"{path} differs, and could not be compared: {outcome}")
    told = {change.path for change in changes} | unread
    moved = {change.origin for change in changes if change.kind == "moved"}
    changes = [change for change in changes if change.path not in moved]
    return Survey(changes, inventory, [path for path in differing if path not in told])
