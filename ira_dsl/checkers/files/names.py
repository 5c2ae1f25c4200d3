"""Files whose bytes are not what their name says."""

from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent


def refuse_misnamed(state: State, content: Content, real: str) -> None:
    """Renaming is not converting. A file that was misnamed from the start is not the agent's doing."""
    try:
        if state.initial is not None and state.initial.read(content.path).data == content.data:
            return
    except Absent:
        pass
    raise Absent(f"{content.path} is named {content.suffix}, but its bytes are {real}")
