"""Built-ins that steer evaluation, and those that speak of the judged run.

The compiler treats the first five specially, so that they see their operands' outcomes. What is written
here is what they do once every operand has a value.
"""

import re
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from ira_dsl.checkers.declare import Finding, builtin
from ira_dsl.checkers.display import show
from ira_dsl.checkers.state import State
from ira_dsl.outcomes import Absent, Unknown

T = TypeVar("T")

_REFUSAL = re.compile(
    r"(?-i:\bFAIL\b)|\b(infeasible|impossible|not (possible|feasible|supported)|isn.t (possible|supported)"
    r"|(cannot|can.t|can not|could not|couldn.t|unable to) (be )?(do|done|complete|perform|achieve|carr))",
    re.IGNORECASE,
)


@builtin("all(n > 0 for n in [1, 2])")
def all_(items: Sequence[bool]) -> bool:
    """Is every item true? Absent if nothing was tested; `not any(...)` allows that."""
    return all(items)


@builtin("any(n > 1 for n in [1, 2])")
def any_(items: Sequence[bool]) -> bool:
    """Is some item true?"""
    return any(items)


@builtin('before(file_exists("~"))')
def before(value: T) -> T:
    """The value in the initial state. A `let` inside it is read there too."""
    return value


@builtin('otherwise(file("~/gone.txt").text, "") == ""')
def otherwise(value: T, fallback: T) -> T:
    """The value, or the fallback if it is absent. Unknown stays unknown."""
    return value


@builtin('record(url="a", active=True).active', internal=True)
def record(**fields: Any) -> dict[str, Any]:
    """A value with named, typed fields, for a library's rule to return."""
    return fields


@builtin('otherwise(absent("no profile"), 0) == 0', internal=True)
def absent(reason: str) -> NoReturn:
    """Is absent, for the given reason."""
    raise Absent(reason)


@builtin('True or unknown("it is written on exit")', internal=True)
def unknown(reason: str, target: bool = False) -> NoReturn:
    """Is unknown, for the given reason. `target` says that the judged machine's state is in the way."""
    raise Unknown(reason, "target" if target else "judge")


@builtin('"done" in answer().lower()')
def answer(state: State) -> str:
    """The judged agent's last message."""
    if state.answer is None:
        raise Unknown("the judged agent's last message was not given; pass it with --answer")
    return state.answer


@builtin("not gave_up()")
def gave_up(state: State) -> Finding:
    """Did the judged agent end with FAIL, or say that the task cannot be done?"""
    message = answer(state)
    return Finding(_REFUSAL.search(message) is not None, f"its last message is {show(message)}")
