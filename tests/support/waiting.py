"""Waiting for what another process brings about."""

import subprocess
import time
from collections.abc import Callable
from typing import Any


def wait_until(
    probe: Callable[[], Any], what: str, seconds: float = 120, process: subprocess.Popen | None = None
) -> Any:
    """Return what `probe` gives once it is true. With a `process`, give up as soon as that has ended."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        assert process is None or process.poll() is None, f"the process ended before {what}"
        time.sleep(pause)
        pause = min(pause * 1.1, 0.05)
    return found
