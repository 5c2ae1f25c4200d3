"""Judges jobs in this process, from any number of threads."""

import os
import re
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path

from ira_dsl.api.rules import Rules
from ira_dsl.api.targets import given_or_recorded
from ira_dsl.engine.judging import Ledger, Verifier
from ira_dsl.engine.result import Result
from ira_dsl.engine.trace import TRACE_SUFFIX
from ira_dsl.targets.base import Target
from ira_dsl.training.caches import Connections, InitialStates, Reread, RuleCache
from ira_dsl.training.jobs import Job, JobResult, Settings


def trace_path(job: Job, settings: Settings) -> Path | bool:
    """As `Rules.check` takes it."""
    if isinstance(settings.traces, bool):
        return settings.traces
    name = re.sub(r"[^A-Za-z0-9_]+", "-", "job" if job.id is None else str(job.id)).lstrip("-")[:80]
    return Path(settings.traces, f"{name}-{os.urandom(5).hex()}{TRACE_SUFFIX}")


class Worker:
    def __init__(self) -> None:
        self.rules, self.connections, self._states = RuleCache(), Connections(), InitialStates()

    def judge(
        self,
        job: Job,
        settings: Settings,
        *,
        final: Target | None = None,
        initial: Target | None = None,
        rules: Rules | None = None,
        spent: Ledger | None = None,
    ) -> JobResult:
        """Never raises: a job that cannot be judged has a null reward. Keywords replace the job's fields."""
        ledger, verifier = replace(spent or Ledger(), started=time.perf_counter()), None
        try:
            with ExitStack() as stack:
                final, initial = self.states_of(job, stack, final, initial)
                if settings.evaluator != "rules":
                    from ira_dsl.training.evaluation.judges import paper_judge

                    rules, verifier = paper_judge(job, settings, final, ledger)
                rules = rules or self.rules_of(job, settings, initial, ledger)
                result = self._check(rules, job, settings, final, initial, ledger, verifier)
        except Exception as error:
            result = unjudged(error, ledger)
        result.id = job.id
        return result

    def states_of(
        self, job: Job, stack: ExitStack, final: Target | None = None, initial: Target | None = None
    ) -> tuple[Target, Target | None]:
        final = final or stack.enter_context(self.connections.opened(job.target, job.connection))
        if initial is None and job.before is not None:
            initial = stack.enter_context(self.connections.opened(job.before, job.connection))
        return final, given_or_recorded(final, initial, None)[0]

    def rules_of(self, job: Job, settings: Settings, initial: Target | None, ledger: Ledger) -> Rules:
        if job.rules is not None:
            return self.rules.load(job.rules, job.variables, settings.libraries, strict=settings.strict)
        from ira_dsl.api.proposals import proposed_rules

        pictures = job.screenshots, job.final_screenshot
        return proposed_rules(job.instruction or "", initial, settings.model, ledger, *pictures)

    def _check(
        self,
        rules: Rules,
        job: Job,
        settings: Settings,
        final: Target,
        initial: Target | None,
        ledger: Ledger,
        verifier: Verifier | None,
    ) -> JobResult:
        trace = trace_path(job, settings)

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


@cache
def shared_worker() -> Worker:
    """For hosts that spread the work themselves, and call us from their own threads and processes."""
    return Worker()


os.register_at_fork(after_in_child=shared_worker.cache_clear)


def charged(result: JobResult, ledger: Ledger) -> JobResult:
    """Add what was spent on the job before it was given up, or handed on."""
    result.cost.model_calls += ledger.model_calls
    result.cost.tokens += ledger.tokens
    result.cost.cached_tokens += ledger.cached_tokens
    return result


def unjudged(error: Exception, ledger: Ledger) -> JobResult:
    return charged(JobResult.failed(error), ledger)
