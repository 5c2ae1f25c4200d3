"""The ways in which a rule can have no value, and the error for wrong usage."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, TypeVar, get_args

Item = TypeVar("Item")
Result = TypeVar("Result")

Cause = Literal["target", "judge"]


class UsageError(Exception):
    """The caller asked for something that cannot be judged. The command exits with 2."""


def require_choice(name: str, value: object, choices: object) -> None:
    """`choices` is a `Literal`."""
    if value not in get_args(choices):
        raise UsageError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")


class NoValue(Exception):
    """An expression has no value. When operands disagree, the highest `rank` is passed on."""

    rank = 0


class Absent(NoValue):
    """What the rule reads is missing or of the wrong shape. It fails, under `not` too."""

    rank = 1


class Unknown(NoValue):
    """We could not look. The cause is `target` only where the judged agent could have brought it about."""

    def __init__(self, message: str, cause: Cause = "judge") -> None:
        super().__init__(message)
        self.cause: Cause = cause
        self.rank = 3 if cause == "judge" else 2


class Pending(NoValue):
    """Evidence was asked for and has not arrived. The engine gathers it and evaluates again."""

    rank = 4


def in_one_trip(consume: Callable[[Iterator[Item]], Result], results: "map[Item]") -> Result:
    """Where one result waits for evidence, the rest are tried too, and so ask for theirs."""
    try:
        return consume(results)
    except Pending:
        while True:
            with suppress(NoValue):
                list(results)
                break
        raise
