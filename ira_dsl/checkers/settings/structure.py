"""The form of nested data, without its values: `{name: text, rows: [120 x {id: number}]}`."""

from collections import defaultdict
from typing import Any

from ira_dsl.checkers.display import kind_of, printable

_LENGTH = 900
_DEEPEST = 6
_MOST_KEYS = 40
_FEW_KEYS = 8
_KEY_CHARACTERS = 60


def structure(data: Any) -> str:
    """Go as deep as there is room for, so that no top-level key is lost to the details of another."""
    shown = _form([data], 1, _MOST_KEYS)
    for depth in range(2, _DEEPEST + 1):
        forms = (_form([data], depth, most) for most in (_MOST_KEYS, _FEW_KEYS))
        if not (deeper := next((form for form in forms if len(form) <= _LENGTH), None)):
            break
        shown = deeper
    return shown


def _form(values: list[Any], depth: int, most: int, *, is_top: bool = True) -> str:
    """Describe all the values that stand in one place, such as a key of each item of a list."""
    forms = sorted({kind_of(value) for value in values if not isinstance(value, dict | list)})
    if maps := [value for value in values if isinstance(value, dict)]:
        forms.append(_map_form(maps, depth, most, _MOST_KEYS if is_top else most) if depth else "{…}")
    if lists := [value for value in values if isinstance(value, list)]:
        items = [item for each in lists for item in each]
        count = f"{len(items):,} x " if len(lists) == 1 else ""
        forms.append(f"[{count}{_form(items, depth, most, is_top=is_top)}]" if items else "[]")
    return " or ".join(forms)


def _map_form(maps: list[dict[Any, Any]], depth: int, most: int, listed: int) -> str:
    by_key: dict[Any, list[Any]] = defaultdict(list)
    for each in maps:
        for key, value in each.items():
            by_key[key].append(value)
    parts = [
        f"{printable(str(key)[:_KEY_CHARACTERS])}: {_form(values, depth - 1, most, is_top=False)}"
        for key, values in list(by_key.items())[:listed]
    ]
    if len(by_key) > listed:
        parts.append(f"… {len(by_key) - listed:,} more")
    return "{" + ", ".join(parts) + "}"
