"""Sends one action of the mouse or keyboard, and finds out what it changed."""

import time
from collections.abc import Iterator, Mapping, Sequence

from ira_dsl.checkers.display import show
from ira_dsl.engine.inspection import Inspection
from ira_dsl.evidence import Observation, Request
from ira_dsl.model.agent.workbench import Sight, Workbench, sight_of
from ira_dsl.outcomes import UsageError

TIME_TO_REACT = 0.7

_WINDOWS, _SCREEN = Request("windows"), Request("screenshot")

Seen = Mapping[Request, Observation]


def _look(inspection: Inspection, requests: Sequence[Request]) -> Seen:
    inspection.state.want(*requests)
    inspection.gather()
    inspection.raise_if_cut_off()
    return {request: inspection.state.observations[request] for request in requests}


def _window_changes(old: Seen, new: Seen) -> Iterator[str]:
    before, after = (
        [each["title"] for each in seen[_WINDOWS].facts.get("windows", ())] for seen in (old, new)
    )
    if before != after:
        yield f"the windows' titles were {show(before)}, and are {show(after)}"


def _altered(path: str, old: Seen, new: Seen) -> bool:
    """On disk, or in LibreOffice's memory."""
    stat, modified = Request("stat", (path,)), Request("modified", (path,))
    return old[stat].facts != new[stat].facts or (
        modified in old and old[modified].facts != new[modified].facts
    )


def send_input(bench: Workbench, action: str) -> Sight:
    """The action, and the states on both sides of it, become part of the trace."""
    inspection = bench.inspection
    reads = {
        request.args[0]: seen
        for name, state in inspection.recorded().items()
        if name != "initial"
        for request, seen in state.observations.items()
        if request.kind == "read"
    }
    watched = [_WINDOWS, _SCREEN, *(Request("stat", (path,)) for path in reads)]
    watched += [Request("modified", (path,)) for path, seen in reads.items() if seen.facts.get("locked")]
    old = _look(inspection, watched)
    inspection.look_again()
    (sent,) = _look(inspection, [Request("input", (action,))]).values()
    if sent.problem:
        raise UsageError(sent.message)
    time.sleep(TIME_TO_REACT)
    new = _look(inspection, watched)
    altered = [path for path in reads if _altered(path, old, new)]
    bench.spoiled += altered
    changes = [*_window_changes(old, new), *(f"{path} was changed" for path in altered)]
    changes.append(
        "the screen looks the same" if old[_SCREEN].blob == new[_SCREEN].blob else "the screen changed"
    )
    return sight_of(bench.value("screenshot()"))._replace(text="; ".join(changes))
