"""Where the cache and traces live, and how a file is written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def _user_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "ira-dsl"


def cache_folder() -> Path:
    return _user_folder("XDG_CACHE_HOME", ".cache")


def trace_folder() -> Path:
    return _user_folder("XDG_STATE_HOME", ".local/state") / "traces"


@contextmanager
def written_whole(path: Path, *, private: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path` and rename at the end, so that no reader ever sees half a file."""
    path = Path(os.path.realpath(path))
    if path.exists() and not path.is_file():
        # Renaming would replace a device or a pipe, such as /dev/null, instead of writing to it.
        with open(path, "wb") as stream:
            yield stream
        return
    path.parent.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        with open(descriptor, "wb") as stream:
            yield stream
        if not private and path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    with written_whole(path, private=private) as stream:
        stream.write(text.encode(errors="backslashreplace"))
