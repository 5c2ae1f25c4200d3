"""What a rule file will do, before it is run."""

from typing import NamedTuple

from ira_dsl.api.rules import RulesLike, loaded, named_model
from ira_dsl.api.targets import TargetLike, given_or_recorded, opened_if_given
from ira_dsl.checkers.state import State
from ira_dsl.compiler.program import Condition
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.conditions import evidence_read, gather_everything, planning_state, touched_by, unsettled
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.result import Route


class Plan(NamedTuple):
    """How one condition will be settled."""

    name: str
    kind: str
    line: int
    share: float
    """Its part of the reward. A guard earns none."""

    route: Route
    rule: str | None
    reads: list[str]
    reads_more: bool
    """Whether what it reads next can depend on what these hold."""

    diagnostic: str | None


def _depends_on_evidence(term: Term) -> bool:
    calls = (each for each in term.walk() if each.kind == "apply" and each.data.takes_state)
    return any(argument.reads or argument.free for call in calls for argument in call.children)


def _reads(term: Term, state: State) -> list[str]:
    touched_by(term, state)
    reads = [line.replace(f" {state.home}/", " ~/", 1) for line in evidence_read(state)]
    wants_answer = any(
        each.role == "builtin" and each.data.name in ("answer", "gave_up") for each in term.walk()
    )
    return [*reads, "the agent's answer"] if wants_answer else reads


def explain(
    rules: RulesLike,
    target: TargetLike | None = None,
    before: TargetLike | None = None,
    *,
    model: str | None = None,
) -> list[Plan]:
    """No model is called. With a `target`, paths that depend on evidence are followed there."""
    program = loaded(rules).program
    total = sum(each.weight for each in program.conditions if each.kind == "check")
    with opened_if_given(target) as final, opened_if_given(before) as initial:
        state = planning_state()
        if final:
            inspection = Inspection(final, given_or_recorded(final, initial, None)[0])
            gather_everything([each.term for each in program.conditions if each.term], inspection)
            inspection.raise_if_cut_off()
            state = inspection.state
            state.initial = state.initial or planning_state().initial

    def plan(condition: Condition) -> Plan:
        term, blank = condition.term, unsettled(program, condition)
        return Plan(
            blank.name,
            blank.kind,
            blank.line,
            condition.weight / total if condition.kind == "check" else 0,
            "compiled" if term else "agent" if named_model(model) else "none",
            blank.rule,
            _reads(term, state) if term else [],
            bool(term and target is None and _depends_on_evidence(term)),
            blank.diagnostic,
        )

    return list(map(plan, program.conditions))
