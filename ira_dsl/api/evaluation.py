"""Trying expressions on a target."""

from typing import Any, NamedTuple

from ira_dsl.api.rules import RulesLike, Unsaved, loaded
from ira_dsl.api.targets import TargetLike, given_or_recorded, opened, opened_if_given
from ira_dsl.compiler.modules import Module
from ira_dsl.engine.conditions import contained, value_in, why_false
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.plain import plain, simple_fields


class Evaluation(NamedTuple):
    value: Any
    """Plain data, in which a record such as a cell stands as its name."""

    type: str
    fields: dict[str, Any]
    """Of a record: its simple fields."""

    reason: str
    """Of False: what was found and what was expected."""

    def __bool__(self) -> bool:
        return bool(self.value)


def evaluate(
    expression: str,
    target: TargetLike = "local",
    before: TargetLike | None = None,
    *,
    rules: RulesLike | Module | None = None,
    answer: str | None = None,
    unsaved: Unsaved = "disk",
) -> Evaluation:
    """Read the target afresh. The expression may use the lets and rules of `rules`.

    Raises `RuleFileError` if it does not compile, and `Absent` or `Unknown` if it has no value.
    """
    module = rules if rules is None or isinstance(rules, Module) else loaded(rules).program.module
    term = compile_expression(expression, module)
    with opened(target) as final, opened_if_given(before) as initial:
        initial, answer = given_or_recorded(final, initial, answer)
        inspection = Inspection(final, initial, answer=answer, from_memory=unsaved == "memory")
        found = value_in(inspection, term)
        value, fields = inspection.resolve(lambda: contained(lambda: (plain(found), simple_fields(found))))
        return Evaluation(
            value, str(term.type), fields, why_false(term, inspection) if value is False else ""
        )
