"""Recording a state, and judging again from a trace."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ira_dsl.api.outputs import spare_inputs
from ira_dsl.api.rules import Rules, RulesLike, Unsaved, loaded
from ira_dsl.api.targets import PathName, TargetLike, opened
from ira_dsl.checkers.display import show
from ira_dsl.compiler.program import Program
from ira_dsl.engine import keeping
from ira_dsl.engine.conditions import gather_everything
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.result import CheckResult, Result
from ira_dsl.engine.trace import read_trace, write_snapshot
from ira_dsl.evidence import Request
from ira_dsl.outcomes import UsageError
from ira_dsl.targets.recording import Recording


def _take(
    target: TargetLike, rules: RulesLike | None, keep: Sequence[str], unsaved: Unsaved
) -> tuple[Inspection, list[str]]:
    """Return what was seen, and notes on what may have been meant otherwise."""
    if rules is None and not keep:
        raise UsageError("say what to record: give a rule file, or files and folders to keep")
    terms = [each.term for each in loaded(rules).program.conditions if each.term] if rules else []
    with opened(target) as source:
        source.home()
        inspection = Inspection(source, source, from_memory=unsaved == "memory")
        if source.live:
            # Application rules look for a running program before they choose its profile.
            inspection.state.want(Request("processes"))
        gather_everything(terms, inspection)
        keeping.keep_for_before(terms, inspection)
        unmatched = keeping.keep([keep] if isinstance(keep, str) else keep, inspection)
        notes = [source.note_on_home(), *(f"--keep {show(each)} matches nothing" for each in unmatched)]
    inspection.raise_if_cut_off()
    return inspection, list(filter(None, notes))


def capture(
    target: TargetLike, rules: RulesLike | None = None, *, keep: Sequence[str] = (), unsaved: Unsaved = "disk"
) -> Recording:
    """Like `snapshot`, in memory. The result is a target, and so can be passed as `before`."""
    inspection, _ = _take(target, rules, keep, unsaved)
    return Recording(f"the capture of {inspection.target.name}", inspection.recorded()["final"])


def snapshot(
    target: TargetLike,
    output: PathName,
    rules: RulesLike | None = None,
    *,
    keep: Sequence[str] = (),
    unsaved: Unsaved = "disk",
) -> list[str]:
    """Record all that `rules` could read, and whatever `keep` matches. Return notes on what is lacking.

    Raises `Unknown`, and writes nothing, if the target cannot be reached.
    """
    spare_inputs(output, [target, rules.program.source.name if isinstance(rules, Rules) else rules])
    inspection, notes = _take(target, rules, keep, unsaved)
    try:
        write_snapshot(Path(output), inspection)
    except OSError as error:
        raise UsageError(f"cannot write {output}: {error.strerror or error}") from None
    seen = inspection.state.observations.values()
    return notes + list(dict.fromkeys(each.message for each in seen if each.problem in ("target", "judge")))


def _statuses(result: Result) -> list[str]:
    return [each.status for each in result.checks]


def replay(trace: PathName, rules: RulesLike | None = None) -> Result:
    """Judge again from a trace alone, with its own rules or with mended ones.

    No model is called: a condition that the agent settled, and whose text is the same, keeps that result.
    """
    run, recording, _ = read_trace(Path(trace))
    by_agent = {(each.kind, each.name): each for each in run.result.checks if each.route == "agent"}

    def as_recorded(_: Program, conditions: Sequence[CheckResult], __: Inspection) -> list[CheckResult]:
        settled = ((each, by_agent.get((each.kind, each.name), each)) for each in conditions)
        return [replace(old, weight=new.weight, line=new.line) for new, old in settled]

    result = loaded(rules or Rules(run.rules.compiled())).check(
        recording,
        unsaved="memory" if run.unsaved_from_memory else "disk",
        trace=False,
        verifier=as_recorded,
        **asdict(run.scoring),
    )
    result.trace = str(trace)
    if rules is None and _statuses(result) != _statuses(run.result):
        result.notes.append(f"this differs from the recorded result, whose verdict was {run.result.verdict}")
    return result
