"""A D-Bus client that only calls methods, many at a time."""

import os
import socket
import time
from typing import Any, Dict, List, Sequence
from urllib.parse import unquote

from ..reply import Refusal
from ._dbus_wire import FIXED_HEADER, Call, decode, encode, length_of
from ._login import Environment

PATIENCE = 6.0
"""Seconds without a reply, after which a program counts as busy."""

_CALLS_IN_FLIGHT = 100
_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class BusError(Exception):
    """An error reply. `name` is the last part of its name, such as `UnknownObject`."""

    def __init__(self, name: str, text: object) -> None:
        super().__init__(f"{name}: {text}")
        self.name = name.rpartition(".")[2]


class NoReply(Exception):
    """The program that was called is busy."""


def get_property(destination: str, path: str, interface: str, name: str) -> Call:
    return Call(destination, path, "org.freedesktop.DBus.Properties", "Get", "ss", (interface, name))


def get_pid(bus_name: str) -> Call:
    return Call(*_DAEMON, "GetConnectionUnixProcessID", "s", (bus_name,))


def has_owner(bus_name: str) -> Call:
    return Call(*_DAEMON, "NameHasOwner", "s", (bus_name,))


def _socket_of(address: str) -> str:
    """Only a socket of this machine is ever opened, whatever the address names."""
    for choice in address.split(";"):
        transport, _, options = choice.partition(":")
        for option in options.split(",") if transport == "unix" else ():
            key, _, value = option.partition("=")
            if key in ("path", "abstract"):
                return ("\0" if key == "abstract" else "") + unquote(value)
    raise OSError(f"{address} is not a local socket")


class Bus:
    """Raises `OSError` if the bus is not there, or goes away."""

    def __init__(self, address: str) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(PATIENCE)
        self._socket.connect(_socket_of(address))
        self._socket.sendall(b"\0AUTH EXTERNAL %s\r\n" % str(os.getuid()).encode().hex().encode())
        if not self._socket.recv(512).startswith(b"OK "):
            raise PermissionError("the bus refused this login")
        self._socket.sendall(b"BEGIN\r\n")
        self._received = bytearray()
        self._serial = 0
        self.call(Call(*_DAEMON, "Hello"))

    def call(self, call: Call) -> Any:
        (reply,) = self.call_all([call])
        if isinstance(reply, BusError):
            raise reply
        return reply

    def call_all(self, calls: Sequence[Call]) -> List[Any]:
        """Return each call's value, or its `BusError`."""
        replies: List[Any] = []
        for start in range(0, len(calls), _CALLS_IN_FLIGHT):
            batch = dict(enumerate(calls[start : start + _CALLS_IN_FLIGHT], self._serial + 1))
            self._serial += len(batch)
            self._socket.sendall(b"".join(encode(call, serial) for serial, call in batch.items()))
            replies += self._replies_to(list(batch))
        return replies

    def _replies_to(self, serials: List[int]) -> List[Any]:
        replies: Dict[int, Any] = {}
        end = time.monotonic() + PATIENCE
        while len(replies) < len(serials):
            self._fill(FIXED_HEADER, end)
            length = length_of(bytes(self._received[:FIXED_HEADER]))
            self._fill(length, end)
            serial, error, value = decode(bytes(self._received[:length]))
            del self._received[:length]
            if serial is not None and serials[0] <= serial <= serials[-1]:
                replies[serial] = BusError(error, value) if error else value
        return [replies[serial] for serial in serials]

    def _fill(self, length: int, end: float) -> None:
        while len(self._received) < length:
            self._socket.settimeout(max(end - time.monotonic(), 0.001))
            try:
                chunk = self._socket.recv(1 << 16)
            except socket.timeout:
                raise NoReply from None
            finally:
                self._socket.settimeout(PATIENCE)
            if not chunk:
                raise ConnectionResetError("the bus closed the connection")
            self._received += chunk


def session_bus(login: Environment) -> Bus:
    try:
        return Bus(login.get("DBUS_SESSION_BUS_ADDRESS", f"unix:path={login['XDG_RUNTIME_DIR']}/bus"))
    except (OSError, NoReply):
        raise Refusal(
            "judge", "the desktop has no session bus that answers; start it under dbus-run-session"
        ) from None
