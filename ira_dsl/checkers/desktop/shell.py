"""Commands, run where they can change nothing."""

from dataclasses import dataclass
from typing import Annotated

from ira_dsl.checkers.declare import Doc, builtin, record
from ira_dsl.checkers.desktop.live import ask
from ira_dsl.checkers.display import show
from ira_dsl.checkers.state import State
from ira_dsl.limits import MB, Limit

COMMAND_TIME = Limit("time for a command", 8, "seconds")
COMMAND_OUTPUT = Limit("output of a command", 4 * MB, "bytes")


@record("command", 'shell("echo hello")', live=True)
@dataclass(frozen=True)
class Command:
    """What a command gave."""

    line: str
    stdout: Annotated[str, Doc("Its output, with the last newline.", 'command.stdout.strip() == "hello"')]
    stderr: Annotated[str, Doc("Its error output.", 'command.stderr == ""')]
    exit_code: Annotated[int, Doc("0 for success.", "command.exit_code == 0")]

    def __str__(self) -> str:
        return f"command {show(self.line)}"


@builtin('shell("id -u").exit_code == 0', live=True)
def shell(state: State, command: str) -> Command:
    """Run a bash command in `~`, read-only and with no network, screen or D-Bus. The last resort."""
    return Command(command, **ask(state, "shell", command).facts)
