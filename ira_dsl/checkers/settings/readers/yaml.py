"""YAML, built from the parser's events: no tag constructs anything, and an alias copies nothing."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from ira_dsl.checkers.display import as_text
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.settings.model import SETTINGS_ENTRIES, Broken
from ira_dsl.checkers.settings.tree import Tree
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped
from ira_dsl.limits import NESTING

_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    ".inf": float("inf"),
    "-.inf": float("-inf"),
}
_INTEGER = re.compile(r"[+-]?(0|[1-9]\d{0,300}|0x[\da-fA-F]{1,300}|0o[0-7]{1,300})", re.ASCII)
_FLOAT = re.compile(r"[+-]?((\d+\.\d*|\.\d+)([eE][+-]?\d+)?|\d+[eE][+-]?\d+)", re.ASCII)
# Versions 1.1 and 1.2 give these different types, so they are read as what they are compared with.
_DISPUTED = re.compile(r"yes|no|on|off|0\d+|\d{4}-\d\d-\d\d([T ].+)?", re.ASCII | re.IGNORECASE)


def read_yaml(content: Content) -> Tree:
    """A file of several documents is a list of them."""
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        documents = _Builder(yaml.parse(text_of(content), Loader=loader), content.path).documents()
    except (yaml.YAMLError, UnicodeError) as error:
        if "maximum nesting depth" in str(error):  # libyaml reads ahead, and so meets its own limit first.
            raise NESTING.exceeded(content.path) from None
        raise Broken(" ".join(str(error).replace('in "<unicode string>", ', "at ").split())) from None
    return Tree(documents[0] if len(documents) == 1 else documents or {}, content.path)


class _Builder:
    def __init__(self, events: Iterator[Any], path: str) -> None:
        self._events = events
        self._path = path
        self._anchors: dict[str, Any] = {}
        self._merged = 0

    def documents(self) -> list[Any]:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        return [value for _ in starts if (value := self._value(next(self._events), 1)) is not None]

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _broken(event, f"*{event.anchor} refers to nothing before it")
            return self._anchors[event.anchor]
        if "python/" in (event.tag or ""):
            raise _broken(event, "a Python object is not a setting")
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._items(depth)]
        else:
            value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _items(self, depth: int) -> Iterator[Any]:
        NESTING.enforce(depth, self._path)
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for event in self._items(depth):
            key, value = self._value(event, depth + 1), self._value(next(self._events), depth + 1)
            if isinstance(key, list | dict):
                raise _broken(event, "a key is a list or a map")
            if key != "<<":
                own[event.value if isinstance(event, yaml.ScalarEvent) else as_text(key)] = value
                continue
            for source in reversed(value) if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise _broken(event, "only maps can be merged")
                self._merged += len(source) + 1
                SETTINGS_ENTRIES.enforce(self._merged, self._path)
                inherited.update(source)
        return inherited | own


def _scalar(event: Any) -> Any:
    text: str = event.value
    if not (event.implicit[0] or (event.tag or "").endswith((":int", ":float", ":bool", ":null"))):
        return text
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text):
        return float(text)
    return Untyped(text) if _DISPUTED.fullmatch(text) else text


def _broken(event: Any, problem: str) -> Broken:
    return Broken(f"line {event.start_mark.line + 1}: {problem}")
