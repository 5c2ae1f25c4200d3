"""Fixed reads of the login's services, which the sandbox of `shell` cannot reach. For rule libraries."""

from typing import Any

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.desktop.live import ask
from ira_dsl.checkers.display import as_text
from ira_dsl.checkers.state import State
from ira_dsl.evidence import Request
from ira_dsl.limits import Limit

SETTLING_TIME = Limit("wait for a late write", 20, "seconds", "judge")


@builtin('settle("~/Budget.xlsx", 0.1)', live=True, internal=True)
def settle(state: State, path: str, seconds: float) -> bool:
    """Wait until a late writer has written the file, or for `seconds`. Always true; a folder does not wait.

    Whatever is read afterwards is fresh: the file, its `-wal` and `-journal`, or all that is in a folder.
    """
    SETTLING_TIME.enforce(seconds, f"{as_text(seconds)} s")
    if state.live:
        request = Request("settle", (state.absolute(path), as_text(seconds)))
        if request not in state.observations:
            state.read_again(request.args[0])
        state.observe(request)
    return True


@builtin(
    'dbus_property("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Status", "ScreenReaderEnabled") == False',
    live=True,
    internal=True,
)
def dbus_property(state: State, bus_name: str, path: str, interface: str, name: str) -> Any:
    """A property on the session bus. Nothing is started: it is absent if nobody owns the name."""
    return ask(state, "dbus_property", bus_name, path, interface, name).facts["value"]


@builtin('live_gsetting("org.gnome.desktop.interface", "cursor-size") == "24"', live=True, internal=True)
def live_gsetting(state: State, schema: str, key: str) -> str:
    """What `gsettings get` prints in the desktop's login, less the newline. Absent for no such key."""
    return str(ask(state, "gsetting", schema, key).facts["text"])


@builtin("audio_volume() == 100", live=True, internal=True)
def audio_volume(state: State) -> int:
    """The volume of the default output, in percent: that of its loudest channel."""
    return int(ask(state, "audio").facts["volume"])


@builtin("not audio_muted()", live=True, internal=True)
def audio_muted(state: State) -> bool:
    """Is the default output muted?"""
    return bool(ask(state, "audio").facts["muted"])
