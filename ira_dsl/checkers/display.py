"""Values as text: briefly for messages, and exactly as literals of the language."""

from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any

from ira_dsl.checkers.effort import spend
from ira_dsl.checkers.values import POINTS_PER_CM, Declared, ErrorValue, Length, is_list, is_number

SHOWN_CHARACTERS = 120
SHOWN_ITEMS = 8

_KINDS: dict[type, str] = {
    bool: "bool",
    int: "number",
    float: "number",
    ErrorValue: "error",
    str: "text",
    datetime: "date",
    timedelta: "duration",
    dict: "map",
}


def kind_of(value: Any) -> str:
    """Name a value's type as the language does."""
    if value is None:
        return "none"
    named = _KINDS.get(type(value)) or next((_KINDS[cls] for cls in _KINDS if isinstance(value, cls)), None)
    return named or ("list" if is_list(value) else type(value).__name__.lower())


def as_text(value: Any) -> str:
    """What `str()` and f-strings give. There is one number type, so 3.0 is `3`."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if is_list(value) or isinstance(value, dict):
        return literal(value)
    return str(value)


def literal(value: Any) -> str:
    """Write a value as an expression that is equal to it."""
    spend(1 + (len(value) // 4 if isinstance(value, str) else 0))  # Escaping is slow, and lengthens.
    if isinstance(value, Declared):
        return as_text(value.meant)
    if isinstance(value, str):
        return '"' + printable(value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
    if isinstance(value, Length):
        return f"cm({as_text(round(value / POINTS_PER_CM, 2))})"
    if isinstance(value, datetime):
        parts = value.timetuple()[: 3 if value.time() == time() else 6]
        return f"date({', '.join(map(str, parts))})"
    if isinstance(value, timedelta):
        return f"timedelta(seconds={as_text(value.total_seconds())})"
    if is_list(value):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    return as_text(value)


def show(value: Any, depth: int = 3) -> str:
    """Describe a value in a message: on one line, cut short, and with no control characters."""
    if isinstance(value, Declared):
        return literal(value)
    if isinstance(value, str):
        cut = len(value) > SHOWN_CHARACTERS
        return literal(value[:SHOWN_CHARACTERS]) + (f"… ({len(value):,} characters)" if cut else "")
    if isinstance(value, Length):
        return f"{as_text(round(value / POINTS_PER_CM, 2))} cm ({as_text(round(value, 1))} pt)"
    if is_list(value) or isinstance(value, dict):
        items = [show(item, depth - 1) for item in islice(value, SHOWN_ITEMS if depth else 0)]
        if isinstance(value, dict):
            items = [
                f"{key}: {show(item, depth - 1)}" for key, item in zip(items, value.values(), strict=False)
            ]
        if len(value) > len(items):
            items.append(f"… {len(value):,} in all")
        return ("{%s}" if isinstance(value, dict) else "[%s]") % ", ".join(items)
    return as_text(value) if is_number(value) else printable(as_text(value))


def described(value: Any) -> str:
    return "nothing (None)" if value is None else f"the {kind_of(value)} {show(value)}"


def printable(text: str) -> str:
    """Escape what a terminal would act on, or could not encode."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
