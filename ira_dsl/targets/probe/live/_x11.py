"""A connection to the desktop's X server, through the libX11 that every desktop has."""

import ctypes
import os
from ctypes import byref, c_char_p, c_int, c_long, c_ulong, c_void_p
from typing import Any, List, Optional, Tuple

from ..reply import Refusal
from ._login import Environment

_VIEWABLE = 2
_LONGEST_PROPERTY = 1 << 16

# A window may close between two calls. Xlib's own handler would end the process over that.
_IGNORE_ERRORS = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, event: 0)


class Attributes(ctypes.Structure):
    """XWindowAttributes, with the fields that we do not read run together."""

    _fields_ = (
        ("position", c_int * 2),
        ("width", c_int),
        ("height", c_int),
        ("border_and_depth", c_int * 2),
        ("visual_and_root", c_void_p * 2),
        ("class_and_gravity", c_int * 4),
        ("backing", c_ulong * 2),
        ("save_under", c_int),
        ("colormap", c_ulong),
        ("map_installed", c_int),
        ("map_state", c_int),
        ("event_masks", c_long * 3),
        ("override_redirect", c_int),
        ("screen", c_void_p),
    )

    @property
    def viewable(self) -> bool:
        return bool(self.map_state == _VIEWABLE)


def library(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(name)
    except OSError:
        raise Refusal("judge", f"the target has no {name}; install it there") from None


class Display:
    """It stays open until the request's process ends."""

    def __init__(self, login: Environment) -> None:
        if "WAYLAND_DISPLAY" in login or login.get("XDG_SESSION_TYPE") == "wayland":
            raise Refusal(
                "judge", "the desktop runs on Wayland, which hides its windows; log in to an X11 session"
            )
        self.xlib = library("libX11.so.6")
        self.xlib.XOpenDisplay.restype = c_void_p
        self.xlib.XDefaultRootWindow.restype = self.xlib.XInternAtom.restype = c_ulong
        self.xlib.XSetErrorHandler(_IGNORE_ERRORS)
        os.environ["XAUTHORITY"] = login.get("XAUTHORITY", os.path.join(login["HOME"], ".Xauthority"))
        self.handle = c_void_p(self.xlib.XOpenDisplay(login["DISPLAY"].encode()))
        if not self.handle:
            raise Refusal(
                "judge",
                f"the X server {login['DISPLAY']} has stopped or does not let this login in; "
                "connect as the user whose desktop it is",
            )
        self.root: int = self.xlib.XDefaultRootWindow(self.handle)

    def atom(self, name: str) -> int:
        """Zero for a name that no client has used: we add none."""
        return int(self.xlib.XInternAtom(self.handle, c_char_p(name.encode()), True))

    def _property(self, window: int, name: str) -> Tuple[int, Any]:
        """Return a property's type, and its bytes or its numbers. Both are falsy if it is not set."""
        kind, bits, count, rest, data = c_ulong(), c_int(), c_ulong(), c_ulong(), c_void_p()
        which = (c_ulong(window), c_ulong(self.atom(name)), c_long(0), c_long(_LONGEST_PROPERTY))
        results = map(byref, (kind, bits, count, rest, data))
        if self.xlib.XGetWindowProperty(self.handle, *which, False, c_ulong(0), *results) or not data:
            return 0, None
        if bits.value == 32:
            return kind.value, self._taken(data, count.value)
        text = ctypes.string_at(data, count.value)
        self.xlib.XFree(data)
        return kind.value, text

    def _taken(self, data: c_void_p, count: int) -> List[int]:
        numbers = ctypes.cast(data, ctypes.POINTER(c_ulong))[:count] if data else []
        self.xlib.XFree(data)
        return list(numbers)

    def numbers(self, window: int, name: str) -> Optional[List[int]]:
        value = self._property(window, name)[1]
        return value if isinstance(value, list) else None

    def text(self, window: int, name: str) -> str:
        kind, value = self._property(window, name)
        encoding = "utf-8" if kind == self.atom("UTF8_STRING") else "latin-1"
        return value.decode(encoding, "replace") if isinstance(value, bytes) else ""

    def children(self, window: int) -> List[int]:
        root, parent, data, count = c_ulong(), c_ulong(), c_void_p(), c_int()
        self.xlib.XQueryTree(self.handle, c_ulong(window), *map(byref, (root, parent, data, count)))
        return self._taken(data, count.value)

    def attributes(self, window: int) -> Optional[Attributes]:
        attributes = Attributes()
        found = self.xlib.XGetWindowAttributes(self.handle, c_ulong(window), byref(attributes))
        return attributes if found else None

    def size(self) -> Tuple[int, int]:
        screen = self.xlib.XDefaultScreen(self.handle)
        return self.xlib.XDisplayWidth(self.handle, screen), self.xlib.XDisplayHeight(self.handle, screen)

    def origin(self, window: int) -> Tuple[int, int]:
        x, y, child = c_int(), c_int(), c_ulong()
        windows = (c_ulong(window), c_ulong(self.root))
        self.xlib.XTranslateCoordinates(self.handle, *windows, 0, 0, byref(x), byref(y), byref(child))
        return x.value, y.value

    def focus(self) -> int:
        window, revert = c_ulong(), c_int()
        self.xlib.XGetInputFocus(self.handle, byref(window), byref(revert))
        return window.value
