"""Judges jobs in this process, from any number of threads."""

import os
import re
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ira_dsl.api.rules import Rules
from ira_dsl.engine.judging import Ledger, Verifier
from ira_dsl.engine.result import Result
from ira_dsl.engine.trace import TRACE_SUFFIX, fresh_trace_path
from ira_dsl.targets.base import Target
from ira_dsl.targets.recording import Recording
from ira_dsl.training.caches import Connections, InitialStates, Reread, RuleCache
from ira_dsl.training.jobs import Job, JobResult, Settings


def trace_path(job: Job, settings: Settings) -> Path | None:
    if isinstance(settings.traces, bool):
        return fresh_trace_path() if settings.traces else None
    name = re.sub(r"[^A-Za-z0-9_]+", "-", "job" if job.id is None else str(job.id)).lstrip("-")[:80]
    return Path(settings.traces, f"{name}-{os.urandom(5).hex()}{TRACE_SUFFIX}")


class Worker:
    def __init__(self) -> None:
        self.rules, self.connections, self._states = RuleCache(), Connections(), InitialStates()

    def judge(self, job: Job, settings: Settings) -> JobResult:
        """Never raises: a job that cannot be judged has a null reward."""
        ledger = Ledger()
        try:
            with ExitStack() as stack:
                final, initial = self.states_of(job, stack)
                return self.judge_states(job, settings, final, initial, ledger)
        except Exception as error:
            return unjudged(error, ledger)

    def states_of(self, job: Job, stack: ExitStack) -> tuple[Target, Target | None]:
        final = stack.enter_context(self.connections.opened(job.target, job.connection))
        if job.before is None:
            return final, final.initial if isinstance(final, Recording) else None
        return final, stack.enter_context(self.connections.opened(job.before, job.connection))

    def judge_states(
        self, job: Job, settings: Settings, final: Target, initial: Target | None, ledger: Ledger
    ) -> JobResult:
        """For a job whose states are open already."""
        if settings.evaluator == "rules":
            return self.check(
                self.rules_of(job, settings, initial, ledger), job, settings, final, initial, ledger
            )
        from ira_dsl.training.evaluation.judges import paper_judge

        rules, verifier = paper_judge(job, settings, final, ledger)
        return self.check(rules, job, settings, final, initial, ledger, verifier)

    def rules_of(self, job: Job, settings: Settings, initial: Target | None, ledger: Ledger) -> Rules:
        if job.rules is not None:
            return self.rules.load(job.rules, job.variables, settings.libraries, strict=settings.strict)
        from ira_dsl.api.proposals import proposed_rules

        pictures = job.screenshots, job.final_screenshot
        return proposed_rules(job.instruction or "", initial, settings.model, ledger, *pictures)

    def check(
        self,
        rules: Rules,
        job: Job,
        settings: Settings,
        final: Target,
        initial: Target | None,
        ledger: Ledger,
        verifier: Verifier | None = None,
    ) -> JobResult:
        trace = trace_path(job, settings) or False

        def against(state: Target | None) -> Result:
            return rules.check(
                final,
                state,
                answer=job.answer,
                trace=trace,
                verifier=verifier,
                ledger=ledger,
                **settings.checking,
            )

        if initial is None or settings.allow_gui:
            return JobResult.of(against(initial))
        name = job.before or job.target
        result = against(state := self._states.take(name, initial))
        causes = {each.cause for each in result.checks if each.status == "unknown"}
        if not causes:
            self._states.put_back(name, state)
        elif "target" in causes and state.is_reused:
            # Limits on the work that a file may take count what earlier jobs spent on it.
            result = against(Reread(initial, {}))
        return JobResult.of(result)

    def close(self) -> None:
        self.connections.close()


def unjudged(error: Exception, ledger: Ledger) -> JobResult:
    """What was spent on the job is counted, though nothing came of it."""
    result = JobResult.failed(error)
    spent = replace(
        result.cost, model_calls=ledger.model_calls, tokens=ledger.tokens, cached_tokens=ledger.cached_tokens
    )
    return replace(result, cost=spent)
