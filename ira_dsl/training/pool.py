"""Judges many jobs at once, on this machine's cores or on a Ray cluster."""

import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self

from ira_dsl.outcomes import UsageError
from ira_dsl.training.jobs import CONNECTION_FIELDS, Job, JobResult, Settings, anchored, is_id
from ira_dsl.training.processes import Processes, mostly_waits

if TYPE_CHECKING:
    from ira_dsl.training.cluster import Cluster

DEFAULT_CONCURRENCY = 64

JobLike = Job | Mapping[str, Any]

_DEFAULTS = (*CONNECTION_FIELDS, "variables", "answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """A job is a `Job`, or a mapping of its fields. A bad one gets a result like any other, and never raises.

    `concurrency` is how many jobs may wait for a machine or a model at once. `options` are the fields of
    `Settings`, and defaults for the jobs' connection options, `variables` and `answer`.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        concurrency: int = DEFAULT_CONCURRENCY,
        ray: str | None = None,
        **options: Any,
    ) -> None:
        workers = usable_cores() if workers is None else workers
        if min(workers, concurrency) < 1:
            raise UsageError("workers and concurrency must be at least 1")
        self._defaults = anchored({name: options.pop(name) for name in _DEFAULTS if name in options})
        self.settings = Settings.of(**options)
        self._processes = Processes(workers)
        self._cluster: Cluster | None = None
        if ray is not None:
            from ira_dsl.training import cluster

            self._cluster = cluster.Cluster(ray, self._processes)
            workers = max(workers, self._cluster.cores)
        # Each core has a second job at hand, so that it never waits for this process.
        self._computing, self._waiting = ThreadPoolExecutor(2 * workers), ThreadPoolExecutor(concurrency)
        self._most_under_way = 4 * workers + concurrency

    def job(self, fields: Mapping[str, Any], folder: Path | str = ".") -> Job:
        """Fill in the pool's defaults. Raises `UsageError`."""
        given = {name: value for name, value in fields.items() if value is not None}
        if isinstance(given.get("variables"), dict):
            given["variables"] = {**self._defaults.get("variables", {}), **given["variables"]}
        return Job.of(self._defaults | given, folder)

    def submit(self, job: JobLike) -> Future[JobResult]:
        if not isinstance(job, Job):
            try:
                job = self.job(fields := job)
            except UsageError as error:
                future = Future[JobResult]()
                future.set_result(refused(fields, error))
                return future
        executor = self._waiting if mostly_waits(job, self.settings) else self._computing
        return executor.submit(self._judge, job)

    async def judge(self, job: JobLike) -> JobResult:
        """For trainers that have a loop of their own. Gather as many of these as you like."""
        import asyncio

        return await asyncio.wrap_future(self.submit(job))

    def results(self, jobs: Iterable[JobLike | JobResult]) -> Iterator[JobResult]:
        """Yield results as they come, reading only a little ahead. One among the jobs is passed on."""
        finished: SimpleQueue[Future[JobResult]] = SimpleQueue()
        under_way = 0
        for job in jobs:
            if isinstance(job, JobResult):
                yield job
                continue
            self.submit(job).add_done_callback(finished.put)
            under_way += 1
            while under_way >= self._most_under_way or not finished.empty():
                under_way -= 1
                yield finished.get().result()
        for _ in range(under_way):
            yield finished.get().result()

    def _judge(self, job: Job) -> JobResult:
        try:
            result = (self._cluster or self._processes).judge(replace(job, metadata=None), self.settings)
        except Exception as error:
            result = JobResult.failed(error)
        result.id, result.metadata = job.id, job.metadata
        return result

    def close(self) -> None:
        """Jobs that are still under way are given up."""
        for executor in (self._computing, self._waiting):
            executor.shutdown(wait=False, cancel_futures=True)
        if self._cluster:
            self._cluster.close()
        self._processes.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def refused(fields: Mapping[str, Any], error: UsageError) -> JobResult:
    id = fields["id"] if is_id(fields.get("id")) else None
    return replace(JobResult.failed(error), id=id, metadata=fields.get("metadata"))
