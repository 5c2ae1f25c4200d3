"""Rule files and libraries, whose definitions are compiled when they are first used."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ira_dsl.compiler import types
from ira_dsl.compiler.annotations import resolve_type
from ira_dsl.compiler.conversions import converted
from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.compiler.expressions import ExpressionChecker
from ira_dsl.compiler.signatures import REQUIRED, Parameter
from ira_dsl.compiler.terms import Definition, Term, Variable
from ira_dsl.grammar import syntax
from ira_dsl.grammar.parser import HEADER_FORMS, parse_expression
from ira_dsl.grammar.statements import split_statements
from ira_dsl.grammar.syntax import Mistake, Source, Statement
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import UsageError

STANDARD_LIBRARY = Path(__file__).parents[1] / "stdlib_rules"
RULE_FILE_SIZE = Limit("the size of a rule file", MB, "bytes", "judge")


def make_source(name: str, text: str) -> Source:
    if len(text) > RULE_FILE_SIZE.most:
        raise UsageError(str(RULE_FILE_SIZE.exceeded(name)))
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def read_source(path: Path) -> Source:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return make_source(str(path), file.read(RULE_FILE_SIZE.most + 1))
    except OSError as error:
        raise UsageError(f"cannot read the rule file {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"cannot read the rule file {path}: save it as UTF-8") from None


class Libraries:
    """`vlc.setting` is the rule `setting` of `vlc.ira`, from the standard library or else from `folders`."""

    def __init__(self, folders: Sequence[Path] = (), recorded: Mapping[str, str] | None = None) -> None:
        self._folders = [STANDARD_LIBRARY, *folders]
        self._recorded = recorded or {}
        self.used: dict[str, Module] = {}

    def names(self) -> list[str]:
        return sorted({path.stem for folder in self._folders for path in folder.glob("*.ira")})

    def find(self, name: str) -> Module | None:
        if name not in self.used:
            paths = (folder / f"{name}.ira" for folder in self._folders)
            if name in self._recorded:
                self.used[name] = Module(Source(f"{name}.ira", self._recorded[name]), self)
            elif path := next((path for path in paths if path.is_file()), None):
                self.used[name] = Module(read_source(path), self)
        return self.used.get(name)


class Module:
    def __init__(
        self, source: Source, libraries: Libraries, overrides: Mapping[str, str] | None = None
    ) -> None:
        self.source, self.libraries = source, libraries
        self.statements, mistakes = split_statements(source)
        self.checker = ExpressionChecker(self, source)
        self._overrides = overrides or {}
        self._declared: dict[tuple[str, str], Statement] = {}
        self._compiled: dict[tuple[str, str], Definition | Diagnostic | None] = {}
        for statement in self.statements:
            kind, name = key = statement.header.kind, statement.header.name
            if kind in ("let", "rule") and self._declared.setdefault(key, statement) is not statement:
                mistakes.append(
                    Mistake("E104", f"`{name}` is defined twice", statement.header.span, "rename one")
                )
        self.header_errors = [
            Diagnostic.of(mistake, source) for mistake in sorted(mistakes, key=lambda m: m.span)
        ]
        self.diagnostics = list(self.header_errors)

    def names(self, kind: str) -> list[str]:
        return [name for each, name in self._declared if each == kind]

    def library_names(self) -> list[str]:
        return self.libraries.names()

    def library(self, name: syntax.Name) -> Module | None:
        library = self.libraries.find(name.name)
        if library and library.header_errors:
            first = library.header_errors[0]
            raise Mistake("E209", f"the library `{name.name}` is broken", name.span, f"mend {first.heading}")
        return library

    def definition(self, kind: str, name: syntax.Name) -> Definition | None:
        if (kind, name.name) not in self._declared:
            return None
        compiled = self.compiled(self._declared[kind, name.name])
        if compiled is None:
            raise Mistake("E209", f"`{name.name}` is defined by itself", name.span, "rules cannot recurse")
        if isinstance(compiled, Diagnostic):
            repair = f"mend the error in line {compiled.line} of {compiled.file}"
            raise Mistake("E209", f"`{name.name}` does not compile", name.span, repair)
        return compiled

    def compiled(self, statement: Statement) -> Definition | Diagnostic | None:
        """Return a let or rule, or why it does not compile, or None while it is being compiled."""
        key = statement.header.kind, statement.header.name
        if key not in self._compiled:
            self._compiled[key] = None
            self._compiled[key] = self.attempt(statement, self._define)
        return self._compiled[key]

    def attempt(
        self, statement: Statement, compile: Callable[[Statement], Definition]
    ) -> Definition | Diagnostic:
        try:
            return compile(statement)
        except Mistake as error:
            mistake = error
        except RecursionError:
            mistake = Mistake(
                "E103", "definitions are nested too deeply", statement.header.span, "flatten them"
            )
        self.diagnostics.append(Diagnostic.of(mistake, self.source))
        return self.diagnostics[-1]

    def expression(self, source: Source) -> Term:
        """Compile text from elsewhere as if it stood in this file."""
        return ExpressionChecker(self, source).term(
            parse_expression(source, syntax.Span(0, len(source.text))), {}
        )

    def body(self, statement: Statement) -> syntax.Expression:
        if statement.body is None or statement.body.start == statement.body.end:
            repair = f"write {HEADER_FORMS[statement.header.kind]}, and indent the lines that continue it"
            raise Mistake("E101", "the expression is missing", statement.span, repair)
        return parse_expression(self.source, statement.body)

    def _define(self, statement: Statement) -> Definition:
        header = statement.header
        parameters = tuple(map(self._parameter, header.parameters))
        variables = tuple(Variable(parameter.name, parameter.type) for parameter in parameters)
        scope = {variable.name: variable for variable in variables}
        if len(scope) < len(variables):
            raise Mistake("E104", "two parameters have one name", header.span, "rename one")
        body = self.checker.term(self.body(statement), scope)
        if header.kind == "let" and header.name in self._overrides:
            body = self._overridden(header.name, body)
        return Definition(header.name, body, parameters, variables)

    def _parameter(self, written: syntax.Parameter) -> Parameter:
        type = resolve_type(written.type)
        if written.default is None:
            return Parameter(written.name, type, REQUIRED)
        default = self.checker.term(written.default, {})
        type = type._replace(optional=default.type == types.NONE)
        return Parameter(written.name, type, converted(default, type, f"the default of `{written.name}`"))

    def _overridden(self, name: str, original: Term) -> Term:
        """Text is taken as it stands; for a let of another type the value is an expression."""
        value = self._overrides[name]
        if original.type.kind == "text":
            return Term("constant", types.TEXT, self.source, original.span, data=value)
        source = Source(f"--var {name}", value)
        try:
            term = self.expression(source)
            return converted(term, original.type._replace(whole=False), f"`{name}`")
        except Mistake as mistake:
            raise UsageError(str(Diagnostic.of(mistake, source))) from None
