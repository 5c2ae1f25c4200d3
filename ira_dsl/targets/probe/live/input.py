"""One action of the mouse or keyboard, through XTEST. It is the only request that changes the target.

The argument is a JSON object. Its `action` says which other members it has:

| `action` | Members |
|---|---|
| `move`, `click`, `double_click`, `right_click` | `x`, `y` |
| `drag` | `x`, `y`, `to_x`, `to_y` |
| `scroll` | `x`, `y`, `amount`: notches down, or up if negative |
| `type` | `text` |
| `key` | `keys`, such as `ctrl+shift+t` or `Return` |
"""

import json
import time
from typing import Any, Callable, Dict, Tuple

from ..reply import Refusal, Reply
from ._devices import Keyboard, Mouse
from ._login import login
from ._x11 import Display

_MOST_NOTCHES = 100
_LONGEST_TEXT = 1_000
_LEFT, _RIGHT, _WHEEL_UP, _WHEEL_DOWN = 1, 3, 4, 5
_TIME_TO_REDRAW = 0.3

Action = Dict[str, Any]


def observe(action_json: str) -> Reply:
    try:
        action = json.loads(action_json)
        perform = _ACTIONS[action["action"]]
    except (ValueError, KeyError, TypeError):
        raise Refusal("judge", f"an input's `action` is one of {', '.join(_ACTIONS)}") from None
    perform(Display(login()), action)
    time.sleep(_TIME_TO_REDRAW)
    return {}, None


def _number(action: Action, name: str, least: int, most: int) -> int:
    value = action.get(name)
    if not isinstance(value, int) or not least <= value <= most:
        raise Refusal("judge", f"`{name}` must be a whole number from {least} to {most}")
    return value


def _text(action: Action, name: str) -> str:
    value = action.get(name)
    if not isinstance(value, str) or not 0 < len(value) <= _LONGEST_TEXT:
        raise Refusal("judge", f"`{name}` must be text of 1 to {_LONGEST_TEXT} characters")
    return value


def _point(display: Display, action: Action, prefix: str = "") -> Tuple[int, int]:
    width, height = display.size()
    return _number(action, prefix + "x", 0, width - 1), _number(action, prefix + "y", 0, height - 1)


def _scroll(display: Display, action: Action) -> None:
    amount = _number(action, "amount", -_MOST_NOTCHES, _MOST_NOTCHES)
    Mouse(display).click(_point(display, action), [_WHEEL_DOWN if amount > 0 else _WHEEL_UP] * abs(amount))


_ACTIONS: Dict[str, Callable[[Display, Action], None]] = {
    "move": lambda display, action: Mouse(display).move(_point(display, action)),
    "click": lambda display, action: Mouse(display).click(_point(display, action), [_LEFT]),
    "double_click": lambda display, action: Mouse(display).click(_point(display, action), [_LEFT, _LEFT]),
    "right_click": lambda display, action: Mouse(display).click(_point(display, action), [_RIGHT]),
    "drag": lambda display, action: Mouse(display).drag(
        _point(display, action), _point(display, action, "to_"), _LEFT
    ),
    "scroll": _scroll,
    "type": lambda display, action: Keyboard(display).type(_text(action, "text")),
    "key": lambda display, action: Keyboard(display).press(_text(action, "keys")),
}
