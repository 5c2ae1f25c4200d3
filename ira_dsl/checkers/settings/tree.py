"""Keys into nested settings: a top-level key as it is spelled, else JMESPath."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ira_dsl.checkers.display import show
from ira_dsl.checkers.settings.model import KEY_LENGTH, MISSING, Settings, enforce_shape
from ira_dsl.outcomes import Absent

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_NAMES = re.compile(rf"{_NAME.pattern}(\.{_NAME.pattern})*", re.ASCII)
# VS Code's block for a language. JMESPath would make a list of it, which is never absent.
_LANGUAGE_BLOCK = re.compile(r"\[[A-Za-z][\w+#-]*\]")
# What no one writes in a plain key, so that a key which has it and is not JMESPath is a mistake.
_QUERY_SYNTAX = re.compile(r'\[[?*\d\]-]|\[[^\]]*$|^[^\[]*\]|\([^)]*$|["`|]|\w\.\.\w|\w\.$')
_LITERAL_OR_NAME = re.compile(r"""(["'`])(?:\\.|(?!\1).)*+\1?|(?P<name>(?<![\w-])\d*+[^\W\d][\w-]*+)""")


class Tree(Settings):
    def __init__(self, data: Any, path: str) -> None:
        enforce_shape(data, path)
        super().__init__(data)
        self.path = path

    def get(self, key: str) -> Any:
        if isinstance(self.data, dict) and key in self.data:
            return self.data[key]
        if _NAMES.fullmatch(key):
            return _follow(self.data, key.split("."))
        try:
            query = _compile(key)
        except ValueError as error:
            raise Absent(str(error)) from None
        if query is None:
            return _follow_dotted(self.data, key)
        from ira_dsl.checkers.settings.queries import run_query

        return run_query(query, self.data, f"{key} in {self.path}")

    def entries(self) -> Iterator[tuple[str, Any]]:
        if not isinstance(self.data, dict):
            yield from self._entries_below("", self.data)
            return
        for name, value in self.data.items():
            if _has_parts(value):
                yield from self._entries_below(_step(name), value)
            else:
                yield name, value

    def _entries_below(self, key: str, value: Any) -> Iterator[tuple[str, Any]]:
        if not _has_parts(value):
            is_hidden = not key or (isinstance(self.data, dict) and key in self.data)
            yield f"@.{key}".rstrip(".") if is_hidden else key, value
            return
        KEY_LENGTH.enforce(len(key), self.path)
        if isinstance(value, dict):
            for name, item in value.items():
                yield from self._entries_below(f"{key}.{_step(name)}", item)
        else:
            for index, item in enumerate(value):
                yield from self._entries_below(f"{key}[{index}]", item)


def _has_parts(value: Any) -> bool:
    """A list of plain values is one setting."""
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value)
    return isinstance(value, dict) and bool(value)


def validate_key(key: str) -> None:
    if not _NAMES.fullmatch(key):
        _compile(key)


@lru_cache(maxsize=256)
def _compile(key: str) -> Any:
    """Return the query, or None for a plain key such as `qt-max-volume`. Raises `ValueError`."""
    if _LANGUAGE_BLOCK.match(key):
        return None
    from ira_dsl.checkers.settings.queries import NotAQuery, parse_query

    try:
        return parse_query(key)
    except NotAQuery:
        if not _QUERY_SYNTAX.search(key):
            return None
    try:
        return parse_query(
            _LITERAL_OR_NAME.sub(lambda each: _step(each[0]) if each["name"] else each[0], key)
        )
    except NotAQuery as error:
        repair = "put a name with unusual characters in double quotes, and an index in brackets"
        raise ValueError(f"{show(key)} is not JMESPath ({error}); {repair}") from None


def _step(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else json.dumps(name, ensure_ascii=False)


def _follow(value: Any, names: list[str]) -> Any:
    for name in names:
        value = value.get(name, MISSING) if isinstance(value, dict) else MISSING
    return value


def _follow_dotted(value: Any, key: str) -> Any:
    """Follow what JMESPath would spell otherwise: `a-b.width`, `[python].editor.tabSize`, `ports.0`."""
    while isinstance(value, dict | list):
        parts = value if isinstance(value, dict) else {str(at): item for at, item in enumerate(value)}
        if key in parts:
            return parts[key]
        dots = [index for index, char in enumerate(key) if char == "."]
        dot = next((index for index in reversed(dots) if key[:index] in parts), None)
        if dot is None:
            break
        value, key = parts[key[:dot]], key[dot + 1 :]
    return MISSING
