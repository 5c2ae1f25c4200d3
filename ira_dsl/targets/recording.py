"""A state that was recorded in a snapshot or a trace. What was not recorded is unknown, never absent."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ira_dsl.evidence import FILE_KINDS, Observation, Problem, Request
from ira_dsl.outcomes import UsageError
from ira_dsl.targets.archive import Archive, digest, read_archive
from ira_dsl.targets.base import Target
from ira_dsl.targets.shapes import is_well_formed


def _is_sound(request: Request, seen: Observation) -> bool:
    return (
        all(isinstance(text, str) for text in (request.kind, *request.args, seen.message))
        and (request.kind not in FILE_KINDS or len(request.args) == 1)
        and seen.problem in (None, *get_args(Problem))
        and isinstance(seen.facts, dict)
        and isinstance(seen.blob, bytes | None)
        and is_well_formed(request.kind, seen)
    )


class RecordedState(NamedTuple):
    target: str
    home: str
    live: bool
    observations: Mapping[Request, Observation]

    def to_json(self, blobs: dict[str, bytes]) -> dict[str, Any]:
        """Each blob is put in `blobs`, and named by its hash."""
        entries = []
        for request, seen in self.observations.items():
            name = None
            if seen.blob is not None:
                blobs[name := digest(seen.blob)] = seen.blob
            entries.append(request._asdict() | seen._asdict() | {"facts": dict(seen.facts), "blob": name})
        return self._asdict() | {"observations": entries}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], blobs: Mapping[str, bytes]) -> "RecordedState":
        observations = {
            Request(entry["kind"], tuple(entry["args"])): Observation(
                entry["facts"], entry["blob"] and blobs[entry["blob"]], entry["problem"], entry["message"]
            )
            for entry in stored["observations"]
        }
        if not isinstance(stored["home"], str) or not all(
            map(_is_sound, observations, observations.values())
        ):
            raise TypeError("an observation is malformed")
        return cls(stored["target"], stored["home"], stored["live"], observations)


class Recording(Target):
    """`initial` and `answer` are what the recorded run was given besides its final state."""

    def __init__(self, name: str, state: RecordedState) -> None:
        self.name, self.live, self.state = name, state.live, state
        self.initial: Recording | None = None
        self.answer: str | None = None

    @classmethod
    def open(cls, path: Path) -> "Recording":
        return cls.of(str(path), read_archive(path))

    @classmethod
    def of(cls, name: str, archive: Archive) -> "Recording":
        try:
            stored = archive.manifest["states"]
            final = cls(name, RecordedState.from_json(stored["final"], archive.blobs))
            if "initial" in stored:
                final.initial = cls(name, RecordedState.from_json(stored["initial"], archive.blobs))
        except (KeyError, TypeError) as error:
            raise UsageError(f"{name} is damaged: its states cannot be read ({error})") from None
        final.answer = archive.manifest.get("answer")
        return final

    def home(self) -> str:
        return self.state.home

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        known = self.state.observations
        if all(request in known for request in requests):
            return [known[request] for request in requests]
        from ira_dsl.targets.inference import Inference

        inference = Inference(known)
        return [
            inference.answer(request) or Observation(problem="judge", message=self._not_recorded(request))
            for request in requests
        ]

    def _not_recorded(self, request: Request) -> str:
        return (
            f"`{request}` was not recorded in {self.name}; take the snapshot with these rules, or with --keep"
        )
