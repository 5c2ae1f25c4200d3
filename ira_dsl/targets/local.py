"""The machine that the judge runs on."""

from collections.abc import Sequence
from pathlib import Path

from ira_dsl.evidence import Observation, Request
from ira_dsl.targets.base import Target
from ira_dsl.targets.folder import gather_files
from ira_dsl.targets.probe.paths import Root


class LocalTarget(Target):
    name = "local"
    live = True

    def __init__(self, home: str | None = None) -> None:
        self._home = home or str(Path.home())

    def home(self) -> str:
        return self._home

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        return gather_files(Root(), requests)
