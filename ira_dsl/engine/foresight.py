"""What `before` may be asked once the final state is known, which a snapshot of the first must hold."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ira_dsl.compiler.terms import Term, Variable
from ira_dsl.evidence import as_pattern

_Spellings = Mapping[Variable, str]
_MOST_TERMS = 20_000


def _spelling(term: Term, arguments: _Spellings, depth: int = 8) -> str:
    """Return a pattern that a path matches, with `*` for each part that is not constant."""
    term = term.unconverted()
    if term.kind == "constant" and isinstance(term.data, str):
        return as_pattern(term.data)
    if depth and term.kind == "let":
        return _spelling(term.data.body, {}, depth - 1)
    if depth and term.role == "operator" and term.data.name in ("+", "f"):
        return "".join(_spelling(child, arguments, depth - 1) for child in term.children[:8])
    return arguments.get(term.data, "*") if term.kind == "variable" else "*"


def initial_reads(terms: Sequence[Term]) -> Iterator[str]:
    """Yield a pattern for each path that is read under `before`. It is `*` where nothing of it is known."""
    ahead: list[tuple[Term, _Spellings, bool]] = [(term, {}, False) for term in terms]
    for _ in range(_MOST_TERMS):
        if not ahead:
            return
        term, arguments, is_initial = ahead.pop()
        is_initial |= term.kind == "before"
        ahead += [(child, arguments, is_initial) for child in term.children if child.reads]
        if term.kind in ("let", "rule"):
            given = [_spelling(child, arguments) for child in term.children]
            ahead.append((term.data.body, dict(zip(term.data.variables, given, strict=True)), is_initial))
        takes_path = term.role == "builtin" and term.data.parameters[:1] == ("path",)
        if takes_path and (is_initial or term.data.name == "unchanged"):
            yield re.sub(r"(?<!\[)\*+", "*", _spelling(term.children[0], arguments))
