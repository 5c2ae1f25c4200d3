"""Keeps the default trace folder and the cache within bounds. Only files that ira-dsl named are removed."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ira_dsl.limits import MB
from ira_dsl.storage import cache_folder, trace_folder

DAY = 86_400

# A caller that was just told where its trace is must still find it there.
_GRACE_SECONDS = 60
_TALLY, _TALLY_UNIT, _UNITS_BETWEEN_SWEEPS = ".written", 64 * 1024, 1024
_LEFTOVER = re.compile(r"\.[0-9a-f]{12}\.partial|[0-9a-f]{32}\.lock")
_DAY_FOLDER = re.compile(r"\d{4}-\d\d-\d\d")


class Stored(NamedTuple):
    used: float
    """When it was written or, in the cache, last used."""

    size: int
    path: Path


class Bounds(NamedTuple):
    size: float
    files: float
    days: float


class Store(NamedTuple):
    folder: Callable[[], Path]
    own_name: re.Pattern[str]
    bounds: Bounds

    def files(self) -> list[Stored]:
        """Newest first."""
        return sorted(self._matching(self.own_name), reverse=True)

    def prune(self, bounds: Bounds | None = None, *, grace: float = 0) -> list[Stored]:
        """Remove what is past the bounds, oldest first, and return it. Many processes may do so at once."""
        bounds, now, total = bounds or self.bounds, time.time(), 0
        removed = []
        for count, each in enumerate(self.files(), 1):
            total, age = total + each.size, max(0, now - each.used)
            is_past = total > bounds.size or count > bounds.files or age > bounds.days * DAY
            if is_past and age >= grace and _remove(each.path):
                removed.append(each)
        self._clear_leftovers(now - DAY)
        return removed

    def note_written(self, path: Path) -> None:
        """Prune after a folder's first file, and then after every 64 MB or 1,024 files.

        The tally grows by a byte for each 64 KB. Appending is atomic, so one process sees it fill up.
        """
        with suppress(OSError):
            units = path.stat().st_size // _TALLY_UNIT + 1
            with open(path.with_name(_TALLY), "ab", buffering=0) as tally:
                tally.write(bytes(units))
                end = tally.tell()
                if end > units and end // _UNITS_BETWEEN_SWEEPS == (end - units) // _UNITS_BETWEEN_SWEEPS:
                    return
                tally.truncate(1)
            self.prune(grace=_GRACE_SECONDS)

    def _day_folders(self) -> list[Path]:
        days = (each for each in self.folder().glob("*") if _DAY_FOLDER.fullmatch(each.name))
        return [each for each in days if not each.is_symlink()]

    def _matching(self, name: re.Pattern[str]) -> Iterator[Stored]:
        for folder in (self.folder(), *self._day_folders()):
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in (each for each in entries if name.fullmatch(each.name)):
                    with suppress(OSError):
                        status = entry.stat(follow_symlinks=False)
                        yield Stored(status.st_mtime, status.st_size, folder / entry.name)

    def _clear_leftovers(self, before: float) -> None:
        for leftover in self._matching(_LEFTOVER):
            if leftover.used < before:
                _remove(leftover.path)
        yesterday = time.strftime("%Y-%m-%d", time.gmtime(before))
        for folder in self._day_folders():
            with suppress(OSError):
                if folder.name < yesterday and {each.name for each in folder.iterdir()} <= {_TALLY}:
                    _remove(folder / _TALLY)
                    folder.rmdir()


def _remove(path: Path) -> bool:
    with suppress(OSError):
        path.unlink()
        return True
    return False


def proposal_folder() -> Path:
    return cache_folder() / "proposals"


TRACES = Store(trace_folder, re.compile(r"\d{6}-[0-9a-f]{10}\.trace"), Bounds(2048 * MB, 20_000, 30))
# Age alone removes no proposal: a new one would cost tokens, and would be another judge of the same task.
PROPOSALS = Store(proposal_folder, re.compile(r"[0-9a-f]{32}\.ira"), Bounds(256 * MB, 50_000, float("inf")))
