"""Whether an answer to a file request has the shape that `ira_dsl.evidence` promises to checkers."""

from collections.abc import Callable, Mapping
from typing import Any

from ira_dsl.evidence import FILE_KINDS, Observation
from ira_dsl.limits import LISTED_PATHS

Shape = dict[str, Callable[[Any], bool]]


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_optional_text(value: object) -> bool:
    return value is None or isinstance(value, str)


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_time(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= 2**63


def _are_paths(paths: object) -> bool:
    return isinstance(paths, list) and len(paths) <= LISTED_PATHS.most and all(map(_is_text, paths))


def _are_entries(entries: object) -> bool:
    return (
        isinstance(entries, dict)
        and len(entries) <= LISTED_PATHS.most
        and all(isinstance(entry, dict) and _fits(entry, _ENTRY) for entry in entries.values())
    )


_KINDS = ("file", "folder", "other")
_COMMON: Shape = {"size": _is_count, "mode": _is_count, "link": _is_optional_text}
_STAT: Shape = {**_COMMON, "kind": lambda kind: kind in _KINDS, "modified": _is_time}
_ENTRY: Shape = {**_COMMON, "kind": lambda kind: kind in (*_KINDS, "link"), "sha256": _is_optional_text}
_SHAPES: dict[str, Shape] = {
    "stat": _STAT,
    "read": {**_STAT, "locked": lambda locked: isinstance(locked, bool)},
    "hash": {**_STAT, "sha256": _is_text},
    "glob": {"paths": _are_paths},
    "tree": {"entries": _are_entries},
}


def is_well_formed(kind: str, observation: Observation) -> bool:
    if kind not in FILE_KINDS:
        return True
    if observation.problem is not None:
        return (kind, observation.problem) != ("glob", "absent")
    return _fits(observation.facts, _SHAPES[kind]) and (observation.blob is not None) == (kind == "read")


def _fits(facts: Mapping[str, Any], shape: Shape) -> bool:
    return facts.keys() == shape.keys() and all(is_valid(facts[name]) for name, is_valid in shape.items())
