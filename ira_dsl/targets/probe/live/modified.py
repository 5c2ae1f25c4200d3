"""The facts of `unsaved`, without the cost of a copy."""

from ..reply import Reply
from ._office import look_up


def observe(path: str) -> Reply:
    return look_up(path, copy=False)
