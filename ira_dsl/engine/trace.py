"""The trace of a verdict: the rules, all evidence, every model exchange and the versions used."""

import os
import sys
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from ira_dsl.compiler.modules import Libraries
from ira_dsl.compiler.program import Program
from ira_dsl.engine.housekeeping import TRACES
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.result import Result
from ira_dsl.engine.score import Scoring
from ira_dsl.grammar.syntax import Source
from ira_dsl.outcomes import UsageError
from ira_dsl.storage import trace_folder
from ira_dsl.targets.archive import Archive, read_archive, write_archive
from ira_dsl.targets.recording import RecordedState, Recording
from ira_dsl.version import LANGUAGE_VERSION, __version__

TRACE_SUFFIX = ".trace"


@dataclass
class StoredRules:
    file: str
    text: str
    libraries: dict[str, str]
    variables: dict[str, str]

    @classmethod
    def of(cls, program: Program) -> Self:
        return cls(program.source.name, program.source.text, program.library_sources, program.variables)

    def compiled(self) -> Program:
        """With its libraries as they were then."""
        return Program(Source(self.file, self.text), Libraries(recorded=self.libraries), self.variables)


@dataclass
class StoredRun:
    """The `run` of a trace's manifest. A snapshot has none."""

    rules: StoredRules
    scoring: Scoring
    unsaved_from_memory: bool
    result: Result
    exchanges: list[dict[str, Any]]


class Trace(NamedTuple):
    run: StoredRun
    recording: Recording
    archive: Archive


def fresh_trace_path() -> Path:
    """Traces are kept in a folder for each day, so that old ones can be dropped without listing them."""
    day, moment = time.strftime("%Y-%m-%d %H%M%S", time.gmtime()).split()
    return trace_folder() / day / f"{moment}-{os.urandom(5).hex()}{TRACE_SUFFIX}"


def _evidence(
    inspection: Inspection, states: Mapping[str, RecordedState], blobs: dict[str, bytes]
) -> dict[str, Any]:
    return {
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "versions": {"ira-dsl": __version__, "language": LANGUAGE_VERSION, "python": sys.version.split()[0]},
        "answer": inspection.state.answer,
        "states": {name: state.to_json(blobs) for name, state in states.items()},
    }


def write_snapshot(path: Path, inspection: Inspection) -> None:
    blobs: dict[str, bytes] = {}
    states = {"final": inspection.recorded()["final"]}
    write_archive(path, Archive(_evidence(inspection, states, blobs), blobs))


def trace_archive(
    program: Program, inspection: Inspection, scoring: Scoring, ledger: Ledger, result: Result
) -> Archive:
    run = StoredRun(
        StoredRules.of(program), scoring, inspection.state.unsaved_from_memory, result, ledger.exchanges
    )
    blobs = dict(ledger.attachments)
    return Archive(_evidence(inspection, inspection.recorded(), blobs) | {"run": asdict(run)}, blobs)


def keep_trace(archive: Archive, result: Result, path: Path | None) -> None:
    """Write it to `path`, or to the default folder. The result says where it is, or why it is not."""
    place = path or fresh_trace_path()
    result.trace = archive.manifest["run"]["result"]["trace"] = str(place)
    try:
        write_archive(place, archive)
    except OSError as error:
        result.trace = None
        result.notes.append(f"the trace {place} could not be written: {error.strerror or error}")
    if path is None:
        TRACES.note_written(place)


def read_trace(path: Path) -> Trace:
    from pydantic import TypeAdapter, ValidationError

    archive = read_archive(path)
    if "run" not in archive.manifest:
        raise UsageError(f"{path} is a snapshot, which holds no rules; judge it with `check --target`")
    try:
        run = TypeAdapter(StoredRun).validate_python(archive.manifest["run"])
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{path} is damaged: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    return Trace(run, Recording.of(str(path), archive), archive)
