"""`file_exists`, `glob` and `file`."""

import posixpath
from datetime import datetime, timedelta
from typing import Any, Literal

from ira_dsl.checkers.declare import Finding, builtin, member, record
from ira_dsl.checkers.files.lines import lines_of
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import TargetPath, Tolerant, is_number
from ira_dsl.evidence import Request, as_pattern
from ira_dsl.outcomes import Absent

Kind = Literal["file", "folder", "other"]


class Mode(str, Tolerant):
    """Permissions in octal. "644" also equals "0644", 0o644, and 644 as people type it."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        if is_number(other):
            return other == int(self, 8) or (other > 0o777 and other == int(self))
        return isinstance(other, str) and other.removeprefix("0o").lstrip("0") == self.lstrip("0")


@record("file", 'file("~/todo.txt")')
class File:
    """A file or folder. Two are equal when they hold the same bytes."""

    # Each field asks for no more than it needs, so that the size of a huge file can be read.
    def __init__(self, state: State, path: str) -> None:
        self._state = state
        self._path = state.absolute(path)

    def __str__(self) -> str:
        return TargetPath(self._path, self._state.home).portable

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, File):
            self._stat("kind")  # A missing file is not merely unequal.
            return False
        self._want_bytes()
        other._want_bytes()
        if self.kind != other.kind:
            return False
        if self.kind == "folder":
            return self.hashes == other.hashes
        return self.size == other.size and self.sha256 == other.sha256

    def __hash__(self) -> int:
        self._want_bytes()
        return hash(self.kind == "file" and self.sha256)

    def _want_bytes(self) -> None:
        self._state.want(*(Request(kind, (self._path,)) for kind in ("stat", "hash", "tree")))

    def _stat(self, fact: str) -> Any:
        return self._state.facts("stat", self._path)[fact]

    @property
    @member('"milk" in file.text')
    def text(self) -> str:
        """Its UTF-8 text, which usually ends in a line break."""
        return text_of(self._state.read(self._path))

    @property
    @member('file.lines[0] == "To do"')
    def lines(self) -> list[str]:
        """Its lines, less their endings and any blank ones at the end."""
        return self._state.read(self._path).parse(lines_of)

    @property
    @member('file.name == "todo.txt"')
    def name(self) -> str:
        """The last part of its path."""
        self._stat("kind")  # What is not there has no name.
        return posixpath.basename(self._path)

    @property
    @member("file.size > 0")
    def size(self) -> int:
        """In bytes."""
        return int(self._stat("size"))

    @property
    @member('file.kind == "file"')
    def kind(self) -> Kind:
        """What it is, through links."""
        kind: Kind = self._stat("kind")
        return kind

    @property
    @member('file.mode != "777"')
    def mode(self) -> Mode | int:
        """Permissions as octal text, such as "644"."""
        return Mode(f"{self._stat('mode') & 0o7777:03o}")

    @property
    @member("file.modified > date(2000, 1, 1)")
    def modified(self) -> datetime:
        """When it was last written, in UTC."""
        try:
            return datetime(1970, 1, 1) + timedelta(seconds=int(self._stat("modified")))
        except OverflowError:
            raise Absent(f"{self._path} has an impossible date") from None

    @property
    @member("file.link == None")
    def link(self) -> str | None:
        """The path that a symbolic link points to, made absolute; None for anything else."""
        target = self._stat("link")
        if target is None:
            return None
        absolute = posixpath.normpath(posixpath.join(posixpath.dirname(self._path), target))
        return TargetPath(absolute, self._state.home)

    @property
    @member('file.sha256 != before(file("~/todo.txt").sha256)')
    def sha256(self) -> str:
        """The hash of its bytes."""
        return str(self._state.facts("hash", self._path)["sha256"])

    @property
    @member('"ada.txt" in file("~/Letters").hashes')
    def hashes(self) -> dict[str, str]:
        """Of a folder: each file's relative path, at any depth, to its sha256."""
        entries = self._state.facts("tree", self._path)["entries"]
        return {name: entry["sha256"] for name, entry in sorted(entries.items()) if entry["kind"] == "file"}


@builtin('file_exists("~/todo.txt")')
def file_exists(state: State, path: str) -> Finding:
    """Is a file or folder there?"""
    try:
        kind = state.facts("stat", path)["kind"]
    except Absent:
        return Finding(False, f"{path} does not exist")
    if kind != "folder" and path.endswith(("/", "/.")):
        return Finding(False, f"{path} is not a folder")
    return Finding(True, f"{path} exists")


@builtin('len(glob("~/Letters/*.txt")) == 2')
def glob(state: State, pattern: str) -> list[str]:
    """The matching paths, sorted. `**` spans folders."""
    try:
        absolute = state.absolute(pattern)
    except Absent:
        return []
    if absolute.startswith(f"{state.home}/"):
        absolute = as_pattern(state.home) + absolute[len(state.home) :]
    return [TargetPath(path, state.home) for path in state.facts("glob", absolute)["paths"]]


@builtin('file("~/Letters/ada.txt") == before(file("~/Letters/ada.txt"))')
def file(state: State, path: str) -> File:
    """A file or folder. `==` compares bytes, which shows that a copy or move is right."""
    return File(state, path)
