"""One look at a target and its initial state: asks, gathers in batches, and asks again."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeVar

from ira_dsl.checkers.state import Content, State
from ira_dsl.evidence import Observation, Request
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Pending, Unknown
from ira_dsl.targets.base import DEFAULT_HOME, Target
from ira_dsl.targets.recording import RecordedState

T = TypeVar("T")

ROUND_TRIPS = Limit("paths that depend on other evidence", 24, "levels", "judge")


class Baseline(Target):
    """An initial state that many checks share. Each file is fetched and parsed once. Not for threads."""

    def __init__(self, target: Target) -> None:
        self.name, self.live = target.name, target.live
        self.contents: dict[str, Content] = {}
        self._target = target
        self._known: dict[Request, Observation] = {}

    def home(self) -> str:
        return self._target.home()

    def note_on_home(self) -> str | None:
        return self._target.note_on_home()

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        missing = [request for request in requests if request not in self._known]
        fresh = dict(zip(missing, self._target.gather(missing) if missing else (), strict=True))
        self._known |= {request: seen for request, seen in fresh.items() if seen.problem != "judge"}
        return [fresh.get(request) or self._known[request] for request in requests]

    def close(self) -> None:
        self._target.close()


class _Feed:
    """Fills one state from one target. A target that fails is not asked again in this inspection."""

    def __init__(self, target: Target) -> None:
        self.target, self.trips = target, 0
        self.failure: Unknown | None = None
        try:
            home = target.home()
        except Unknown as unknown:
            home, self.failure = DEFAULT_HOME, unknown
        self.state = State(home, live=target.live)

    def gather(self) -> bool:
        state = self.state
        # With its `stat`, a recorded file can also answer rules that are written later.
        state.want(*(Request("stat", each.args) for each in list(state.wanted) if each.kind == "read"))
        requests, state.wanted = list(state.wanted), {}
        if requests and self.failure is None:
            self.trips += 1
            try:
                state.observations.update(zip(requests, self.target.gather(requests), strict=True))
            except Unknown as unknown:
                self.failure = unknown
        if self.failure:
            state.observations.update(dict.fromkeys(requests, Observation.of_unknown(self.failure)))
        return bool(requests)

    def missing(self) -> Iterator[Request]:
        for request, seen in self.state.observations.items():
            if seen.problem == "absent" or (request.kind == "glob" and seen.facts.get("paths") == []):
                yield request

    def recorded(self) -> RecordedState:
        return RecordedState(self.target.name, self.state.home, self.state.live, self.state.observations)


class Inspection:
    def __init__(
        self,
        target: Target,
        before: Target | None = None,
        *,
        answer: str | None = None,
        from_memory: bool = False,
    ) -> None:
        self._final = _Feed(target)
        self._initial = None if before is None else self._final if before is target else _Feed(before)
        self._earlier: list[_Feed] = []
        self.state = self._final.state
        self.state.answer, self.state.unsaved_from_memory = answer, from_memory
        if self._initial:
            initial = self.state.initial = self._initial.state
            initial.initial = initial
            if isinstance(before, Baseline):
                initial.contents = before.contents

    @property
    def target(self) -> Target:
        return self._final.target

    @property
    def round_trips(self) -> int:
        return sum(feed.trips for feed in (*self._earlier, self._final))

    def resolve(self, read: Callable[[], T]) -> T:
        """Call `read` until it is no longer `Pending`, gathering what it asked for in between."""
        for _ in range(ROUND_TRIPS.most):
            try:
                return read()
            except Pending:
                if not self.gather():
                    break
        raise ROUND_TRIPS.exceeded("this rule")

    def gather(self) -> bool:
        """Fetch all that is wanted, in one round trip to each target. Return whether there was any."""
        return any([feed.gather() for feed in (self._final, self._initial) if feed])  # noqa: C419 - ask both

    def raise_if_cut_off(self) -> None:
        if self._final.failure:
            raise self._final.failure

    def notes_on_homes(self, evidence: Collection[str]) -> list[str]:
        """Name each state that has no `~`, if some of this evidence was missing in it."""
        notes = (
            feed.target.note_on_home()
            for feed, prefix in ((self._final, ""), (self._initial, "before: "))
            if feed and any(f"{prefix}{request}" in evidence for request in feed.missing())
        )
        return list(dict.fromkeys(filter(None, notes)))

    def look_again(self) -> None:
        """Forget the final state, which input is about to change. What was seen stays in the trace."""
        old = self.state
        self._earlier.append(self._final)
        self._final = _Feed(self.target)
        self.state = self._final.state
        self.state.initial, self.state.answer = old.initial, old.answer
        self.state.unsaved_from_memory = old.unsaved_from_memory

    def recorded(self) -> dict[str, RecordedState]:
        first, *later = (*self._earlier, self._final)
        states = {"final": first.recorded()}
        if self._initial:
            states["initial"] = self._initial.recorded()
        return states | {f"after input {number}": feed.recorded() for number, feed in enumerate(later, 1)}
