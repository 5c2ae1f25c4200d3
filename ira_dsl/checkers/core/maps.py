"""Maps whose keys are found by the language's equality."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from ira_dsl.checkers.core.sets import Searchable
from ira_dsl.checkers.display import described
from ira_dsl.checkers.effort import spend
from ira_dsl.checkers.values import equal, is_list
from ira_dsl.outcomes import Absent


class _Built(dict[Any, Any]):
    """A map that a rule made. Unlike those of a settings file, its keys may be of any type."""

    @cached_property
    def listed(self) -> tuple[Searchable, list[Any]]:
        return Searchable(list(self)), list(self.values())


def _key(value: Any) -> Hashable:
    spend()
    key = tuple(map(_key, value)) if is_list(value) else value
    if not isinstance(key, Hashable):
        raise Absent(f"{described(value)} cannot be a key")
    return key


def make_map(pairs: Any) -> dict[Any, Any]:
    spend(len(pairs))
    made = _Built((_key(key), value) for key, value in pairs)
    if len({type(key) is bool for key, _ in pairs if key in (0, 1)}) > 1:
        raise Absent("a map cannot have both truth values and 0 or 1 as keys")
    return made


def look_up(mapping: dict[Any, Any], key: Any) -> list[Any]:
    """Return the value in a list, which is empty if there is none."""
    hashed = _key(key)
    # Python would take `True` for `1`.
    if hashed not in (0, 1) and hashed in mapping:
        return [mapping[hashed]]
    if isinstance(mapping, _Built):
        keys, values = mapping.listed
        position = next(keys.positions(key), None)
        return [] if position is None else [values[position]]
    if type(key) is str and isinstance(next(iter(mapping), ""), str):
        return []
    return [value for other, value in mapping.items() if equal(other, key)][:1]
