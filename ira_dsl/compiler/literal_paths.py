"""Paths written as for a shell. Nothing expands them, so `not file_exists(...)` would always pass."""

import re
from collections.abc import Iterator

from ira_dsl.checkers.display import show
from ira_dsl.compiler.program import Program
from ira_dsl.compiler.terms import Term, Variable
from ira_dsl.grammar.syntax import Mistake

_Bindings = dict[Variable, list[Term]]

_WILDCARD = r"\*+|\?|\[\w-\w\]|\{[^{},]*+,[^{}]*+\}"
_WILDCARD_REPAIR = (
    "use `glob(pattern)`, as in `len(glob(pattern)) == 0` or `for p in glob(pattern)`; "
    "a name that really has this sign is `only(glob(...))`, with the sign in brackets"
)
# `~$Book.xlsx` and `$RECYCLE.BIN` are names.
_NEVER_EXPANDED = {
    r"\$HOME\b|\$\{HOME\}": "write `~`",
    r"(?<!~)\$(?:\{\w+\}|\(|USER\b|[A-Z][A-Z\d_]+(?=/|$))": "write the path out, from `~` or `/`",
    r"^~\w[\w.-]*(?=/)": "write `~` for the home, or an absolute path",
    r"^file://": "write the path alone",
    r"\\ ": "write the space alone",
}


def _bindings(terms: list[Term]) -> _Bindings:
    """Say what each variable may stand for: a rule's arguments, or the list that a `for` goes through."""
    bound: _Bindings = {}
    for term in terms:
        if term.kind == "rule":
            for variable, argument in zip(term.data.variables, term.children, strict=True):
                bound.setdefault(variable, []).append(argument)
        elif term.kind == "comprehension":
            bound |= {pattern: [items] for pattern, items in term.data if isinstance(pattern, Variable)}
    return bound


def _constant_parts(path: Term, bound: _Bindings) -> Iterator[Term]:
    """Yield the constants that become part of the path as they are written."""
    ahead, seen, bound = [path], set(), dict(bound)
    while ahead:
        if (term := ahead.pop().unconverted()) in seen:
            continue
        seen.add(term)
        if term.kind == "constant":
            yield term
        elif term.kind in ("let", "rule"):
            bound |= _bindings([term])
            ahead.append(term.data.body)
        elif term.kind == "variable":
            ahead += bound.get(term.data, ())
        elif term.kind == "conditional":
            ahead += term.children[1:]
        elif term.kind in ("comprehension", "before"):
            ahead.append(term.children[0])
        elif term.role == "list" or (term.role == "operator" and term.data.name in ("+", "f")):
            ahead += term.children


def _fault(text: str, *, is_pattern: bool) -> tuple[str, str] | None:
    repairs = _NEVER_EXPANDED if is_pattern else _NEVER_EXPANDED | {_WILDCARD: _WILDCARD_REPAIR}
    return next(((it[0], repair) for form, repair in repairs.items() if (it := re.search(form, text))), None)


def unexpanded_paths(program: Program) -> Iterator[Mistake]:
    terms = list(dict.fromkeys(term for each in program.conditions if each.term for term in each.term.walk()))
    bound = _bindings(terms)
    for call in terms:
        first = call.data.parameters[:1] if call.role == "builtin" and call.data.takes_state else ()
        if first not in (("path",), ("pattern",)):
            continue
        for part in _constant_parts(call.children[0], bound):
            for text in part.data if isinstance(part.data, list | tuple) else [part.data]:
                is_own = part.source is program.source and isinstance(text, str)
                if is_own and (fault := _fault(text, is_pattern=first == ("pattern",))):
                    yield Mistake(
                        "E307", f"`{fault[0]}` is not expanded in {show(text)}", part.span, fault[1]
                    )
