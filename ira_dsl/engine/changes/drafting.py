"""Rules from a change. Each check was tried: it passes afterwards and fails at first. Guards pass on both."""

import glob
import posixpath
import re
import stat
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten
from typing import NamedTuple

from ira_dsl.checkers.declare import find_builtin
from ira_dsl.checkers.display import literal, printable
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.state import Content
from ira_dsl.compiler.modules import make_source
from ira_dsl.engine.changes.applications import is_applications_own
from ira_dsl.engine.changes.characters import in_whole_paragraphs
from ira_dsl.engine.changes.pins import pins_of_difference, pins_of_file
from ira_dsl.engine.changes.ranges import in_ranges
from ira_dsl.engine.changes.states import States
from ira_dsl.engine.changes.survey import Change, Survey
from ira_dsl.grammar.formatter import format_source
from ira_dsl.outcomes import UsageError

_HEADING = """\
# Drafted from one way of doing the task. Review it: drop what was incidental, and loosen what may vary.
# Check it with --before, since some rules compare with the initial state.
"""
_NAME_LENGTH = 96
_SMALL_FOLDER, _FOLDERS_BESIDE = 200, 8


class Draft(NamedTuple):
    text: str
    notes: list[str]
    """What the rules test loosely, or not at all."""


def _title(text: str) -> str:
    return literal(shorten(printable(text).replace('"', "'"), _NAME_LENGTH, placeholder=" ..."))


def _by_property(differences: Iterable[Difference]) -> Iterable[list[Difference]]:
    """One property that changed in many places is one check. So are all the lines of a text."""
    groups: dict[object, list[Difference]] = {}
    for each in differences:
        name, at, _ = (each.selector or "").partition(" at ")
        is_line = re.fullmatch(r"additions|lines? [\d-]+", name)
        groups.setdefault("lines" if is_line else name if at else each, []).append(each)
    return groups.values()


def _selectors(differences: Iterable[Difference]) -> list[str]:
    return list(dict.fromkeys(each.selector for each in differences if each.selector))


def _unchanged(path: str, ignore: Sequence[str]) -> str:
    return f"unchanged({literal(path)}" + (f", ignore={literal(ignore)})" if ignore else ")")


class _Drafter:
    def __init__(self, states: States, survey: Survey) -> None:
        self._states, self._survey = states, survey
        self._checks: list[str] = []
        self._guards: list[str] = []
        self._tested: set[str] = set()
        self.notes: list[str] = []
        for change in survey.changes:
            self._draft(change)
        self._guard_folders()

    def statements(self) -> list[str]:
        if not self._checks:
            problem = "no change was found from which a rule could be drafted"
            raise UsageError("; ".join([problem, *self._survey.inventory.unread, *self.notes]))
        return [*self._checks, *self._guards]

    def _check(self, name: str, candidates: Iterable[str]) -> bool:
        """Return whether the candidates tell the states apart, here or in an earlier check."""
        held = [
            each
            for each in dict.fromkeys(candidates)
            if each in self._tested or self._states.holds_after(each)
        ]
        fresh = [each for each in held if each not in self._tested]
        if any(map(self._states.fails_before, fresh)):
            self._tested.update(fresh)
            self._checks.append(f"check {_title(name)}: {' and '.join(fresh)}")
            return True
        return any(map(self._states.fails_before, held))

    def _guard(self, name: str, condition: str) -> None:
        if self._states.holds_after(condition) and not self._states.fails_before(condition):
            self._guards.append(f"guard {_title(name)}: {condition}")
        else:
            self.notes.append(f"no guard could be drafted to say that {name}")

    def _draft(self, change: Change) -> None:
        path = literal(change.path)
        if change.differences:
            self._draft_differences(change)
        elif change.kind == "removed":
            self._check(f"{change.path} is gone", [f"not file_exists({path})"])
        elif change.origin:
            origin = literal(change.origin)
            gone = [f"not file_exists({origin})" if change.kind == "moved" else f"unchanged({origin})"]
            self._check(
                f"{change.origin} was {change.kind} to {change.path}",
                [f"file({path}) == before(file({origin}))", *gone],
            )
        elif (content := self._content(change)) is None:
            self._check(
                f"{change.path} is {change.summary}",
                map(self._states.pinned, (f"file({path}).kind", f"file({path}).link")),
            )
        else:
            title = f"{change.path} is new, and holds what was recorded"
            if not self._check(title, pins_of_file(content, self._states)):
                self._check_bytes(change)
            if self._survey.inventory.now[change.path].mode & stat.S_IXUSR and content.data.startswith(b"#!"):
                self._check(f"{change.path} can be run", [self._states.pinned(f"file({path}).mode")])

    def _check_bytes(self, change: Change) -> None:
        pin = self._states.pinned(f"file({literal(change.path)}).sha256")
        if self._check(f"{posixpath.basename(change.path)} has the recorded bytes", [pin]):
            self.notes.append(f"{change.path} is tested by its bytes, so it must be written exactly so again")
        else:
            self.notes.append(f"no check could be drafted for {change.path}")

    def _content(self, change: Change) -> Content | None:
        state = self._states.after.state
        return state.contents.get(state.absolute(change.path))

    def _draft_differences(self, change: Change) -> None:
        name, content = posixpath.basename(change.path), self._content(change)
        differences = in_whole_paragraphs(list(in_ranges(change.differences, self._states)), self._states)
        for group in _by_property(differences):
            title = group[0].message if change.is_viewed else f"{name}: {group[0].message}"
            if len(group) > 1:
                title += f" (and {len(group) - 1} more)"
            if not self._check(title, (pin for each in group for pin in self._candidates(each, content))):
                self._check_loosely(
                    change, title, _selectors(each for each in differences if each not in group)
                )
        if change.is_document and all(each.selector is not None for each in differences):
            self._guard(f"nothing else in {name} changed", _unchanged(change.path, _selectors(differences)))

    def _candidates(self, difference: Difference, content: Content | None) -> Iterator[str]:
        if content and (difference.selector or not difference.condition):
            yield from pins_of_difference(difference, content, self._states)
        elif difference.condition:
            yield difference.condition

    def _check_loosely(self, change: Change, title: str, others: list[str]) -> None:
        has_places = all(each.selector is not None for each in change.differences)
        if has_places and self._check(f"LOOSE: {title}", [f"not {_unchanged(change.path, others)}"]):
            self.notes.append(f"tighten the check marked LOOSE, which passes on any change there: {title}")
        else:
            self._check_bytes(change)

    def _guard_folders(self) -> None:
        """Those in which the user worked, and small ones beside them. `~` itself changes as programs run."""
        was, now, _ = self._survey.inventory
        files = Counter(_users_folder(path) for path, entry in was.items() if entry.kind == "file")
        small = [
            folder for folder, count in sorted(files.items()) if folder[:1] == "~" and count <= _SMALL_FOLDER
        ]
        folders: dict[str, list[str]] = {folder: [] for folder in small[:_FOLDERS_BESIDE]}
        for change in self._survey.changes:
            for path in (change.path, change.origin if change.kind == "moved" else None):
                if path and (folder := _users_folder(path)):
                    name = glob.escape(path.removeprefix(f"{folder}/"))
                    folders.setdefault(folder, []).append(name if "/" in name else f"./{name}")
        for folder, names in folders.items():
            if folder in was and folder in now:
                subject = "nothing else" if names else "nothing"
                self._guard(f"{subject} in {folder} changed", _unchanged(folder, names))


def _users_folder(path: str) -> str:
    """The folder of `~` that holds the path, or outside `~` its own. Empty if applications keep it."""
    parts = path.split("/")
    if len(parts) < 3 or parts[1].startswith(".") or parts[1] == "snap" or is_applications_own(path):
        return ""
    return "/".join(parts[:2] if parts[0] == "~" else parts[:-1])


def _with_lets(statements: list[str], survey: Survey, states: States) -> list[str]:
    """Spell paths with `~`, and name those that are used more than once."""
    text, lets = "\n".join(statements), dict[str, str]()
    for change in survey.changes:
        written = literal(change.path)
        text = text.replace(f"({literal(states.after.state.absolute(change.path))}", f"({written}")
        if text.count(f"({written}") > 1:
            stem = re.sub(r"[^a-z0-9]+", "_", posixpath.basename(change.path).lower())[-40:].strip("_")
            # A name with an underscore and an ending is no keyword, library or variable of a drafted rule.
            name = stem if re.fullmatch(r"[a-z]\w*_\w+", stem) else f"file_{stem or 'path'}"
            name = f"{name}_{len(lets) + 1}" if name in lets or find_builtin(name) else name
            lets[name] = written
            text = text.replace(f"({written}", f"({name}")
    return [*(f"let {name} = {path}" for name, path in lets.items()), text]


def draft(states: States, survey: Survey, task: str | None = None) -> Draft:
    """Raises `UsageError` if nothing that rules can test has changed."""
    drafter = _Drafter(states, survey)
    statements = [
        *([f"task {literal(task)}"] if task else []),
        *_with_lets(drafter.statements(), survey, states),
    ]
    text = format_source(make_source("the draft", "\n".join([_HEADING, *statements])))
    return Draft(text, list(dict.fromkeys(drafter.notes)))
