"""Reads what a report is made from: traces, results as JSON, and the figures of a benchmark."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from ira_dsl.engine.result import Cost, Result, Verdict
from ira_dsl.engine.trace import TRACE_SUFFIX, Trace, read_trace
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import UsageError

T = TypeVar("T")

REPORTED_RUNS = Limit("runs in one report", 5_000, "runs", "judge")
RESULTS_SIZE = Limit("the size of a file of results", 128 * MB, "bytes", "judge")


@dataclass
class Figures:
    total: int
    tp: int
    fp: int
    tn: int
    fn: int
    undecided: int


@dataclass
class Disagreement:
    id: str
    label: bool
    app: str
    verdict: Verdict
    reward: float | None = None
    trace: str | None = None
    why: str | None = None
    reasons: list[str | None] = field(default_factory=list)


@dataclass
class Benchmark(Figures):
    """The output of `ira-dsl bench --format json`."""

    accuracy: float | None
    interval: tuple[float, float] | None
    precision: float | None
    recall: float | None
    by_app: dict[str, Figures]
    routes: dict[str, int]
    tokens: dict[str, float]
    seconds: dict[str, float]
    disagreements: list[Disagreement]


class Run(NamedTuple):
    name: str
    result: Result
    trace: Trace | None = None
    label: Disagreement | None = None


class _Listed(NamedTuple):
    """A run whose trace is yet to be read. `result` stands in if the trace is gone."""

    trace: Path | None
    name: str | None = None
    result: Result | None = None
    label: Disagreement | None = None


def _validated(adapter: TypeAdapter[T], value: Any, path: Path) -> T:
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise UsageError(f"{path} is no output of check, batch or bench: {where}: {first['msg']}") from None


def _json_values(path: Path) -> list[Any]:
    """One value, or one on each line."""
    if path.stat().st_size > RESULTS_SIZE.most:
        raise UsageError(str(RESULTS_SIZE.exceeded(str(path))))
    try:
        text = path.read_text(encoding="utf-8-sig")
        try:
            return [json.loads(text)]
        except json.JSONDecodeError:
            return [json.loads(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is neither a trace nor JSON: {error}") from None


def _trace_path(named: str | None, beside: Path) -> Path | None:
    """A relative name starts where the command was run, which is here or beside its output."""
    if not named or "\0" in named:
        return None
    return Path(named) if Path(named).exists() else beside.parent / named


class Sources:
    """Traces are read one at a time, since each may hold large files."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.benchmarks: list[Benchmark] = []
        self.notes: list[str] = []
        self._results = TypeAdapter(Result)
        self._listed = [each for path in dict.fromkeys(paths) for each in self._list(path)]
        self.files = [*paths, *(each.trace for each in self._listed if each.trace)]
        self.count = len(self._listed)
        if self.count > REPORTED_RUNS.most:
            raise UsageError(str(REPORTED_RUNS.exceeded("the report")))
        if not self._listed and not self.benchmarks:
            raise UsageError(f"there is no run to report in {', '.join(map(str, paths))}")
        self.only_disagreements = all(each.label for each in self._listed)

    def runs(self) -> Iterator[Run]:
        """Raises `UsageError` for a trace that cannot be read, unless its result is known without it."""
        for path, name, result, label in self._listed:
            try:
                trace = read_trace(path) if path and (result is None or path.is_file()) else None
            except UsageError as error:
                if result is None:
                    raise
                trace = None
                self.notes.append(str(error))
            if trace and (result is None or trace.run.result.verdict == result.verdict):
                found = trace.run.result
                yield Run(name or found.task or trace.run.rules.file, found, trace, label)
            elif result is not None:
                yield Run(name or result.task or "a run", result, None, label)

    def _list(self, path: Path) -> Iterator[_Listed]:
        if path.is_dir():
            yield from (_Listed(each) for each in sorted(path.rglob(f"*{TRACE_SUFFIX}")) if each.is_file())
        elif not path.is_file():
            raise UsageError(f"there is no file or folder {path}")
        elif path.suffix == TRACE_SUFFIX or zipfile.is_zipfile(path):
            yield _Listed(path)
        else:
            for value in _json_values(path):
                yield from self._from_json(value, path)

    def _from_json(self, value: Any, path: Path) -> Iterator[_Listed]:
        if isinstance(value, dict) and "disagreements" in value:
            self.benchmarks.append(benchmark := _validated(TypeAdapter(Benchmark), value, path))
            for each in benchmark.disagreements:
                result = Result(each.verdict, each.reward, [], Cost(), notes=list(filter(None, each.reasons)))
                yield _Listed(_trace_path(each.trace, path), each.id, result, each)
            return
        several = value.get("results") if isinstance(value, dict) else None
        for stored in several if isinstance(several, list) else [value]:
            result = _validated(self._results, stored, path)
            result.notes += [str(stored["error"])] if stored.get("error") else []
            name = stored.get("id", stored.get("file"))
            yield _Listed(_trace_path(result.trace, path), None if name is None else str(name), result)
