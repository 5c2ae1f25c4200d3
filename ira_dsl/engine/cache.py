"""Proposals by the hash of what they were made from. Processes that want the same one make it once."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ira_dsl.engine.housekeeping import PROPOSALS
from ira_dsl.storage import write_text
from ira_dsl.version import LANGUAGE_VERSION


def _stored(path: Path, is_usable: Callable[[str], bool]) -> str | None:
    with suppress(OSError, UnicodeError):
        text = path.read_text(encoding="utf-8")
        with suppress(OSError):
            os.utime(path)  # Pruning drops what was used longest ago.
        return text if is_usable(text) else None
    return None


def cached_proposal(
    identity: Sequence[str], propose: Callable[[], str], is_usable: Callable[[str], bool]
) -> tuple[Path, str]:
    """Return the proposal's file and text. A cache that cannot be written costs tokens, and nothing else."""
    key = hashlib.sha256(json.dumps([LANGUAGE_VERSION, *identity]).encode()).hexdigest()[:32]
    path = PROPOSALS.folder() / f"{key}.ira"
    if text := _stored(path, is_usable):
        return path, text
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock"), mode=0o600))
        if text := _stored(path, is_usable):
            return path, text
        text = propose()
        with suppress(OSError):
            write_text(path, text, private=True)
            PROPOSALS.note_written(path)
        return path, text
