"""Evaluates a single expression: for `ira-dsl eval`, the agent's tool and the proposer's questions."""

from typing import Any

from ira_dsl.compiler.diagnostics import Diagnostic, RuleFileError
from ira_dsl.compiler.modules import Libraries, Module, make_source
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.conditions import value_in
from ira_dsl.engine.inspection import Inspection
from ira_dsl.grammar.syntax import Mistake, Source


def compile_expression(text: str, context: Module | None = None) -> Term:
    """The expression may use the lets, rules and libraries of `context`. Raises `RuleFileError`."""
    source = make_source("<expression>", text)
    module = context or Module(Source("", ""), Libraries())
    try:
        return module.expression(source)
    except Mistake as mistake:
        raise RuleFileError([Diagnostic.of(mistake, source)]) from None


def evaluate(text: str, inspection: Inspection, context: Module | None = None) -> Any:
    """Raises `RuleFileError`, `Absent` or `Unknown`."""
    return value_in(inspection, compile_expression(text, context))
