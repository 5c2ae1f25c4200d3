"""From a file of jobs to a file of results. Run again, it does what is left."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ira_dsl.api.targets import PathName
from ira_dsl.outcomes import UsageError
from ira_dsl.training.jobs import Job, JobId, JobResult, is_id
from ira_dsl.training.journal import Record, appending, numbered_lines, parse_object
from ira_dsl.training.pool import Pool, refused


@dataclass
class Tally:
    """Of all the results in the file, `earlier` of which were there already."""

    total: int | None = None
    earlier: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    without_reward: int = 0
    first_error: str | None = None

    def add(self, result: Record) -> None:
        self.verdicts[result["verdict"]] += 1
        if result["reward"] is None:
            self.without_reward += 1
            self.first_error = self.first_error or result.get("error")


def run_batch(
    jobs: PathName,
    results: PathName,
    pool: Pool,
    *,
    retry: bool = False,
    progress: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """Relative paths in a job start at the folder of `jobs`. With `retry`, null rewards are judged again."""
    jobs, results = Path(jobs).absolute(), Path(results)
    tally, done = Tally(None if jobs.is_fifo() else sum(1 for _ in numbered_lines(jobs))), set[JobId]()

    def is_kept(result: Record) -> bool:
        # A line with no id of its own is refused anew each time, since it may have moved or been mended.
        return is_id(result["id"]) and not (retry and result["reward"] is None)

    def count_earlier(result: Record) -> None:
        done.add(result["id"])
        tally.earlier += 1
        tally.add(result)

    with appending(results, is_kept, count_earlier) as add:
        for result in pool.results(_left_to_do(jobs, done, pool)):
            add(result.to_line())
            tally.add(vars(result))
            progress(tally)
    return tally


def _left_to_do(path: Path, done: set[JobId], pool: Pool) -> Iterator[Job | JobResult]:
    seen, folder = set[JobId](), Path.cwd() if path.is_fifo() else path.parent
    for number, line in numbered_lines(path):
        fields: Record = {}
        try:
            fields = parse_object(line, f"line {number}")
            if not is_id(id := fields.get("id")):
                raise UsageError(f"line {number} needs an `id`: text or a whole number")
            if id in seen:
                raise UsageError(f"line {number} repeats the id {id!r}")
        except UsageError as error:
            yield replace(refused(fields, error), id=None)
            continue
        seen.add(fields["id"])
        if id not in done:
            try:
                yield pool.job(fields, folder)
            except UsageError as error:
                yield refused(fields, UsageError(f"line {number}: {error}"))
