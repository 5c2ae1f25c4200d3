"""Settles a program's compiled conditions, all of them sharing each round trip."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from ira_dsl.checkers.effort import CURRENT, Exhausted
from ira_dsl.checkers.state import State
from ira_dsl.compiler.program import Condition, Program
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.evaluate import prepare
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.result import CheckResult
from ira_dsl.engine.run import Run, attempt, value_of
from ira_dsl.evidence import Request, worth_listing
from ira_dsl.outcomes import Absent, NoValue, Pending, Unknown
from ira_dsl.targets.base import DEFAULT_HOME

T = TypeVar("T")

_SHOWN_EVIDENCE = 20


def contained(compute: Callable[[], T]) -> T:
    """A fault of ours must not pass for a verdict, nor take the other conditions with it."""
    try:
        return compute()
    except NoValue:
        raise
    except Exhausted as exhausted:
        raise exhausted.unknown from None
    except (RecursionError, MemoryError) as error:
        what = "nested too deeply" if isinstance(error, RecursionError) else "too large for memory"
        raise Unknown(f"what this rule reads is {what}", "target") from None
    except Exception as error:
        raise Unknown(f"a fault in ira-dsl, please report it: {type(error).__name__}: {error}") from error


def _within_effort(compute: Callable[[], T], run: Run) -> T:
    started = CURRENT.set(run.effort)
    try:
        return contained(compute)
    finally:
        CURRENT.reset(started)


def _outcome(term: Term, run: Run) -> Any:
    run.begin()
    return attempt(lambda run: _within_effort(lambda: prepare(term)(run), run), run)


def value_in(inspection: Inspection, term: Term) -> Any:
    """Return the value of one expression. Raises `Absent` or `Unknown`."""
    return inspection.resolve(lambda: value_of(_outcome(term, Run(inspection.state))))


def evidence_read(state: State) -> list[str]:
    """Describe what the last condition asked for."""
    lines = []
    for each, prefix in {state.initial: "before: ", state: ""}.items():
        lines += [f"{prefix}{request}" for request in worth_listing(each.touched if each else ())]
    hidden = len(lines) - _SHOWN_EVIDENCE
    return lines[:_SHOWN_EVIDENCE] + ([f"and {hidden} more"] if hidden > 0 else [])


def unsettled(program: Program, condition: Condition) -> CheckResult:
    """The result of a condition before anything has looked at it."""
    statement, error = condition.statement, condition.error
    why = f"its rule does not compile ({error.code}: {error.message})" if error else "it has no rule"
    return CheckResult(
        condition.name,
        condition.kind,
        "unknown",
        "none",
        f"{why}, and no model was named to verify it; see --model",
        "judge",
        condition.weight,
        program.source.position(statement.span.start)[0],
        program.source.excerpt(statement.body).strip() if statement.body else None,
        str(error) if error else None,
    )


def _reason_for_failure(term: Term, outcome: Any, run: Run) -> str:
    from ira_dsl.engine.witness import explain

    reason = str(outcome) if isinstance(outcome, Absent) else f"`{term.text}` is False"
    if outcome is False:
        with suppress(NoValue):
            reason = _within_effort(lambda: explain(term, run), run)
    state = run.states[0]
    if state.live:
        from ira_dsl.checkers.desktop.unsaved import unsaved_note

        if note := unsaved_note(state, [each.args[0] for each in state.touched if each.kind == "read"]):
            return f"{reason}. {note}"
    return reason


def why_false(term: Term, inspection: Inspection) -> str:
    """Say what an expression that is False found, and what it expected."""
    return inspection.resolve(lambda: _reason_for_failure(term, False, Run(inspection.state)))


def _settle(term: Term, blank: CheckResult, run: Run) -> CheckResult:
    """Raises `Pending` while evidence is missing."""
    outcome = _outcome(term, run)
    if isinstance(outcome, Pending):
        raise outcome
    result = replace(blank, route="compiled", reason="", cause=None, evidence=evidence_read(run.states[0]))
    if isinstance(outcome, Unknown):
        return replace(result, reason=str(outcome), cause=outcome.cause)
    if outcome is True:
        return replace(result, status="pass")
    return replace(result, status="fail", reason=_reason_for_failure(term, outcome, run))


def settle_compiled(program: Program, inspection: Inspection) -> list[CheckResult]:
    """Return a result for every condition. Those that did not compile stay unknown, by route `none`."""
    results = [unsettled(program, condition) for condition in program.conditions]
    compiled = {at: condition.term for at, condition in enumerate(program.conditions) if condition.term}
    waiting = dict(compiled)

    def one_pass() -> None:
        run, known = Run(inspection.state), len(inspection.state.observations)
        for at, term in list(waiting.items()):
            with suppress(Pending):
                results[at] = _settle(term, results[at], run)
                del waiting[at]
        if len(inspection.state.observations) < known:  # `settle` dropped reads that results may rest on
            waiting.update(compiled)
        if waiting:
            raise Pending

    try:
        inspection.resolve(one_pass)
    except Unknown as unknown:
        for at in waiting:
            results[at] = replace(results[at], route="compiled", reason=str(unknown))
    return results


def gather_everything(terms: Sequence[Term], inspection: Inspection) -> None:
    """Fetch all that the terms could read, whichever way their conditions fall."""

    def one_pass() -> None:
        run = Run(inspection.state, exhaustive=True)
        for term in terms:
            _outcome(term, run)
        if any(state.wanted for state in run.states):
            raise Pending

    inspection.resolve(one_pass)


def planning_state() -> State:
    """A state with no evidence. What a rule asks of it is what the first round trip will gather."""
    state = State(DEFAULT_HOME, live=True)
    state.initial = State(DEFAULT_HOME)
    state.initial.initial = state.initial
    return state


def touched_by(term: Term, state: State) -> dict[Request, None]:
    """Return what the term asks of the state, given the evidence that the state holds so far."""
    _outcome(term, Run(state, exhaustive=True))
    return state.touched


def compiled_conditions_pass(program: Program, inspection: Inspection) -> bool:
    results = settle_compiled(program, inspection)
    return all(result.status == "pass" for result in results if result.route == "compiled")
