"""A document as LibreOffice holds it. Facts: `open` and `modified`. Only a modified one has a blob."""

from ..reply import Reply
from ._office import look_up


def observe(path: str) -> Reply:
    return look_up(path, copy=True)
