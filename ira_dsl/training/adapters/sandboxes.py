"""A harness's sandbox as a target. Judging runs in a thread, and each round trip on the harness's loop."""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

from ira_dsl.limits import MB, Limit
from ira_dsl.targets.address import DEFAULT_TIMEOUT
from ira_dsl.targets.oneshot import SLOW_TRIP, OneShotTarget
from ira_dsl.targets.replies import Fault

SANDBOX_EVIDENCE_SIZE = Limit("evidence in one round trip to a sandbox", 256 * MB, "bytes")

SANDBOX = "sandbox://"
"""Stands for the sandbox, as the `target` of a job."""

T = TypeVar("T")

Execute = Callable[[list[str], int], Coroutine[Any, Any, tuple[str, str]]]
"""Runs a command for at most so many seconds, and gives its standard output and error."""


class SandboxTarget(OneShotTarget):
    """Make it on the loop, and use it through `off_the_loop`."""

    def __init__(self, name: str, execute: Execute, home: str | None) -> None:
        super().__init__(name, home, DEFAULT_TIMEOUT, SANDBOX_EVIDENCE_SIZE)
        self._run, self._loop = execute, asyncio.get_running_loop()

    def _execute(self, command: list[str], silence: float) -> tuple[str, str]:
        # Harnesses queue their commands, so being slow to start is no fault.
        running = asyncio.run_coroutine_threadsafe(self._run(command, round(silence + SLOW_TRIP)), self._loop)
        while not (wait([running], 1).done or running.cancelled()):
            if self._loop.is_closed():
                raise Fault("is gone: its harness has ended")
        try:
            return running.result()
        except Exception as error:
            raise Fault(f"could not run the probe: {type(error).__name__}: {str(error)[-200:]}") from None


async def off_the_loop(work: Callable[[], T]) -> T:
    """Not in the loop's own few threads: all of them could be waiting for commands that need one too."""
    executor = ThreadPoolExecutor(1)
    try:
        return await asyncio.wrap_future(executor.submit(contextvars.copy_context().run, work))
    finally:
        executor.shutdown(wait=False)
