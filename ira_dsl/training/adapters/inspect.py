"""A scorer for Inspect, and a solver that takes the initial state for it. This module imports Inspect."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import override_sandbox_output_limit, sandbox

from ira_dsl.api.recordings import snapshot
from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.trace import fresh_trace_path
from ira_dsl.targets.oneshot import longest_output
from ira_dsl.training.adapters.rows import job_fields
from ira_dsl.training.adapters.sandboxes import SANDBOX, SANDBOX_EVIDENCE_SIZE, SandboxTarget, off_the_loop
from ira_dsl.training.jobs import Job, JobResult, Settings
from ira_dsl.training.worker import shared_worker

_STORED = "ira_dsl:initial"


async def _execute(command: list[str], seconds: int) -> tuple[str, str]:
    with override_sandbox_output_limit(longest_output(SANDBOX_EVIDENCE_SIZE), "exec"):
        ran = await sandbox().exec(command, timeout=seconds, timeout_retry=False)
    return ran.stdout, ran.stderr


def _job(state: TaskState, rules: str | None) -> Job:
    defaults = {"rules": rules, "instruction": state.input_text or None, "target": SANDBOX}
    fields = defaults | job_fields(state.metadata or {}) | state.store.get(_STORED, {})
    return Job.of(fields | {"id": f"{state.sample_id}-{state.epoch}", "answer": state.output.completion})


def _sandbox_of(job: Job) -> SandboxTarget | None:
    return SandboxTarget("the sandbox", _execute, job.home) if job.target == SANDBOX else None


@solver
def initial_state(rules: str | None = None, keep: Sequence[str] = (), **options: Any) -> Solver:
    """Put it in the task's `setup`. It settles the rules, and records what they will want of `before`."""
    settings = Settings.for_trainer(**options)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        job, path = _job(state, rules), fresh_trace_path()
        machine = _sandbox_of(job)

        def record() -> str:
            with ExitStack() as stack:
                target = shared_worker().states_of(job, stack, machine)[0]
                chosen = shared_worker().rules_of(job, settings, target, Ledger())
                snapshot(target, path, chosen, keep=keep)
            return job.rules or chosen.text

        state.store.set(_STORED, {"rules": await off_the_loop(record), "before": str(path)})
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def ira(rules: str | None = None, **options: Any) -> Scorer:
    """Judge the sandbox, or the `target` in the sample's metadata. An outage leaves the sample unscored."""
    settings = Settings.for_trainer(**options)

    async def score(state: TaskState, target: Target) -> Score:
        machine = _sandbox_of(job := _job(state, rules))
        result = await off_the_loop(lambda: shared_worker().judge(job, settings, final=machine))
        return _score_of(result.required(strict=settings.strict), job.answer)

    return score


def _score_of(result: JobResult, answer: str | None) -> Score:
    reasons = [f"{each.status}: {each.name}. {each.reason}".strip() for each in result.checks]
    told = {"answer": answer, "explanation": "\n".join(reasons) or result.error, "metadata": result.to_json()}
    if result.reward is None:
        return Score.unscored(reason="scoring_failed", **told)
    return Score(value=result.reward, **told)
