"""Tries rules on states whose verdict is known: doing nothing must not pay, and must harm nothing."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ira_dsl.checkers.declare import topic_of
from ira_dsl.checkers.formats import format_by_suffix
from ira_dsl.checkers.state import State
from ira_dsl.compiler.program import Condition, Program
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.conditions import gather_everything, planning_state, settle_compiled, touched_by, value_in
from ira_dsl.engine.inspection import Baseline, Inspection
from ira_dsl.evidence import FILE_KINDS, Request
from ira_dsl.grammar.syntax import Mistake
from ira_dsl.outcomes import Absent, Unknown
from ira_dsl.targets.base import Target


def _at_header(condition: Condition, code: str, message: str, repair: str) -> Mistake:
    return Mistake(code, message, condition.statement.header.span, repair)


def _needed_from_before(root: Term) -> Iterator[Term]:
    """Yield the `before(...)` terms that the rule cannot do without, whatever the final state is."""
    needed = root.walk(into=lambda term: term.kind not in ("otherwise", "or", "conditional", "lambda"))
    return (term for term in needed if term.kind == "before" and not term.free and term.source is root.source)


def _unreadable_before(terms: Sequence[Term], inspection: Inspection) -> Iterator[Mistake]:
    for term in dict.fromkeys(each for root in terms for each in _needed_from_before(root)):
        try:
            with suppress(Unknown):
                value_in(inspection, term)
        except Absent as absent:
            yield Mistake(
                "E312", "the initial state lacks this, so the rule can never pass", term.span, str(absent)
            )


def _unguarded_files(program: Program, state: State) -> Iterator[Mistake]:
    def files(condition: Condition) -> list[str]:
        touched = touched_by(condition.term, state) if condition.term else {}
        return [request.args[0] for request in touched if request.kind in ("read", "tree", "hash")]

    guards = [each for each in program.conditions if each.kind == "guard"]
    if any(guard.term is None for guard in guards):
        return
    guarded = {path for guard in guards for path in files(guard)}
    for check in (each for each in program.conditions if each.kind == "check"):
        for path in files(check):
            seen = state.observations.get(Request("read", (path,)))
            is_edited = seen.problem is None if seen else not guards
            is_guarded = any(f"{path}/".startswith(f"{each}/") for each in guarded)
            format = format_by_suffix(posixpath.splitext(path)[1].lower())
            if format and topic_of(format.differences) == "images":  # One comparison covers all of it.
                is_guarded |= Request("read", (path,)) in state.before.touched
            is_a_librarys_own = "/." in path and posixpath.basename(path) not in program.source.text
            if is_edited and not is_guarded and format and not is_a_librarys_own:
                guarded.add(path)
                repair = "add a guard with `unchanged(path, ignore=[what the task changes])`"
                yield _at_header(
                    check, "W303", f"nothing guards the rest of {posixpath.basename(path)}", repair
                )


def _on_initial_state(program: Program, before: Baseline) -> Iterator[Mistake]:
    inspection = Inspection(Baseline(before), before, answer="")
    terms = [condition.term for condition in program.conditions if condition.term]
    gather_everything(terms, inspection)
    inspection.raise_if_cut_off()
    for condition, result in zip(program.conditions, settle_compiled(program, inspection), strict=True):
        if (condition.kind, result.status) == ("check", "pass"):
            repair = "if it must stay so, make it a guard; else test what the task changes"
            yield _at_header(condition, "E310", "this check already passes on the initial state", repair)
        elif (condition.kind, result.status) == ("guard", "fail"):
            repair = f"{result.reason}. If the task must bring it about, make it a check"
            yield _at_header(condition, "E311", "this guard already fails on the initial state", repair)
        elif (
            result.status == "unknown" and result.route == "compiled" and not _needs_desktop(result.evidence)
        ):
            yield _at_header(condition, "W313", "this is unknown on the initial state", result.reason)
    yield from _unreadable_before(terms, inspection)
    yield from _unguarded_files(program, inspection.state)


def needing_initial_state(program: Program) -> Iterator[Mistake]:
    for condition in program.conditions:
        state = planning_state()
        if condition.term:
            touched_by(condition.term, state)
        if state.before.touched:
            repair = "state the expected values themselves, without `before` or `unchanged`"
            yield _at_header(condition, "E316", "this needs an initial state, and there will be none", repair)


def _needs_desktop(evidence: Sequence[str]) -> bool:
    """A built-in that sees that there is no desktop asks for nothing."""
    return not evidence or any(
        line.removeprefix("before: ").split()[0] not in FILE_KINDS for line in evidence
    )


def _on_known_states(
    program: Program, before: Target | None, right: Sequence[Target], wrong: Sequence[Target]
) -> Iterator[Mistake]:
    for state, is_right in (*((each, True) for each in right), *((each, False) for each in wrong)):
        results = settle_compiled(program, Inspection(state, before))
        for condition, result in zip(program.conditions, results, strict=True):
            if is_right and result.status == "fail":
                yield _at_header(
                    condition, "E314", f"this fails on {state.name}, which is right", result.reason
                )
        if not is_right and all(result.status == "pass" for result in results):
            repair = "add or tighten a condition, so that it tells that state from a right one"
            yield _at_header(
                program.conditions[0], "E315", f"everything passes on {state.name}, which is wrong", repair
            )


def trial_findings(
    program: Program, before: Target | None, right: Sequence[Target] = (), wrong: Sequence[Target] = ()
) -> Iterator[Mistake]:
    """Raises `Unknown` if the initial state cannot be reached."""
    initial = before if before is None or isinstance(before, Baseline) else Baseline(before)
    yield from _on_initial_state(program, initial) if initial else _unguarded_files(program, planning_state())
    yield from _on_known_states(program, initial, right, wrong)
