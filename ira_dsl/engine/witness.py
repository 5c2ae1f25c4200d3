"""Says why a condition has the truth value it has: what was found, where, and what was expected."""

from itertools import islice, takewhile
from operator import eq
from typing import Any

from ira_dsl.checkers.core.sets import Distinct
from ira_dsl.checkers.declare import RECORDS
from ira_dsl.checkers.display import SHOWN_CHARACTERS, SHOWN_ITEMS, show
from ira_dsl.checkers.values import equal, is_list
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.evaluate import bind_arguments, in_state
from ira_dsl.engine.loops import bindings, truths
from ira_dsl.engine.run import Run, attempt
from ira_dsl.outcomes import NoValue

_NAMED_REASONS = 3
_EXPECTED = {
    "==": "",
    "!=": "anything else",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
}
_NEGATED = {
    "==": "!=",
    "!=": "==",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
    "in": "not in",
    "not in": "in",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def explain(term: Term, run: Run, truth: bool = False) -> str:
    """`term` has just been found to be `truth`, and the opposite was wanted."""
    run.spend()
    match term.kind, term.role:
        case ("and" | "or", _):
            guilty = (child for child in term.children if attempt(child.code, run) is truth)
            reasons = [explain(child, run, truth) for child in islice(guilty, _NAMED_REASONS)]
            return "; ".join(dict.fromkeys(reasons)) or f"`{term.text}` is {truth}"
        case ("apply", "not"):
            return explain(term.children[0], run, not truth)
        case ("let", _):
            return explain(term.data.body, run, truth)
        case ("rule", _) if term.data.body.source is term.source or _is_finding(term.data.body):
            bind_arguments(term, run)
            return explain(term.data.body, run, truth)
        case ("conditional", _):
            return explain(term.children[1 if term.children[0].code(run) else 2], run, truth)
        case ("before", _):
            reason = in_state(run.state.before, lambda run: explain(term.children[0], run, truth), run)
            return f"at first, {reason}"
        case ("all" | "any", _) if term.children[0].kind == "comprehension":
            return _quantifier(term, run, truth)
        case ("apply", "compare"):
            return _comparison(term, run, truth)
        case ("apply", "finding"):
            call = term.children[0]
            detail = call.code(run).detail
            if call.role == "builtin" and call.data.name == "near":  # It knows only the numbers.
                detail = f"{_subject(call.children[0], run)}: {detail}"
            return f"{detail}, and the opposite was expected" if truth else str(detail)
        case ("apply", "builtin" | "method") | ("rule", _):
            inputs = [child for child in term.children if child.reads or child.free]
            found = "".join(f"; {_found(child, run)}" for child in inputs[:2] if child.kind != "lambda")
            return f"`{term.text}` is {truth}{found}"
    return f"{_found(term.unconverted(), run)}, expected {not truth}"


def _is_finding(term: Term) -> bool:
    """A library's own logic would mean little to the reader, but what a built-in found does."""
    return term.role == "finding" or (term.kind == "rule" and _is_finding(term.data.body))


def _quantifier(term: Term, run: Run, truth: bool) -> str:
    items, reason, count, total = term.children[0], "", 0, 0
    was_inside, run.inside_all = run.inside_all, run.inside_all or term.kind == "all"
    for each in truths(items, run):
        total += 1
        count += each is truth
        if each is truth and not reason:
            reason = explain(items.children[0], run, truth)
    run.inside_all = was_inside
    if not reason:
        return f"there was nothing to test in `{term.text}`"
    if total == 1:
        return reason
    if (term.kind == "all") is truth:
        return f"{'all' if truth else 'none'} of {total} {'hold' if truth else 'holds'}; the first: {reason}"
    return f"{reason} ({count} of {total} {'differs' if count == 1 else 'differ'})"


def _is_named(value: Any) -> bool:
    return type(value) in RECORDS and any("__str__" in vars(cls) for cls in type(value).__mro__[:-1])


def _is_cell(value: Any) -> bool:
    return type(value) in RECORDS and RECORDS[type(value)].name == "cell"


def _by_value(value: Any, depth: int = 3) -> Any:
    """Cells are compared by their values, so their addresses would explain nothing."""
    if depth and isinstance(value, dict):
        return value | {key: _by_value(item, depth - 1) for key, item in islice(value.items(), SHOWN_ITEMS)}
    if depth and is_list(value):
        return [_by_value(item, depth - 1) if at < SHOWN_ITEMS else item for at, item in enumerate(value)]
    return value.value if _is_cell(value) else value


def _shown(value: Any) -> str:
    return show(_by_value(value))


def _subject(term: Term, run: Run) -> str:
    """Name what a term reads: `D7.text` where it is a record's field, else the rule's own words."""
    term = term.unconverted()
    if term.role == "field" and _is_named(owner := attempt(term.children[0].code, run)):
        return f"{show(owner)}: {term.data.name}"
    if term.kind == "variable":
        return f"`{term.text}`"
    known = sorted((each.name, run.variables[each]) for each in term.free if each in run.variables)
    where = ", ".join(f"{name} = {show(value)}" for name, value in known[:_NAMED_REASONS])
    return f"`{term.text}`" + (f" with {where}" if where else "")


def _found(term: Term, run: Run) -> str:
    value = attempt(term.unconverted().code, run)
    return f"{_subject(term, run)} " + (
        "has no value" if isinstance(value, NoValue) else f"is {_shown(value)}"
    )


def _comparison(term: Term, run: Run, truth: bool) -> str:
    symbol = _NEGATED[term.data.name] if truth else term.data.name
    left, right = (child.unconverted() for child in term.children)
    if symbol in ("in", "not in"):
        wanted = "without" if symbol == "not in" else "with"
        if right.kind != "constant":
            return f"{_found(right, run)}, expected one {wanted} {show(left.code(run))}"
        return (
            f"{_found(left, run)}, expected {'none' if symbol == 'not in' else 'one'} of {show(right.data)}"
        )
    if left.kind == "constant" or (left.kind == "before" and right.kind != "constant"):
        left, right, symbol = right, left, _MIRRORED.get(symbol, symbol)
    found, expected = left.code(run), right.code(run)
    if symbol == "==" and (detail := _first_difference(left, found, expected, run)):
        return detail
    return f"{_found(left, run)}, expected {_EXPECTED[symbol]}{'' if symbol == '!=' else _shown(expected)}"


def _first_difference(term: Term, found: Any, expected: Any, run: Run) -> str | None:
    if isinstance(found, str) and isinstance(expected, str):
        start = sum(takewhile(bool, map(eq, found, expected))) - SHOWN_CHARACTERS // 4
        if max(len(found), len(expected)) > SHOWN_CHARACTERS and start > 0:
            return f"{_subject(term, run)} has …{show(found[start:])}, expected …{show(expected[start:])}"
    if _have_same_places(found, expected):
        return _differing_part(term, found, expected, run)
    if not is_list(found) or not is_list(expected):
        return None
    if isinstance(found, Distinct) or isinstance(expected, Distinct):
        found, expected = Distinct(found), Distinct(expected)
        extra, missing = [x for x in found if x not in expected], [x for x in expected if x not in found]
        parts = [
            f"{verb} {_shown(items)}" for verb, items in (("lacks", missing), ("also has", extra)) if items
        ]
        return f"{_subject(term, run)} {' and '.join(parts)}"
    wanted = f"{len(expected)}, {_shown(expected)}"
    return f"{_subject(term, run)} has {len(found)} items, {_shown(found)}; expected {wanted}"


def _have_same_places(found: Any, expected: Any) -> bool:
    if isinstance(found, dict) and isinstance(expected, dict):
        return found.keys() == expected.keys()
    are_lists = all(is_list(each) and not isinstance(each, Distinct) for each in (found, expected))
    return are_lists and len(found) == len(expected)


def _differing_places(found: Any, expected: Any) -> list[Any]:
    places = found if isinstance(found, dict) else range(len(found))
    return [place for place in places if not equal(found[place], expected[place])]


def _differing_part(term: Term, found: Any, expected: Any, run: Run) -> str:
    first, *others = _differing_places(found, expected)
    share = f"({1 + len(others)} of {len(found)} {'differ' if others else 'differs'})"
    subject = (
        f"{show(first)} of {_subject(term, run)}" if isinstance(found, dict) else _item(term, first, run)
    )
    inner = found, expected = found[first], expected[first]
    while _have_same_places(*inner):
        place = _differing_places(*inner)[0]
        inner = inner[0][place], inner[1][place]
    if _is_cell(inner[0]):
        (found, expected), subject = inner, f"{show(inner[0])} in {_subject(term, run)}"
    return f"{subject} is {_shown(found)}, expected {_shown(expected)} {share}"


def _item(term: Term, position: int, run: Run) -> str:
    source = term.data.body if term.kind == "let" else term
    if source.kind != "comprehension":
        return f"item {position} of {_subject(term, run)}"
    next(islice(bindings(source, run), position, None))
    return _subject(source.children[0], run)
