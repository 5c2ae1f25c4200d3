"""A seccomp filter for what Landlock does not govern: sockets, signals, modes, times and attributes."""

import errno
import struct
from typing import Dict, List, Sequence

from ._syscalls import MACHINES, numbers_on

Program = List[bytes]

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _MACHINE_AT, _ARGUMENTS_AT = 0, 4, 16

# From here on the calls are recent, and libc falls back on older ones if told that they do not exist.
_FIRST_RECENT_CALL = 424

# These have the same values on both machines.
_ACCESS_MODE, _TRUNCATE = 0o3, 0o1000
_SOCKET_TYPE, _STREAM = 0xF, 1
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 8, 15, 1024
_TCGETS, _TIOCGWINSZ, _FIONREAD, _FIONBIO, _FIONCLEX, _FIOCLEX = (
    0x5401,
    0x5413,
    0x541B,
    0x5421,
    0x5450,
    0x5451,
)
_FS_IOC_GETFLAGS = 0x80086601


def _step(code: int, operand: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, operand)


def _fail(error: int) -> bytes:
    return _step(_RETURN, 0x50000 | error)


_ALLOW, _DENY = _step(_RETURN, 0x7FFF0000), _fail(errno.EPERM)


def _where(argument: int, values: Sequence[int], action: bytes, mask: int = 0xFFFFFFFF) -> Program:
    """Take `action` if the argument, masked, is one of `values`. Otherwise go on."""
    program = [_step(_LOAD, _ARGUMENTS_AT + 8 * argument), _step(_AND, mask)]
    for value in values:
        program += [_step(_IF_EQUAL, value, 0, 1), action]
    return program


def _opening(flags: int) -> Program:
    """Before its third version, Landlock misses O_TRUNC on a file that is not opened for writing."""
    return [*_where(flags, [_TRUNCATE, _TRUNCATE | _ACCESS_MODE], _DENY, _TRUNCATE | _ACCESS_MODE), _ALLOW]


def _conditions() -> Dict[str, Program]:
    harmless_ioctls = [_TCGETS, _TIOCGWINSZ, _FIONREAD, _FIONBIO, _FIONCLEX, _FIOCLEX, _FS_IOC_GETFLAGS]
    return {
        "open": _opening(1),
        "openat": _opening(2),
        # Its own process group, which `timeout` needs, or no signal at all.
        "kill": [*_where(0, [0], _ALLOW), *_where(1, [0], _ALLOW), _DENY],
        # A descriptor's owner is sent signals, and a lease blocks other programs.
        "fcntl": [*_where(1, [_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE], _DENY), _ALLOW],
        "ioctl": [*_where(1, harmless_ioctls, _ALLOW), _fail(errno.ENOTTY)],
        "prlimit64": [*_where(0, [0], _ALLOW), _DENY],
        # A datagram socket could be aimed at any address.
        "socketpair": [*_where(1, [_STREAM], _ALLOW, _SOCKET_TYPE), _DENY],
    }


def read_only_filter(machine: str) -> Program:
    program = [
        _step(_LOAD, _MACHINE_AT),
        _step(_IF_EQUAL, MACHINES[machine], 1),
        _DENY,
        _step(_LOAD, _NUMBER_AT),
    ]
    conditions = _conditions()
    for name, number in numbers_on(machine).items():
        verdict = conditions.get(name, [_ALLOW])
        program += [_step(_IF_EQUAL, number, 0, len(verdict)), *verdict]
    return [*program, _step(_IF_AT_LEAST, _FIRST_RECENT_CALL, 0, 1), _fail(errno.ENOSYS), _DENY]
