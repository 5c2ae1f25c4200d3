"""Turns each term into a function of a `Run`.

An operand that is `Pending` does not stop its neighbours from being tried, so one pass over a rule asks for
all the evidence whose paths are known by then. The first pass, with no evidence, is the rule's plan.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ira_dsl.checkers.effort import CHARACTERS_PER_STEP, CURRENT
from ira_dsl.checkers.state import State
from ira_dsl.compiler.terms import Clause, Definition, Operation, Term, Variable, variables_in
from ira_dsl.engine import loops
from ira_dsl.engine.joins import joins_in
from ira_dsl.engine.run import Run, Vacuous, as_value, attempt, value_of, worse
from ira_dsl.outcomes import Absent, NoValue, Pending

Code = Callable[[Run], Any]

_UNBOUND = object()
_ITEMS_PER_STEP: dict[type, int] = {str: CHARACTERS_PER_STEP, list: 12}
_CHEAP_ROLES = ("field", "compare", "not", "finding", "list")


def prepare(term: Term, varying: frozenset[Variable] = frozenset()) -> Code:
    """Give `term` its code. `varying` is what changes from one evaluation of it to the next."""
    if hasattr(term, "code"):
        return term.code
    is_leaf = term.kind in ("constant", "variable", "lambda")
    is_cheap = term.role in _CHEAP_ROLES and term.free & varying
    is_steady = not varying <= term.free and not is_leaf and not is_cheap
    if term.kind == "comprehension":
        _prepare_loop(term, varying & term.free)
    inner = varying & term.free if is_steady else varying
    for child in term.children:
        prepare(child, frozenset({term.data}) if term.kind == "lambda" else inner)
    code = _BUILDERS[term.kind](term)
    term.code = _remembering(term, code) if is_steady else code
    return term.code


def _prepare_loop(term: Term, varying: frozenset[Variable]) -> None:
    clauses: Sequence[Clause] = term.data
    for clause in clauses:
        prepare(clause.term, varying)
        varying = frozenset(variables_in(clause.pattern)) or varying
    prepare(term.children[0], varying)


def _remembering(term: Term, code: Code) -> Code:
    """What does not change with the loop around it is computed once, so a look-up is not quadratic."""
    free = tuple(term.free)
    if not free:
        return lambda run: run.recall(term, (), code)
    return lambda run: run.recall(term, tuple([run.variables.get(each, _UNBOUND) for each in free]), code)


def _operand(term: Term) -> Code:
    return partial(as_value, term.code) if term.type.kind in ("bool", "any") else term.code


def _values(codes: Sequence[Code], run: Run) -> list[Any]:
    values, failure = [], None
    for code in codes:
        try:
            values.append(code(run))
        except NoValue as outcome:
            failure = worse(failure, outcome)
    if failure:
        raise failure
    return values


def _variable(term: Term) -> Code:
    variable = term.data

    def read(run: Run) -> Any:
        try:
            return run.variables[variable]
        except KeyError:
            raise Pending from None

    return read


def _let(term: Term) -> Code:
    body = term.data.body
    prepare(body)
    return lambda run: run.let(body)


def bind_arguments(term: Term, run: Run) -> NoValue | None:
    """Bind a rule's parameters. One with no value is left unbound, and the worst such outcome returned."""
    failure = None
    arguments = [attempt(_operand(child), run) for child in term.children]
    for variable, value in zip(term.data.variables, arguments, strict=True):
        if isinstance(value, NoValue):
            failure = worse(failure, value)
            run.variables.pop(variable, None)
        else:
            run.variables[variable] = value
    return failure


def _rule(term: Term) -> Code:
    rule: Definition = term.data
    body = prepare(rule.body, frozenset(rule.variables))

    def call(run: Run) -> Any:
        run.spend()
        failure = bind_arguments(term, run)
        if failure is None:
            return body(run)
        if isinstance(failure, Pending) or run.exhaustive:
            attempt(body, run)
        raise failure

    return call


def _reading(function: Callable[..., Any], codes: Sequence[Code]) -> Code:
    def read(run: Run) -> Any:
        values = _values(codes, run)
        paused = CURRENT.set(None)
        try:
            return function(run.state, *values)
        finally:
            CURRENT.reset(paused)

    return read


def _apply(term: Term) -> Code:
    operation: Operation = term.data
    function, codes = operation.function, list(map(_operand, term.children))
    if operation.takes_state:
        return _reading(function, codes)
    # A reader's message names the file and the place; an operator's needs the rule's own words.
    is_named = operation.role in ("field", "finding") or any(child.type.record for child in term.children[:1])
    if is_named and operation.role in ("field", "method", "finding") and len(codes) == 1:
        (only,) = codes
        return lambda run: function(only(run))
    speaks_for_itself = (is_named and operation.role == "method") or operation.name == "absent"
    builds = not is_named and operation.role != "convert" and operation.name not in ("item", "get")

    def apply(run: Run) -> Any:
        values = _values(codes, run)
        try:
            value = function(*values)
        except Absent as absent:
            if speaks_for_itself:
                raise
            raise Absent(f"`{_shortened(term.text)}`: {absent}") from None
        # What a rule could keep in memory comes out of its steps.
        run.spend(
            len(value) // _ITEMS_PER_STEP[type(value)] if builds and type(value) in _ITEMS_PER_STEP else 0
        )
        return value

    return apply


def _shortened(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:50]} … {text[-25:]}"


def _logic(term: Term) -> Code:
    codes, settling = [child.code for child in term.children], term.kind == "or"

    def decide(run: Run) -> bool:
        failure, settled = None, False
        for code in codes:
            try:
                settled |= code(run) is settling
            except NoValue as outcome:
                failure = (run.worse_alternative if settling else worse)(failure, outcome)
            if settled and not run.exhaustive:
                return settling
        if failure and (not settled or isinstance(failure, Pending)):
            raise failure
        return settled is settling

    return decide


def _conditional(term: Term) -> Code:
    test, chosen, otherwise = _operand(term.children[0]), term.children[1].code, term.children[2].code

    def choose(run: Run) -> Any:
        truth = attempt(test, run)
        if isinstance(truth, Pending) or run.exhaustive:
            both = attempt(chosen, run), attempt(otherwise, run)
            return value_of(both[not value_of(truth)])
        return chosen(run) if value_of(truth) else otherwise(run)

    return choose


def _otherwise(term: Term) -> Code:
    first, fallback = (child.code for child in term.children)

    def recover(run: Run) -> Any:
        value = attempt(first, run)
        if isinstance(value, Absent) and not (run.inside_all and isinstance(value, Vacuous)):
            return fallback(run)
        if isinstance(value, Pending) or run.exhaustive:
            attempt(fallback, run)
        return value_of(value)

    return recover


def in_state(state: State, code: Code, run: Run) -> Any:
    outer, run.state = run.state, state
    try:
        return code(run)
    finally:
        run.state = outer


def _before(term: Term) -> Code:
    code = term.children[0].code
    return lambda run: in_state(run.state.before, code, run)


def _lambda(term: Term) -> Code:
    body = term.children[0].code

    def call(run: Run, value: Any) -> Any:
        run.spend()
        run.variables[term.data] = value
        try:
            return body(run)
        except Vacuous:
            return True

    return lambda run: partial(call, run)


def _constant(term: Term) -> Code:
    value = term.data
    return lambda run: value


_BUILDERS: dict[str, Callable[[Term], Code]] = {
    "constant": _constant,
    "variable": _variable,
    "let": _let,
    "rule": _rule,
    "apply": _apply,
    "and": _logic,
    "or": _logic,
    "conditional": _conditional,
    "comprehension": lambda term: partial(loops.collect, term, joins_in(term)),
    "all": lambda term: partial(loops.quantify, term, joins_in(term.children[0])),
    "any": lambda term: partial(loops.quantify, term, joins_in(term.children[0], in_any=True)),
    "before": _before,
    "otherwise": _otherwise,
    "lambda": _lambda,
}
