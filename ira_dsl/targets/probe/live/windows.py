"""The applications' windows, as the window manager lists them."""

from typing import Any, Dict, Iterator, List, NamedTuple, Optional

from ..reply import Reply
from ._login import login
from ._x11 import Display

_FURNITURE = ("_NET_WM_WINDOW_TYPE_DESKTOP", "_NET_WM_WINDOW_TYPE_DOCK")


class Window(NamedTuple):
    pid: Optional[int]
    classes: List[str]
    on_screen: bool
    facts: Dict[str, Any]


def observe() -> Reply:
    return {"windows": [window.facts for window in application_windows(Display(login()))]}, None


def application_windows(display: Display) -> Iterator[Window]:
    """Panels and the wallpaper are left out."""
    managed = display.numbers(display.root, "_NET_CLIENT_LIST")
    active = display.numbers(display.root, "_NET_ACTIVE_WINDOW") or [display.focus()]
    furniture = set(map(display.atom, _FURNITURE))
    for number in display.children(display.root) if managed is None else managed:
        attributes = display.attributes(number)
        if attributes is None or furniture.intersection(display.numbers(number, "_NET_WM_WINDOW_TYPE") or ()):
            continue
        if managed is None and (attributes.override_redirect or not attributes.viewable):
            continue
        classes = display.text(number, "WM_CLASS").rstrip("\0").split("\0")
        facts = {
            "title": display.text(number, "_NET_WM_NAME") or display.text(number, "WM_NAME"),
            "app": classes[-1].lower(),
            "active": number == active[0],
            "box": [*display.origin(number), attributes.width, attributes.height],
            **_states(display, number),
        }
        pid = next(iter(display.numbers(number, "_NET_WM_PID") or ()), None)
        yield Window(pid, classes, attributes.viewable and not facts["minimized"], facts)


def _states(display: Display, number: int) -> Dict[str, bool]:
    states = display.numbers(number, "_NET_WM_STATE") or []

    def has(name: str) -> bool:
        return display.atom("_NET_WM_STATE_" + name) in states

    return {
        "fullscreen": has("FULLSCREEN"),
        "maximized": has("MAXIMIZED_VERT") and has("MAXIMIZED_HORZ"),
        "minimized": has("HIDDEN"),
    }
