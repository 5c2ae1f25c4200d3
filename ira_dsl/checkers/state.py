"""One state of a machine, as checkers see it: the evidence gathered so far, and what is still wanted."""

import posixpath
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from ira_dsl.checkers.values import TargetPath
from ira_dsl.evidence import FILE_KINDS, Observation, Request
from ira_dsl.outcomes import Absent, Pending, Unknown

Parsed = TypeVar("Parsed")

OFFICE_SUFFIXES = frozenset({".xlsx", ".xlsm", ".ods", ".csv", ".docx", ".odt", ".pptx", ".odp"})


class Content:
    """A file's bytes, and whatever has been parsed from them."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        self.name = posixpath.basename(path)
        self.suffix = posixpath.splitext(path)[1].lower()
        self._parsed: dict[object, object] = {}

    def parse(self, parser: Callable[["Content"], Parsed]) -> Parsed:
        """Run `parser` once for this file, however many rules ask. Its refusal is remembered too."""
        if parser not in self._parsed:
            try:
                self._parsed[parser] = parser(self)
            except (Absent, Unknown) as outcome:
                self._parsed[parser] = outcome
        parsed = self._parsed[parser]
        if isinstance(parsed, Absent | Unknown):
            raise parsed.with_traceback(None)
        return cast(Parsed, parsed)


class State:
    """Reading what has not been gathered raises `Pending`, which checkers let pass.

    A checker that needs several things calls `want` on all of them first, so they share a round trip.
    """

    def __init__(self, home: str, *, live: bool = False) -> None:
        self.home = home
        self.live = live
        self.initial: State | None = None
        self.answer: str | None = None
        self.unsaved_from_memory = False
        self.observations: dict[Request, Observation] = {}
        self.wanted: dict[Request, None] = {}
        self.touched: dict[Request, None] = {}
        self.contents: dict[str, Content] = {}

    @property
    def before(self) -> "State":
        if self.initial is None:
            raise Unknown("no initial state was given; pass one with --before")
        return self.initial

    def absolute(self, path: str) -> str:
        """Spell a path in one way. A relative one starts at `~`; `..` is left to the target's links."""
        if isinstance(path, TargetPath):
            path = path.portable
        if not path or "\0" in path:
            raise Absent(f"{path!r} is not a path")
        if path == "~" or path.startswith("~/"):
            path = self.home + path[1:]
        parts = posixpath.join(self.home, path).split("/")
        return "/" + "/".join(part for part in parts if part not in ("", "."))

    def request(self, kind: str, path: str) -> Request:
        return Request(kind, (self.absolute(path),))

    def want(self, *requests: Request) -> None:
        for request in requests:
            self.touched[request] = None
            if request not in self.observations:
                self.wanted[request] = None

    def observe(self, request: Request) -> Observation:
        self.want(request)
        if request not in self.observations:
            raise Pending
        return self.observations[request].checked()

    def facts(self, kind: str, path: str) -> Mapping[str, Any]:
        return self.observe(self.request(kind, path)).facts

    def read_again(self, prefix: str) -> None:
        """Drop what earlier trips saw of the paths that start with `prefix`, and want it afresh."""
        stale = [
            old for old in self.observations if old.kind in FILE_KINDS and old.args[0].startswith(prefix)
        ]
        for request in stale:
            del self.observations[request]
            self.contents.pop(request.args[0], None)
        self.want(*stale)

    def want_file(self, path: str) -> None:
        self.want(*self._sources(self.absolute(path)))

    def read(self, path: str) -> Content:
        path = self.absolute(path)
        sources = self._sources(path)
        self.want(*sources)
        if path not in self.contents or sources[-1] not in self.observations:
            blobs = (self.observe(source).blob for source in sources)
            data = next((blob for blob in blobs if blob is not None), b"")
            self.contents.setdefault(path, Content(path, data))
        return self.contents[path]

    def _sources(self, path: str) -> list[Request]:
        """`unsaved` has a blob only where the running application holds changes, and then it wins."""
        on_disk = Request("read", (path,))
        if self.unsaved_from_memory and self.live and posixpath.splitext(path)[1].lower() in OFFICE_SUFFIXES:
            return [Request("unsaved", (path,)), on_disk]
        return [on_disk]
