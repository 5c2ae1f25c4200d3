"""Running totals against limits, since a small file can ask for a great deal of work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from ira_dsl.limits import Limit

STYLE_STEPS = Limit("work to resolve the styles of a file", 10_000_000, "steps")


class Budget:
    def __init__(self, limit: Limit, path: str) -> None:
        self._limit, self._path = limit, path
        self.spent = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self._limit.most:
            raise self._limit.exceeded(self._path)


@contextmanager
def collector_paused() -> Iterator[None]:
    """While a large model is built, the garbage collector would walk all of it again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
