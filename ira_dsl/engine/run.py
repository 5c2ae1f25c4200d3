"""What one evaluation carries with it: the state, bound variables, remembered values and its effort."""

from collections.abc import Callable
from operator import is_not
from typing import Any

from ira_dsl.checkers.core.index import Index
from ira_dsl.checkers.effort import Effort
from ira_dsl.checkers.state import State
from ira_dsl.compiler.terms import Term, Variable
from ira_dsl.evidence import Request
from ira_dsl.outcomes import Absent, NoValue, Pending


class Vacuous(Absent):
    """An `all` tested nothing. Inside another `all` that is true, but does not count as a test."""

    rank = 0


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
        states = self.states
        self.state = states[0]
        for state in states:
            state.touched = {}
        self.variables.clear()
        self._remembered: dict[tuple[Term, State], tuple[tuple[object, ...], Any]] = {}
        self.indexes: dict[object, tuple[tuple[object, ...], int, Index | None]] = {}
        self.effort = Effort(lambda: sum(len(state.contents) for state in states))
        self.spend = self.effort.spend
        self.inside_all = False

    def recall(self, term: Term, key: tuple[object, ...], code: Callable[["Run"], Any]) -> Any:
        """Evaluate `term` unless it was last evaluated for the very same `key`."""
        known = self._remembered.get((term, self.state))
        if known is None or (key and any(map(is_not, known[0], key))):
            known = self._remembered[term, self.state] = key, attempt(code, self)
        return value_of(known[1])

    def let(self, body: Term) -> Any:
        """Evaluate a let once for all conditions, and count what it read as read by each."""
        if (body, self.state) not in self._lets:
            outer = [state.touched for state in self.states]
            for state in self.states:
                state.touched = {}
            was_inside, self.inside_all = self.inside_all, False
            value = attempt(body.code, self)
            value = Absent(str(value)) if isinstance(value, Vacuous) else value
            self._lets[body, self.state] = value, [state.touched for state in self.states]
            self.inside_all = was_inside
            for state, touched in zip(self.states, outer, strict=True):
                state.touched = touched
        value, read = self._lets[body, self.state]
        for state, touched in zip(self.states, read, strict=True):
            state.touched.update(touched)
        return value_of(value)

    def worse_alternative(self, known: NoValue | None, new: NoValue) -> NoValue:
        """Like `worse`, in `or` and `any`, which an inner `all` over nothing settles by being true."""
        if self.inside_all and known and Pending not in (type(known), type(new)):
            return next((each for each in (known, new) if isinstance(each, Vacuous)), worse(known, new))
        return worse(known, new)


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


def as_value(code: Callable[[Run], Any], run: Run) -> Any:
    """Evaluate a truth that is negated, compared, listed or filtered on, rather than passed up."""
    try:
        return code(run)
    except Vacuous as vacuous:
        if run.inside_all:
            return True
        raise Absent(str(vacuous)) from None
