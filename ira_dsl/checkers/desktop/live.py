"""Asking a running machine."""

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.state import State
from ira_dsl.evidence import Observation, Request
from ira_dsl.outcomes import Unknown


def ask(state: State, kind: str, *args: str) -> Observation:
    """Observe something that a folder does not have. `kind` names a module of `targets/probe/live`."""
    if not state.live:
        raise Unknown(
            f"the target holds only files, and `{kind}` evidence needs a running machine; "
            "judge the machine itself, or a snapshot taken from it with these rules"
        )
    return state.observe(Request(kind, args))


@builtin("is_live()", live=True, internal=True)
def is_live(state: State) -> bool:
    """Is the target a running machine, or a recording of one, and not a folder?"""
    return state.live
