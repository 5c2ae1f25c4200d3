"""The steps and the time that one condition may take. Whatever builds or walks a value pays from them."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar

from ira_dsl.limits import Limit

RULE_STEPS = Limit("the steps of one condition", 10_000_000, "steps")
RULE_TIME = Limit("the processor time of one condition", 7, "seconds")
LIST_LENGTH = Limit("a list that a rule builds", 2_000_000, "items")
TEXT_LENGTH = Limit("a text that a rule builds", 20_000_000, "characters")

CHARACTERS_PER_STEP = 32

_SECONDS_BETWEEN_LOOKS = 0.01
# A longer stretch without a step is a reader at work on a large file, and readers have their own limits.
_LONGEST_STEP = 0.5


class Exhausted(Exception):
    """The effort is spent. Unlike an outcome, nothing on the way up may set this aside."""

    def __init__(self, limit: Limit) -> None:
        self.unknown = limit.exceeded("this rule")


class Effort:
    """Time in which `files_opened` rose is not counted, so a rule may go through many files."""

    def __init__(self, files_opened: Callable[[], int]) -> None:
        self._files_opened, self._files = files_opened, files_opened()
        self._steps, self._seconds = 0, 0.0
        self._clock, self._next_look = time.thread_time(), time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def spend(self, steps: int = 1, longest: float = _LONGEST_STEP) -> None:
        self._steps += steps
        if self._steps > RULE_STEPS.most:
            raise Exhausted(RULE_STEPS)
        if time.monotonic() < self._next_look:
            return
        clock, files = time.thread_time(), self._files_opened()
        self._seconds += min(clock - self._clock, longest) if files == self._files else 0
        self._clock, self._files = clock, files
        if self._seconds > RULE_TIME.most:
            raise Exhausted(RULE_TIME)
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS


CURRENT: ContextVar[Effort | None] = ContextVar("effort", default=None)
"""None while a built-in reads the target, and outside of rules."""


def spend(steps: int = 0, *, however_long: bool = False) -> None:
    """A step stands for about 100 bytes that are kept. With none, only the time is checked."""
    if effort := CURRENT.get():
        effort.spend(steps, math.inf if however_long else _LONGEST_STEP)


def make_room(items: int) -> None:
    """Call this before making so many new values."""
    LIST_LENGTH.enforce(items, "the result")
    spend(items)
