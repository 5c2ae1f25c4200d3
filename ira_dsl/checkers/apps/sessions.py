"""Chromium's `Sessions/Session_*`: a log of commands, whose replay gives the open tabs."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.state import Content, State
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent, Unknown

SESSION_SIZE = Limit("a browser's session file", 32 * MB, "bytes")

_PLAIN_VERSIONS = (1, 3)
# The ids in Chromium's session_service_commands.cc.
_TAB_WINDOW, _TAB_POSITION, _NAVIGATION, _SELECTED_NAVIGATION, _SELECTED_TAB = 0, 2, 6, 7, 8
_PINNED, _TAB_CLOSED, _WINDOW_CLOSED, _ACTIVE_WINDOW, _PRUNED = 12, 16, 17, 20, 24


@dataclass
class _Tab:
    window: int | None = None
    position: int = 0
    pinned: bool = False
    current: int = 0
    pages: dict[int, str] = field(default_factory=dict)

    def prune(self, start: int, count: int) -> None:
        """Later entries of its back-and-forward list move up."""
        end = start + count
        kept = {at: page for at, page in self.pages.items() if not start <= at < end}
        self.pages = {(at - count if at >= end else at): page for at, page in kept.items()}
        if self.current >= start:
            self.current = self.current - count if self.current >= end else start - 1

    def page(self) -> str:
        return self.pages[min((at for at in self.pages if at >= self.current), default=max(self.pages))]


class _Session:
    def __init__(self) -> None:
        self.tabs: dict[int, _Tab] = {}
        self.selected: dict[int, int] = {}
        self.closed: set[int] = set()
        self.activated: list[int] = []

    def tab(self, number: int) -> _Tab:
        return self.tabs.setdefault(number, _Tab())

    def apply(self, command: int, payload: bytes) -> None:
        numbers = struct.unpack_from("<3i", payload[:12].ljust(12, b"\0"))
        first, second, third = numbers
        if command == _TAB_WINDOW:
            self.tab(second).window = first
        elif command == _TAB_POSITION:
            self.tab(first).position = second
        elif command == _NAVIGATION:
            self.tab(second).pages[third] = _url(payload[12:])
        elif command == _SELECTED_NAVIGATION:
            self.tab(first).current = second
        elif command == _SELECTED_TAB:
            self.selected[first] = second
        elif command == _PINNED:
            self.tab(first).pinned = bool(second & 0xFF)
        elif command == _TAB_CLOSED:
            self.tabs.pop(first, None)
        elif command == _WINDOW_CLOSED:
            self.closed.add(first)
        elif command == _ACTIVE_WINDOW:
            self.activated.append(first)
        elif command == _PRUNED:
            self.tab(first).prune(second, third)

    def open_tabs(self) -> list[tuple[str, bool, bool]]:
        shown = [
            (tab.window, tab)
            for tab in self.tabs.values()
            if tab.pages and tab.window is not None and tab.window not in self.closed
        ]
        shown.sort(key=lambda each: (each[0], each[1].position))
        windows = {window for window, _ in shown}
        front = next((each for each in reversed(self.activated) if each in windows), max(windows, default=0))
        active = front, self.selected.get(front, 0)
        return [(tab.page(), (window, tab.position) == active, tab.pinned) for window, tab in shown]


def _url(pickled: bytes) -> str:
    """A title follows, but Chromium often writes the entry before the page has one."""
    (size,) = struct.unpack_from("<I", pickled)
    return pickled[4 : 4 + size].decode(errors="replace")


def _commands(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The last one may be only partly written."""
    offset = 8
    while size := int.from_bytes(data[offset : offset + 2], "little"):
        start, offset = offset + 2, offset + 2 + size
        if offset <= len(data):
            yield data[start], data[start + 1 : offset]


def _replay(content: Content) -> list[tuple[str, bool, bool]]:
    SESSION_SIZE.enforce(len(content.data), content.path)
    if not content.data.startswith(b"SNSS"):
        raise Absent(f"{content.path} is not a browser's session")
    if int.from_bytes(content.data[4:8], "little") not in _PLAIN_VERSIONS:
        raise Unknown(f"{content.path} is encrypted; start the browser with --remote-debugging-port")
    session = _Session()
    try:
        for command, payload in _commands(content.data):
            session.apply(command, payload)
    except struct.error:
        raise Absent(f"{content.path} is damaged") from None
    return session.open_tabs()


@builtin('session_tabs(glob("~/.config/google-chrome/Default/Sessions/*")[0])[1][1]', internal=True)
def session_tabs(state: State, path: str) -> list[tuple[str, bool, bool]]:
    """Each tab in Chromium's session file: its URL, and whether it is the active one and pinned."""
    return state.read(path).parse(_replay)
