"""What a test needs from the machine, and what happens when it is not there."""

import os
import shutil
from pathlib import Path
from typing import NoReturn

import pytest

PROJECT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("IRA_SHARED", PROJECT.parent / "shared"))


def unavailable(reason: str) -> NoReturn:
    """Skip on a developer's machine; in CI, where everything is installed, fail."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def require_programs(*programs: str) -> None:
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"])
    missing = [program for program in programs if shutil.which(program, path=search) is None]
    if missing:
        unavailable(f"needs {', '.join(missing)}; `make system-packages` installs it on Debian")


def shared_files(pattern: str) -> list[Path]:
    """Other people's files, which are not in the project. Tests parametrised by none are skipped."""
    return sorted(SHARED.glob(pattern))
