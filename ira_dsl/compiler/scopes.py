"""What an expression's checker needs from the file around it, and calls from the checker."""

from collections.abc import Mapping
from typing import Protocol, TypeAlias

from ira_dsl.compiler.conversions import Latitude
from ira_dsl.compiler.terms import Definition, Term, Variable
from ira_dsl.grammar import syntax

Locals: TypeAlias = Mapping[str, Variable]


class Namespace(Protocol):
    """A rule file or a library. Lets and rules have separate names, so `let sheet = sheet(...)` works."""

    def definition(self, kind: str, name: syntax.Name) -> Definition | None: ...

    def names(self, kind: str) -> list[str]: ...

    def library(self, name: syntax.Name) -> "Namespace | None": ...

    def library_names(self) -> list[str]: ...


class Checker(Protocol):
    def term(self, node: syntax.Expression, scope: Locals) -> Term: ...

    def truth(self, node: syntax.Expression, scope: Locals, latitude: Latitude) -> Term: ...

    def comprehension(
        self, node: syntax.Comprehension, scope: Locals, *, of_truths: bool = False
    ) -> Term: ...
