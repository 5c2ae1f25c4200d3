"""One property of a program on the session bus."""

import re

from ..reply import Refusal, Reply
from ._dbus import BusError, NoReply, get_property, session_bus
from ._login import login

_NOBODY = ("ServiceUnknown", "NameHasNoOwner")
_NO_SUCH_THING = ("UnknownObject", "UnknownInterface", "UnknownProperty", "UnknownMethod", "InvalidArgs")
_BUS_NAME = re.compile(r":?[\w-]+(\.[\w-]+)+", re.ASCII)
_OBJECT_PATH = re.compile(r"/|(/\w+)+", re.ASCII)


def observe(bus_name: str, path: str, interface: str, name: str) -> Reply:
    if not (_BUS_NAME.fullmatch(bus_name) and _OBJECT_PATH.fullmatch(path)):
        raise Refusal("judge", f"{bus_name!r} and {path!r} are not a bus name and an object path")
    try:
        return {"value": session_bus(login()).call(get_property(bus_name, path, interface, name))}, None
    except NoReply:
        raise Refusal(
            "target", f"{bus_name} is busy and did not answer; judge again when it is idle"
        ) from None
    except BusError as error:
        if error.name in _NOBODY:
            raise Refusal("absent", f"no running program owns {bus_name}") from None
        if error.name in _NO_SUCH_THING:
            raise Refusal("absent", f"{bus_name} has no property {interface}.{name} at {path}") from None
        raise Refusal("judge", f"{bus_name} would not give {name}: {error}") from None
