"""How much of a deck is read."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from ira_dsl.checkers.office.budget import Budget
from ira_dsl.limits import MB, Limit

Read = TypeVar("Read")

SLIDES = Limit("slides in a deck", 5_000, "slides")
DECK_XML = Limit("XML read from one deck", 32 * MB, "bytes")
ITEMS = Limit("shapes, cells, paragraphs and runs in a deck", 150_000, "items")
CHARACTERS = Limit("text in a deck", 3_000_000, "characters")
GROUP_DEPTH = Limit("groups within groups", 50, "levels")
READING_TIME = Limit("processor time to read a deck", 5, "seconds")


class Effort(Budget):
    """Counts items, and time too: any number of small shapes can inherit from one huge definition."""

    def __init__(self, path: str) -> None:
        super().__init__(ITEMS, path)
        self._seconds, self._started, self._next_look = 0.0, 0.0, math.inf

    def timed(self, read: Callable[[], Read]) -> Read:
        """Slides are read when they are needed, so only the time within these calls adds up."""
        READING_TIME.enforce(self._seconds, self._path)
        self._started = time.thread_time()
        self._next_look = time.monotonic() + READING_TIME.most - self._seconds
        try:
            return read()
        finally:
            self._seconds += time.thread_time() - self._started
            self._next_look = math.inf

    def spend(self, amount: int) -> None:
        super().spend(amount)
        if time.monotonic() > self._next_look:  # This clock is much cheaper to read, and never slower.
            READING_TIME.enforce(self._seconds + time.thread_time() - self._started, self._path)
