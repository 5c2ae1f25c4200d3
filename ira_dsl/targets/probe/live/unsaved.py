"""A document as LibreOffice holds it. Facts: `open` and `modified`. There is a blob only if it is modified."""

from ..reply import Reply
from ._office import look_up


def observe(path: str) -> Reply:
    return look_up(path, copy=True)
