"""What changed between two states, and rules drafted from that."""

from collections.abc import Sequence
from typing import NamedTuple

from ira_dsl.api.rules import Rules, loads
from ira_dsl.api.targets import TargetLike, opened
from ira_dsl.engine.changes import drafting
from ira_dsl.engine.changes.states import States
from ira_dsl.engine.changes.survey import Change, survey


class Comparison(NamedTuple):
    changes: list[Change]
    noise: list[str]
    """Paths that differ only by what applications write for themselves."""

    unread: list[str]
    """What could not be compared, and why."""

    rules: Rules | None
    notes: list[str]
    """What the drafted rules test loosely, or not at all."""


def diff(
    before: TargetLike,
    after: TargetLike,
    *,
    paths: Sequence[str] = (),
    draft: bool = False,
    task: str | None = None,
) -> Comparison:
    """Compare `paths`; by default what a recording holds, all of two folders, or `~` of a running machine.

    With `draft`, also write rules that pass on `after` and fail on `before`.
    Raises `Unknown` if a state cannot be reached.
    """
    with opened(before) as initial, opened(after) as final:
        states = States(initial, final)
        found = survey(states, [paths] if isinstance(paths, str) else paths)
        text, notes = drafting.draft(states, found, task) if draft else ("", [])
    rules = loads(text, name="the draft", strict=True) if draft else None
    return Comparison(found.changes, found.noise, found.inventory.unread, rules, notes)
