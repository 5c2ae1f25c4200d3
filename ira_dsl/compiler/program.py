"""A whole rule file, compiled."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ira_dsl.compiler.diagnostics import Diagnostic, suggestion
from ira_dsl.compiler.modules import Libraries, Module
from ira_dsl.compiler.terms import Definition, Term
from ira_dsl.grammar import syntax
from ira_dsl.grammar.syntax import Mistake, Source, Span, Statement
from ira_dsl.outcomes import UsageError


class Condition(NamedTuple):
    """A check or a guard. With no `term` it goes to the agent; `error` says why, if a rule was written."""

    kind: Literal["check", "guard"]
    name: str
    weight: float
    statement: Statement
    term: Term | None
    error: Diagnostic | None


class Program:
    def __init__(
        self, source: Source, libraries: Libraries, variables: Mapping[str, str] | None = None
    ) -> None:
        self.source, self.variables = source, dict(variables or {})
        self.module = module = Module(source, libraries, self.variables)
        for name in self.variables.keys() - module.names("let"):
            hint = suggestion(name, module.names("let"), listing=True) or "it has no let"
            raise UsageError(f"{source.name} has no `let {name}` to override; {hint}")
        self.task = next((each.header.name for each in module.statements if each.header.kind == "task"), None)
        self.conditions: list[Condition] = []
        for statement in module.statements:
            if statement.header.kind in ("let", "rule"):
                module.compiled(statement)
            elif statement.header.kind != "task":
                self.conditions.append(self._condition(statement))
        self.fatal = list(module.header_errors)
        """What makes the whole file unusable."""
        if not self.fatal and not any(condition.kind == "check" for condition in self.conditions):
            mistake = Mistake("E105", "this file has no check", Span(0, 0), 'add one: check "TEXT": EXPR')
            self.fatal.append(Diagnostic.of(mistake, source))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        modules = [self.module, *self.module.libraries.used.values()]
        found = {*self.fatal, *(each for module in modules for each in module.diagnostics)}
        return sorted(
            found, key=lambda each: (each.file != self.source.name, each.file, each.line, each.column)
        )

    @property
    def library_sources(self) -> dict[str, str]:
        return {name: module.source.text for name, module in self.module.libraries.used.items()}

    def _condition(self, statement: Statement) -> Condition:
        header = statement.header
        compiled = self.module.attempt(statement, self._rule_of) if statement.body else None
        return Condition(
            "check" if header.kind == "check" else "guard",
            header.name,
            header.weight,
            statement,
            compiled.body if isinstance(compiled, Definition) else None,
            compiled if isinstance(compiled, Diagnostic) else None,
        )

    def _rule_of(self, statement: Statement) -> Definition:
        body = self.module.body(statement)
        term = self.module.checker.truth(body, {}, "emptiness" if isinstance(body, syntax.Logic) else "exact")
        if not term.reads:
            repair = "test a file, a setting or the screen; or drop the rule, and the agent verifies it"
            raise Mistake(
                "E208", f"this {statement.header.kind} reads nothing from the target", body.span, repair
            )
        return Definition(statement.header.name, term)
