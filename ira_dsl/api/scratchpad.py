"""A conversation with a target: definitions that add up, completion, and documentation."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ira_dsl.api.evaluation import Evaluation, evaluate
from ira_dsl.api.rules import Unsaved
from ira_dsl.api.targets import PathName
from ira_dsl.checkers.declare import TOPICS
from ira_dsl.checkers.display import literal
from ira_dsl.checkers.values import TargetPath
from ira_dsl.compiler import describe
from ira_dsl.compiler.diagnostics import RuleFileError
from ira_dsl.compiler.members import member_names
from ira_dsl.compiler.modules import Libraries, Module, make_source, read_source
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.evidence import as_pattern
from ira_dsl.grammar.statements import split_statements
from ira_dsl.outcomes import NoValue, UsageError
from ira_dsl.targets.base import Target

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?P<open>["'].*)|\w+|.""", re.DOTALL)
_DEFINITION = re.compile(r"\s*(let|rule)\s+\w")
_DEPTH = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}


def is_unfinished(text: str) -> bool:
    """Is a bracket still open?"""
    return sum(_DEPTH.get(token[0], 0) for token in _TOKEN.finditer(text)) > 0


def _last_operand(tokens: Sequence[str]) -> str:
    """`1 + sheet(book).cell("A1")` ends in `sheet(book).cell("A1")`."""
    depth, start = 0, len(tokens)
    for token in reversed(tokens):
        depth -= _DEPTH.get(token, 0)
        if depth < 0 or (depth == 0 and token not in _DEPTH and not re.match(r"""[\w."']""", token)):
            break
        start -= 1
    return "".join(tokens[start:])


class Scratchpad:
    def __init__(
        self,
        target: Target,
        before: Target | None = None,
        *,
        rule_file: PathName | None = None,
        libraries: Sequence[PathName] = (),
        answer: str | None = None,
        unsaved: Unsaved = "disk",
    ) -> None:
        self._target, self._before, self._answer = target, before, answer
        self._unsaved: Unsaved = unsaved
        source = read_source(Path(rule_file)) if rule_file else make_source("<prompt>", "")
        self._folders = [*([Path(rule_file).parent] if rule_file else []), *map(Path, libraries)]
        self._module = Module(source, Libraries(self._folders))
        if self._module.header_errors:
            raise RuleFileError(self._module.header_errors)

    def enter(self, text: str) -> Evaluation | None:
        """Evaluate an expression, or take in a `let` or `rule`, which replaces one of the same name."""
        if not _DEFINITION.match(text):
            return evaluate(
                text,
                self._target,
                self._before,
                rules=self._module,
                answer=self._answer,
                unsaved=self._unsaved,
            )
        text, old = text.strip().replace("\n", "\n "), self._module
        replaced = {
            (each.header.kind, each.header.name) for each in split_statements(make_source("", text))[0]
        }
        kept = [each for each in old.statements if (each.header.kind, each.header.name) not in replaced]
        source = make_source("<prompt>", "\n".join([text, *(old.source.excerpt(each.span) for each in kept)]))
        module = Module(source, Libraries(self._folders))
        if not module.header_errors:
            module.compiled(module.statements[0])
        if module.diagnostics:
            raise RuleFileError(module.diagnostics)
        self._module = module
        return None

    def completions(self, line: str) -> list[str]:
        """Return the lines that `line` could become, by finishing its last name or path."""
        matches = list(_TOKEN.finditer(line))
        if matches and matches[-1]["open"]:
            start = matches[-1].start() + 1
            return [line[:start] + path for path in self._paths(line[start:])]
        tokens = [each[0] for each in matches]
        word = tokens.pop() if tokens and tokens[-1].isidentifier() else ""
        names = self._members(_last_operand(tokens[:-1])) if tokens[-1:] == ["."] else self._names()
        fitting = {name for name in names if name.startswith(word) and not name.startswith("_")}
        return ["".join(tokens) + name for name in sorted(fitting)]

    def documentation(self, name: str) -> list[describe.Entry]:
        """Look up a built-in, a field, a library's rule, or all that a record or library has."""
        entries = _builtins() + [each for library in describe.standard_library().values() for each in library]
        for topic in TOPICS:
            for record in describe.record_entries(topic):
                entries += [
                    each._replace(name=f"{record.record.name}.{each.name}") for each in record.members
                ]
        return [each for each in entries if name in (each.name, each.name.partition(".")[0])]

    def _names(self) -> list[str]:
        own = [*self._module.names("let"), *self._module.names("rule"), *self._module.library_names()]
        return own + [each.name for each in _builtins() if "." not in each.name and not each.internal]

    def _members(self, owner: str) -> list[str]:
        with suppress(UsageError):
            return member_names(compile_expression(owner, self._module).type)
        library = self._module.libraries.find(owner) if owner.isidentifier() else None
        return [*library.names("let"), *library.names("rule")] if library else []

    def _paths(self, start: str) -> list[str]:
        if not start.startswith(("/", "~/")):
            return []
        pattern = literal(as_pattern(start) + "*")
        try:
            query = f'[(path, otherwise(file(path).kind == "folder", False)) for path in glob({pattern})]'
            found: list[tuple[TargetPath, bool]] = evaluate(query, self._target).value
        except NoValue:
            return []
        spelled = ((path.portable if start[0] == "~" else path, is_folder) for path, is_folder in found)
        paths = [f"{path}/" if is_folder else str(path) for path, is_folder in spelled]
        return [path for path in paths if path.isprintable()]


def _builtins() -> list[describe.Entry]:
    return [each for topic in TOPICS for each in describe.builtin_entries(topic)]
