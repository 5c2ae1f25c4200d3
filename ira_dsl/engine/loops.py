"""Comprehensions, `all` and `any`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ira_dsl.checkers.display import described
from ira_dsl.checkers.effort import CHARACTERS_PER_STEP
from ira_dsl.checkers.values import is_list
from ira_dsl.compiler.terms import Clause, Pattern, Term, Variable, variables_in
from ira_dsl.engine.joins import Join
from ira_dsl.engine.run import Run, Vacuous, as_value, attempt, worse
from ira_dsl.outcomes import Absent, NoValue, Pending

Joins = Mapping[int, Join] | None


def _bind(pattern: Pattern, value: Any, run: Run) -> None:
    if isinstance(pattern, Variable):
        run.variables[pattern] = value
    elif (is_list(value) or isinstance(value, str)) and len(value) == len(pattern):
        for part, item in zip(pattern, value, strict=True):
            _bind(part, item, run)
    else:
        raise Absent(f"{described(value)} cannot be taken apart into {len(pattern)}")


def _look_ahead(term: Term, position: int, run: Run) -> None:
    """Ask for what the rest of a loop will read whatever its items are, to save a round trip."""
    later: Sequence[Clause] = term.data[position:]
    for clause in later:
        for variable in variables_in(clause.pattern):
            run.variables.pop(variable, None)
    for part in (*(clause.term for clause in later[1:]), term.children[0]):
        attempt(part.code, run)


def bindings(term: Term, run: Run, joins: Joins = None, position: int = 0) -> Iterator[NoValue | None]:
    """Bind the variables for each element in turn, and yield None; or yield why that cannot be done."""
    clauses: Sequence[Clause] = term.data
    pattern, source = clauses[position]
    is_last = position + 1 == len(clauses)
    # An `all` whose value is merely filtered on decides no check, so it may be empty.
    was_inside, run.inside_all = run.inside_all, True
    value = attempt(source.code if pattern else partial(as_value, source.code), run)
    run.inside_all = was_inside
    if isinstance(value, Pending) or run.exhaustive:
        _look_ahead(term, position, run)
    if isinstance(value, NoValue):
        yield value
        return
    if joins and pattern is not None and position in joins:
        value = joins[position].narrowed(value, partial(_bind, pattern, run=run), run)
    if pattern is None:  # An `if` lets what follows it run once, or not at all.
        value = [None] if value else []
    for item in value:
        run.spend()
        if type(pattern) is Variable:
            run.variables[pattern] = item
        elif pattern is not None:
            try:
                _bind(pattern, item, run)
            except Absent as absent:
                yield absent
                continue
        if is_last:
            yield None
        else:
            yield from bindings(term, run, joins, position + 1)


def collect(term: Term, joins: Joins, run: Run) -> list[Any]:
    element, items, failure = term.children[0].code, [], None
    was_inside, run.inside_all, untested = run.inside_all, True, []
    for problem in bindings(term, run, joins):
        item = problem or attempt(element, run)
        if not isinstance(item, NoValue):
            items.append(item)
            if isinstance(item, str):
                run.spend(len(item) // CHARACTERS_PER_STEP)
        elif isinstance(item, Vacuous):
            items.append(True)
            untested.append(str(item))
        else:
            failure = worse(failure, item)
    run.inside_all = was_inside
    if failure:
        raise failure
    if untested and len(untested) == len(items) and not was_inside:
        raise Absent(untested[0])
    return items


def truths(items: Term, run: Run, joins: Joins = None) -> Iterator[bool | NoValue]:
    """Yield the truth of each element of an `all` or `any`, with its variables bound."""
    if items.kind != "comprehension":
        yield from items.code(run)
        return
    element = items.children[0].code
    for problem in bindings(items, run, joins):
        yield problem or attempt(element, run)


def quantify(term: Term, joins: Joins, run: Run) -> bool:
    """An element that settles the result wins, wherever it stands; then unknown, then absent."""
    for_all, was_inside = term.kind == "all", run.inside_all
    failure, settled, tested = None, False, False
    run.inside_all |= for_all
    try:
        for truth in truths(term.children[0], run, joins):
            if truth is for_all:
                tested = True
            elif not isinstance(truth, NoValue):
                settled = True
                if not run.exhaustive:
                    break
            elif not for_all:
                failure = run.worse_alternative(failure, truth)
            elif not isinstance(truth, Vacuous):
                failure = worse(failure, truth)
    finally:
        run.inside_all = was_inside
    if settled and not (run.exhaustive and isinstance(failure, Pending)):
        return not for_all
    if failure:
        raise failure
    if for_all and not tested:
        raise Vacuous(f"there was nothing to test in `{term.text}`")
    return for_all
