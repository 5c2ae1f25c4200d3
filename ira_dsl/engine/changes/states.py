"""Two states of a machine, on which expressions are tried."""

from typing import Any

from ira_dsl.checkers.display import literal
from ira_dsl.compiler.modules import Libraries, Module
from ira_dsl.engine.conditions import contained, value_in
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.engine.inspection import Baseline, Inspection
from ira_dsl.engine.plain import plain
from ira_dsl.grammar.syntax import Source
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent, Unknown, UsageError
from ira_dsl.targets.base import Target

PINNED_LENGTH = Limit("a value in a drafted rule", 100_000, "characters", "judge")


class States:
    """`before` judges the initial state as if nothing had been done. Each file is read once."""

    def __init__(self, before: Target, after: Target) -> None:
        self.targets = before, after
        initial = Baseline(before)
        self.before, self.after = Inspection(initial, initial), Inspection(after, initial)
        self._module = Module(Source("", ""), Libraries())

    def value(self, expression: str, inspection: Inspection) -> Any:
        """Raises `UsageError`, `Absent` or `Unknown`."""
        found = value_in(inspection, compile_expression(expression, self._module))
        return inspection.resolve(lambda: contained(lambda: plain(found)))

    def recorded(self, expression: str) -> Any:
        """Return the value afterwards, or None if there is none."""
        try:
            return self.value(expression, self.after)
        except (UsageError, Absent, Unknown):
            return None

    def holds_after(self, condition: str) -> bool:
        return len(condition) <= PINNED_LENGTH.most and self.recorded(condition) is True

    def fails_before(self, condition: str) -> bool:
        try:
            return self.value(condition, self.before) is False
        except Absent:
            return True
        except (UsageError, Unknown):
            return False

    def pinned(self, expression: str) -> str:
        """The condition that the expression has the value that it has afterwards."""
        return f"{expression} == {literal(self.recorded(expression))}"
