"""JMESPath, checked before it runs, bounded while it does, and telling null from absent."""

from collections.abc import Iterator
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions
from jmespath.visitor import TreeInterpreter

from ira_dsl.checkers.settings.model import MISSING, enforce_shape
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

QUERY_STEPS = Limit("steps of a JMESPath query", 3_000_000, "steps")

Node = dict[str, Any]


class NotAQuery(ValueError):
    """The text does not have JMESPath's syntax."""


def parse_query(text: str) -> Node:
    try:
        query: Any = jmespath.compile(text).parsed
    except JMESPathError as error:
        raise NotAQuery(str(error).splitlines()[0].rstrip(":")) from None
    except RecursionError:
        raise ValueError("the JMESPath query is nested too deeply") from None
    known: dict[str, Any] = vars(Functions)["FUNCTION_TABLE"]
    for name in _functions(query):
        if name not in known:
            raise ValueError(f"JMESPath has no function {name}; it has {', '.join(known)}")
    return dict(query)


def run_query(query: Node, data: Any, subject: str) -> Any:
    try:
        found = _Interpreter(subject).present(query, data)
    except (JMESPathError, TypeError, ValueError, OverflowError) as error:
        raise Absent(f"{subject} has no value: {str(error)[:200]}") from None
    enforce_shape(found, subject)
    return found


def _functions(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if node["type"] == "function_expression":
            yield node["value"]
        for child in node["children"]:
            yield from _functions(child)


class _Interpreter(TreeInterpreter):
    def __init__(self, subject: str) -> None:
        super().__init__()
        self._subject = subject
        self._steps = 0

    def visit(self, node: Any, *args: Any, **kwargs: Any) -> Any:
        found = super().visit(node, *args, **kwargs)
        # Flattening and joining can double their input in one step.
        grows = node["type"] in ("flatten", "function_expression") and isinstance(found, list | str)
        self._steps += 1 + (len(found) // 8 if grows else 0)
        QUERY_STEPS.enforce(self._steps, self._subject)
        return found

    def present(self, node: Node, value: Any) -> Any:
        """JMESPath gives null for what is not there. A null is a value only if the last step finds it."""
        if node["type"] in ("subexpression", "index_expression", "pipe"):
            *first, last = node["children"]
            for step in first:
                value = self.visit(step, value)
            return self.present(last, value)
        found = self.visit(node, value)
        if found is not None:
            return found
        if node["type"] == "field" and isinstance(value, dict) and node["value"] in value:
            return None
        if node["type"] == "index" and isinstance(value, list) and -len(value) <= node["value"] < len(value):
            return None
        return MISSING
