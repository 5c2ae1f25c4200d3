"""What bash's start-up files define, worked out without running them."""

from typing import Literal

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.state import State
from ira_dsl.outcomes import Unknown


@builtin('bash_startup("alias", "ll") == "ls -l"', internal=True)
def bash_startup(state: State, kind: Literal["variable", "export", "alias"], name: str) -> str:
    """A definition in a new interactive bash, or empty. Unknown where only running the files would tell."""
    from ira_dsl.checkers.apps.bash_reader import started_shell

    value = getattr(started_shell(state), kind)(name)
    if value is None:
        raise Unknown(f"{name} depends on commands that ~/.bashrc runs; judge the running machine")
    return str(value)
