"""A mouse and a keyboard, faked with the XTEST extension."""

import ctypes
import time
from contextlib import ExitStack, contextmanager
from ctypes import byref, c_int, c_ulong
from typing import Any, Iterator, List, Sequence, Tuple

from ..reply import Refusal
from ._x11 import Display, library

Point = Tuple[int, int]

_PAUSE = 0.005
_TIME_TO_SEE_A_NEW_KEY = 0.1
_DRAG_STEPS, _DRAG_PAUSE = 10, 0.05
_CURRENT_SCREEN = -1
_UNICODE_KEYSYMS = 0x1000000
_KEY_NAMES = {
    "\n": "Return",
    "\t": "Tab",
    "alt": "Alt_L",
    "backspace": "BackSpace",
    "control": "Control_L",
    "ctrl": "Control_L",
    "del": "Delete",
    "enter": "Return",
    "esc": "Escape",
    "pagedown": "Next",
    "pageup": "Prior",
    "shift": "Shift_L",
    "super": "Super_L",
    "win": "Super_L",
}


class _Device:
    def __init__(self, display: Display) -> None:
        self._xtest = library("libXtst.so.6")
        self._xlib, self._handle = display.xlib, display.handle

    def _fake(self, event: str, *args: Any) -> None:
        getattr(self._xtest, f"XTestFake{event}Event")(self._handle, *args, c_ulong(0))
        self._xlib.XSync(self._handle, False)
        time.sleep(_PAUSE)

    @contextmanager
    def _holding(self, event: str, code: int) -> Iterator[None]:
        self._fake(event, code, True)
        try:
            yield
        finally:
            self._fake(event, code, False)

    def _tap(self, event: str, code: int) -> None:
        with self._holding(event, code):
            pass


class Mouse(_Device):
    def move(self, point: Point) -> None:
        self._fake("Motion", _CURRENT_SCREEN, *point)

    def click(self, point: Point, buttons: Sequence[int]) -> None:
        self.move(point)
        for button in buttons:
            self._tap("Button", button)

    def drag(self, start: Point, end: Point, button: int) -> None:
        """Toolkits take a single jump for a click."""
        self.move(start)
        with self._holding("Button", button):
            for step in range(1, _DRAG_STEPS + 1):
                x, y = (here + (there - here) * step // _DRAG_STEPS for here, there in zip(start, end))
                self.move((x, y))
                time.sleep(_DRAG_PAUSE)


class Keyboard(_Device):
    def __init__(self, display: Display) -> None:
        super().__init__(display)
        self._xlib.XStringToKeysym.restype = c_ulong
        self._xlib.XGetKeyboardMapping.restype = ctypes.POINTER(c_ulong)
        first, last, width = c_int(), c_int(), c_int()
        self._xlib.XDisplayKeycodes(self._handle, byref(first), byref(last))
        codes = range(first.value, last.value + 1)
        table = self._xlib.XGetKeyboardMapping(self._handle, codes[0], len(codes), byref(width))
        rows = {code: table[row * width.value : (row + 1) * width.value] for row, code in enumerate(codes)}
        self._spare = [code for code, keysyms in rows.items() if not any(keysyms)]
        self._plain = {keysyms[0]: code for code, keysyms in reversed(rows.items())}
        self._shifted = {keysyms[1]: code for code, keysyms in reversed(rows.items())}

    def type(self, text: str) -> None:
        for keysym in [self._keysym(character) for character in text.replace("\r\n", "\n")]:
            self._chord([keysym])

    def press(self, keys: str) -> None:
        """In `ctrl+S` the capital is only a way to write the key. In `ctrl++` the second plus is a key."""
        *modifiers, last = keys[:-1].split("+")
        key = last + keys[-1]
        self._chord(
            [self._keysym(name) for name in (*modifiers, key.lower() if modifiers and not last else key)]
        )

    def _keysym(self, name: str) -> int:
        if len(name) == 1 and name not in _KEY_NAMES:
            return ord(name) if ord(name) < 0x100 else _UNICODE_KEYSYMS | ord(name)
        spellings = (_KEY_NAMES.get(name.lower(), name), name.title(), name.lower())
        keysym = next(filter(None, (self._xlib.XStringToKeysym(each.encode()) for each in spellings)), None)
        if keysym is None:
            raise Refusal(
                "judge", f"there is no key {name!r}; use names such as ctrl, Return, Tab, F5 and Left"
            )
        return int(keysym)

    def _chord(self, keysyms: List[int]) -> None:
        with ExitStack() as held:
            for keysym in keysyms:
                if keysym in self._plain:
                    codes = [self._plain[keysym]]
                elif keysym in self._shifted:
                    codes = [self._plain[self._keysym("shift")], self._shifted[keysym]]
                else:
                    codes = [held.enter_context(self._borrowed_key(keysym))]
                for code in codes:
                    held.enter_context(self._holding("Key", code))

    @contextmanager
    def _borrowed_key(self, keysym: int) -> Iterator[int]:
        """Put a character that the layout lacks on an unused key, for a moment."""
        if not self._spare:
            raise Refusal(
                "judge", "the keyboard's layout lacks a character, and has no unused key to put it on"
            )
        self._map(self._spare[0], keysym)
        try:
            time.sleep(_TIME_TO_SEE_A_NEW_KEY)
            yield self._spare[0]
        finally:
            time.sleep(_TIME_TO_SEE_A_NEW_KEY)
            self._map(self._spare[0], 0)

    def _map(self, code: int, keysym: int) -> None:
        self._xlib.XChangeKeyboardMapping(self._handle, code, 2, (c_ulong * 2)(keysym, keysym), 1)
        self._xlib.XSync(self._handle, False)
