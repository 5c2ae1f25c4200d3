"""A folder that stands for `/`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn, cast

from ira_dsl.evidence import Observation, Problem, Request
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.base import DEFAULT_HOME, Target
from ira_dsl.targets.bounds import probe_limits
from ira_dsl.targets.probe.files import Files
from ira_dsl.targets.probe.paths import FolderRoot, Root
from ira_dsl.targets.probe.reply import Refusal
from ira_dsl.targets.probe.trip import answers


class FolderTarget(Target):
    live = False

    def __init__(self, root: Path, home: str = DEFAULT_HOME) -> None:
        self.name = str(root)
        self._folder = root.resolve()
        self._home = home
        for folder in (Path(os.path.abspath(root)), self._folder):
            if str(folder).endswith(home) and not self._has_home():
                raise UsageError(
                    f"{root} is itself a home folder, but a folder target stands for /; "
                    f"name {str(folder).removesuffix(home) or '/'}, or pass --home /"
                )

    def home(self) -> str:
        return self._home

    def note_on_home(self) -> str | None:
        if self._has_home():
            return None
        return (
            f"~ does not exist in {self.name}: the folder stands for /, and has no {self._home}; "
            "name the right folder, or move ~ with --home"
        )

    def _has_home(self) -> bool:
        (seen,) = gather_files(FolderRoot(str(self._folder)), [Request("stat", (self._home,))])
        return seen.problem != "absent"

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        if not self._folder.is_dir():
            raise Unknown(f"the folder {self.name} is gone")
        return gather_files(FolderRoot(str(self._folder)), requests)


def gather_files(root: Root, requests: Sequence[Request]) -> list[Observation]:
    """Answer file requests in this process."""
    answered = dict(answers(requests, Files(root, probe_limits()).answer, _refuse_live))
    return [
        Observation(facts, blob, cast(Problem | None, problem), message)
        for _, (facts, blob, problem, message) in sorted(answered.items())
    ]


def _refuse_live(kind: str, *args: str) -> NoReturn:
    raise Refusal("judge", f"a folder has no screen or processes; `{kind}` needs a running machine")
