"""Files whose bytes are not what their name says."""

from contextlib import suppress

from ira_dsl.checkers.state import Content, State
from ira_dsl.checkers.values import TargetPath
from ira_dsl.outcomes import Absent, Unknown


def refuse_misnamed(state: State, content: Content, real: str) -> None:
    """Renaming is not converting. A file that was misnamed from the start is not the agent's doing."""
    with suppress(Absent, Unknown):
        if state.before.read(TargetPath(content.path, state.home)).data == content.data:
            return
    raise Absent(f"{content.path} is named {content.suffix}, but its bytes are {real}")
