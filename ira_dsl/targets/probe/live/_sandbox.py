"""Making a process read-only for good, with Landlock and seccomp. Neither needs privileges."""

import ctypes
import os
import resource
import struct
import sys
from typing import Union

from ..reply import Refusal
from ._seccomp import read_only_filter
from ._syscalls import MACHINES

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2

_WRITE_FILE = 1 << 1
_REMOVE = 1 << 4 | 1 << 5
_MAKE_PLAIN = 1 << 7 | 1 << 8 | 1 << 12
_MAKE_SPECIAL = 1 << 6 | 1 << 9 | 1 << 10 | 1 << 11

_LIMITS = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 256 << 20, resource.RLIMIT_DATA: 2 << 30}

_libc = ctypes.CDLL(None, use_errno=True)


def _checked(function: str, *args: Union[int, bytes]) -> int:
    result = getattr(_libc, function)(*(ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


def require_sandbox() -> None:
    machine = os.uname().machine
    if machine not in MACHINES or sys.maxsize < 1 << 32:
        raise unavailable(f"there is none for a {machine} target", "use x86-64 or aarch64")
    try:
        _checked("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError as error:
        raise unavailable(
            f"Landlock: {error.strerror}", "use Linux 5.13 or later, with Landlock on"
        ) from None


def unavailable(why: str, remedy: str) -> Refusal:
    return Refusal(
        "judge", f"commands run only in a read-only sandbox, and none works here ({why}); {remedy}"
    )


def enter(scratch: str) -> None:
    """From now on, this process and its children can change nothing but what is in `scratch`."""
    for kind, most in _LIMITS.items():
        _, hard = resource.getrlimit(kind)
        lowest = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (lowest, lowest))
    _checked("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _confine_writes(scratch)
    program = read_only_filter(os.uname().machine)
    steps = ctypes.create_string_buffer(b"".join(program))
    _checked(
        "prctl", _SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(program), ctypes.addressof(steps)), 0, 0
    )


def _confine_writes(scratch: str) -> None:
    """Only the rights of Landlock's first version are used, so that every kernel behaves alike."""
    plain = _WRITE_FILE | _REMOVE | _MAKE_PLAIN
    ruleset = _checked("syscall", _CREATE_RULESET, struct.pack("Q", plain | _MAKE_SPECIAL), 8, 0)
    for path, rights in ((scratch, plain), (os.devnull, _WRITE_FILE)):
        rule = struct.pack("=Qi", rights, os.open(path, os.O_PATH))
        _checked("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    _checked("syscall", _RESTRICT_SELF, ruleset, 0)
