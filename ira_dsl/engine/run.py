"""What one evaluation carries with it: the state, bound variables, remembered values and a budget."""

import time
from collections.abc import Callable
from operator import is_not
from typing import Any

from ira_dsl.checkers.state import State
from ira_dsl.compiler.terms import Term, Variable
from ira_dsl.evidence import Request
from ira_dsl.limits import Limit
from ira_dsl.outcomes import NoValue, Unknown

RULE_STEPS = Limit("the steps of one condition", 10_000_000, "steps")
RULE_TIME = Limit("the processor time of one condition's loops", 8, "seconds")

_STEPS_BETWEEN_CLOCKS = 64


class Exhausted(Exception):
    """The budget is spent. Unlike an outcome, nothing on the way up may set this aside."""

    def __init__(self, limit: Limit) -> None:
        self.unknown: Unknown = limit.exceeded("this rule")


class Run:
    """With `exhaustive`, nothing is skipped for being settled, so all that a rule could read is asked for."""

    def __init__(self, state: State, *, exhaustive: bool = False) -> None:
        self.state = state
        self.states = list(dict.fromkeys([state, state.initial or state]))
        self.exhaustive = exhaustive
        self.variables: dict[Variable, Any] = {}
        self._lets: dict[tuple[Term, State], tuple[Any, list[dict[Request, None]]]] = {}
        self.begin()

    def begin(self) -> None:
        """Start on another condition."""
        self.state = self.states[0]
        for state in self.states:
            state.touched = {}
        self.variables.clear()
        self.remembered: dict[tuple[Term, State], tuple[tuple[object, ...], Any]] = {}
        self.steps = 0
        self.next_clock = _STEPS_BETWEEN_CLOCKS
        self.deadline: float | None = None
        # How `all` knows that it tested something: see `loops.py`.
        self.inside_all = False
        self.alls_finished = 0
        self.leaves_tested = 0

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps < self.next_clock:
            return
        self.next_clock = self.steps + _STEPS_BETWEEN_CLOCKS
        # The clock starts here, so that opening a large file does not count against the loop over it.
        now = time.thread_time()
        self.deadline = self.deadline or now + RULE_TIME.most
        if self.steps > RULE_STEPS.most or now > self.deadline:
            raise Exhausted(RULE_STEPS if self.steps > RULE_STEPS.most else RULE_TIME)

    def recall(self, term: Term, key: tuple[object, ...], code: Callable[["Run"], Any]) -> Any:
        """Evaluate `term` unless it was last evaluated for the very same `key`."""
        known = self.remembered.get((term, self.state))
        if known is None or any(map(is_not, known[0], key)):
            known = self.remembered[term, self.state] = key, attempt(code, self)
        return value_of(known[1])

    def let(self, body: Term) -> Any:
        """Evaluate a let once for all conditions, and count what it read as read by each."""
        if (body, self.state) not in self._lets:
            outer = [state.touched for state in self.states]
            for state in self.states:
                state.touched = {}
            was_inside, self.inside_all = self.inside_all, False
            self._lets[body, self.state] = attempt(body.code, self), [state.touched for state in self.states]
            self.inside_all = was_inside
            for state, touched in zip(self.states, outer, strict=True):
                state.touched = touched
        value, read = self._lets[body, self.state]
        for state, touched in zip(self.states, read, strict=True):
            state.touched.update(touched)
        return value_of(value)


def attempt(code: Callable[[Run], Any], run: Run) -> Any:
    """Return the value, or the outcome that stands in its place."""
    try:
        return code(run)
    except NoValue as outcome:
        return outcome


def value_of(attempted: Any) -> Any:
    if isinstance(attempted, NoValue):
        raise attempted.with_traceback(None)
    return attempted


def worse(known: NoValue | None, new: NoValue) -> NoValue:
    return new if known is None or new.rank > known.rank else known
