"""What the sources of the catalogue share."""

from typing import Any

Row = dict[str, Any]
Rows = dict[str, Row]

# Applications run with no network, so that none of them reports home or is reconfigured from there.
OFFLINE = ("unshare", "--user", "--net", "--map-user=1000")

_TYPES = {bool: "bool", int: "integer", float: "number", str: "text", list: "list", dict: "map"}


def typed(default: Any) -> Row:
    return {"type": _TYPES.get(type(default), "any"), "default": default}
