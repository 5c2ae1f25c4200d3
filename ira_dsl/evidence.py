"""What checkers ask of a target, and what comes back. Checkers and targets share nothing else.

File requests take one absolute path or pattern:

| Kind | Facts | Blob |
|---|---|---|
| `stat` | `kind` (`file`, `folder` or `other`), `size`, `mode`, `modified`, `link` (its target, or None) | |
| `read` | those of `stat`, and `locked`: LibreOffice has the file open | the bytes |
| `hash` | those of `stat`, and `sha256` | |
| `glob` | `paths`, absolute and sorted | |
| `tree` | `entries`: relative path to `kind` (also `link`), `size`, `mode`, `link`, `sha256` | |

`stat`, `read` and `hash` follow links, and are absent where nothing is; `read` and `hash` also for
anything but a regular file. `tree` does not follow links inside the folder, and is absent for anything but
a folder. `glob` is never absent. Any other kind names a module in `targets/probe/live`.
"""

import re
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from ira_dsl.outcomes import Absent, Unknown

FILE_KINDS = frozenset({"stat", "read", "hash", "glob", "tree"})

# `absent`, or the cause of an unknown.
Problem = Literal["absent", "target", "judge"]


def as_pattern(path: str) -> str:
    """Return the `glob` pattern that matches only this path."""
    return re.sub(r"[*?[{]", r"[\g<0>]", path)


class Request(NamedTuple):
    kind: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.kind, *self.args))


def worth_listing(requests: Collection[Request]) -> list[Request]:
    """A `stat` or `tree` beside a `read` goes without saying."""
    files = {request.args for request in requests if request.kind == "read"}
    return [each for each in requests if each.kind not in ("stat", "tree") or each.args not in files]


class Observation(NamedTuple):
    """The answer to one request. `facts` is plain JSON; `message` explains a `problem`."""

    facts: Mapping[str, Any] = MappingProxyType({})
    blob: bytes | None = None
    problem: Problem | None = None
    message: str = ""

    @classmethod
    def of_unknown(cls, unknown: Unknown) -> "Observation":
        return cls(problem=unknown.cause, message=str(unknown))

    def checked(self) -> "Observation":
        """Return the observation, or raise its problem as an outcome."""
        if self.problem == "absent":
            raise Absent(self.message)
        if self.problem is not None:
            raise Unknown(self.message, self.problem)
        return self
