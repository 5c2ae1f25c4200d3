"""The showing elements of every application, and what could not be read.

Facts: `applications`, each with its `names`, its `elements`, and the `gaps` of its walk.
"""

import time
from typing import Any, Dict, List, Optional

from ..reply import Refusal, Reply
from . import _proc
from ._atspi import ACCESSIBLE, MOST_ELEMENTS, Node, Walk
from ._dbus import Bus, BusError, NoReply, get_pid, has_owner, session_bus
from ._dbus_wire import Call
from ._login import Environment, login
from ._x11 import Display
from .windows import Window, application_windows

_WALKING_TIME = 16
_GET_ADDRESS = Call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
_GET_APPLICATIONS = Call(
    "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root", ACCESSIBLE, "GetChildren"
)


def observe() -> Reply:
    environment = login()
    display = Display(environment)
    try:
        bus = Bus(_bus_address(environment, display))
        # The first application that has a tree starts the registry.
        registered = bus.call(_GET_APPLICATIONS) if bus.call(has_owner(_GET_APPLICATIONS.destination)) else []
        return {"applications": _applications(bus, registered, list(application_windows(display)))}, None
    except (OSError, BusError, NoReply):
        raise Refusal(
            "judge",
            "the desktop has no accessibility tree; install at-spi2-core, and start at-spi-bus-launcher "
            "in the session before its applications",
        ) from None


def _bus_address(environment: Environment, display: Display) -> str:
    """Look where the toolkits look, in their order."""
    address = environment.get("AT_SPI_BUS_ADDRESS") or display.text(display.root, "AT_SPI_BUS")
    return address or str(session_bus(environment).call(_GET_ADDRESS))


def _applications(bus: Bus, registered: List[List[str]], windows: List[Window]) -> List[Dict[str, Any]]:
    end, room = time.monotonic() + _WALKING_TIME, MOST_ELEMENTS
    applications, unexplained = [], [window for window in windows if window.on_screen]
    pids = bus.call_all([get_pid(bus_name) for bus_name, _ in registered])
    for (bus_name, path), pid in zip(registered, pids):
        if isinstance(pid, BusError):
            continue
        walk = Walk(bus, end, room)
        frames = walk.windows((bus_name, path))
        room = walk.room
        own = _windows_of(pid, frames, windows)
        frames = [frame for frame in frames if not _is_off_screen(frame, own)]
        if walk.gaps or any(frame.children for frame in frames):
            unexplained = [window for window in unexplained if window not in own]
        if frames or any(window.on_screen for window in own):
            elements = [facts for frame in frames for facts in frame.showing()]
            applications.append(_application(walk.name, pid, own, elements, sorted(walk.gaps)))
    return applications + [_application("", each.pid, [each], [], ["silent"]) for each in unexplained]


def _windows_of(pid: int, frames: List[Node], windows: List[Window]) -> List[Window]:
    """A sandboxed application's windows carry a process id from another namespace, so titles serve too."""
    titles = {frame.facts["name"] for frame in frames} - {""}
    by_pid = [window for window in windows if window.pid == pid]
    return by_pid or [window for window in windows if window.facts["title"] in titles]


def _is_off_screen(frame: Node, windows: List[Window]) -> bool:
    """Toolkits go on calling a window showing when it is minimized, or on another workspace."""
    same = [window for window in windows if window.facts["title"] == frame.facts["name"]] or windows
    return bool(same) and not any(window.on_screen for window in same)


def _application(
    name: str, pid: Optional[int], windows: List[Window], elements: List[Dict[str, Any]], gaps: List[str]
) -> Dict[str, Any]:
    program = _proc.read(pid, "comm").strip() if pid else ""
    # Chromium puts its profile's path in brackets after one of its classes.
    names = [name, *(each.partition(" (")[0] for window in windows for each in window.classes[::-1]), program]
    return {
        "names": list(dict.fromkeys(filter(None, names))) or ["unnamed"],
        "elements": elements,
        "gaps": gaps,
    }
