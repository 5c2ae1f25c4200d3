"""The date and time, in the machine's own time zone."""

import time

from ..reply import Reply


def observe() -> Reply:
    return {"local": time.strftime("%Y-%m-%dT%H:%M:%S")}, None
