"""Judging on a Ray cluster. Each job is a task, which Ray runs again if it loses the worker or its node."""

import logging
import os
from contextlib import ExitStack

from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.trace import keep_trace
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.training.jobs import Job, JobResult, Settings, is_remote
from ira_dsl.training.parcels import StaysHere, judge_parcel, pack
from ira_dsl.training.processes import Processes
from ira_dsl.training.worker import Worker, charged, trace_path, unjudged
from ira_dsl.version import __version__

TRIES = 5
# A job on a remote machine mostly waits, so several share a core.
_CORE_FOR_WAITING = 0.25


def _installed_version() -> str:
    return __version__


class Cluster:
    """Rules are compiled or proposed here, so that all nodes judge alike. `here` gets what must stay."""

    def __init__(self, address: str, here: Processes) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise UsageError(
                "judging on Ray needs its package: install ira-dsl with the extra `ray`"
            ) from None
        self._ray, self._here, self._worker = ray, here, Worker()
        self._is_ours = not ray.is_initialized()
        try:
            if self._is_ours:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            theirs = ray.get(ray.remote(num_cpus=0)(_installed_version).remote())
            if theirs != __version__:
                raise RuntimeError(f"it has ira-dsl {theirs}, and this is {__version__}")
        except Exception as error:
            self.close()
            last_line = str(error).strip().rpartition("\n")[2]
            raise UsageError(f"cannot judge on the Ray cluster {address}: {last_line}") from None
        self.cores = int(ray.cluster_resources().get("CPU", 0))
        self._computing = ray.remote(num_cpus=1, max_retries=TRIES - 1)(judge_parcel)
        self._waiting = ray.remote(num_cpus=_CORE_FOR_WAITING, max_retries=TRIES - 1)(judge_parcel)

    def judge(self, job: Job, settings: Settings) -> JobResult:
        if settings.evaluator != "rules":
            return self._here.judge(job, settings)
        ledger = Ledger()
        try:
            with ExitStack() as stack:
                initial = self._worker.states_of(job, stack)[1] if job.rules is None else None
                rules = self._worker.rules_of(job, settings, initial, ledger)
            parcel = pack(job, settings, rules, ledger)
        except (UsageError, Unknown) as error:
            return unjudged(error, ledger)
        except StaysHere:
            return charged(self._here.judge(job, settings), ledger)
        task = self._waiting if is_remote(job.target) or is_remote(job.before) else self._computing
        try:
            result, trace = self._ray.get(task.remote(parcel))
        except self._ray.exceptions.RayError as error:
            return unjudged(Unknown(f"Ray could not judge this job: {str(error).strip()[-300:]}"), ledger)
        if trace is not None:  # Written anew, it has its own path in it, and this machine's seal.
            place = trace_path(job, settings)
            keep_trace(trace, result, None if isinstance(place, bool) else place)
        return result

    def close(self) -> None:
        self._worker.close()
        if self._is_ours:
            self._ray.shutdown()
