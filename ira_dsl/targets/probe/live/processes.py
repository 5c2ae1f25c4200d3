"""The running programs, less the probes. Their environments stay on the target."""

import os
import re
from typing import List

from ..reply import Reply
from . import _proc

_LONGEST_KERNEL_NAME = 15
_NEXT_ARGUMENT = re.compile(r" (?=-|/|[a-z][a-z-]*:)")


def observe() -> Reply:
    """A probe, and the shell that started it, has the same program in its arguments as this process."""
    found = []
    loader = _proc.strings(os.getpid(), "cmdline")[-1]
    for entry in _proc.running():
        args = arguments(_proc.strings(entry.pid, "cmdline"))
        if args and not any(loader in arg for arg in args):
            found.append({"name": full_name(entry.name, args), "args": args, "own": entry.uid == os.getuid()})
    return {"processes": found}, None


def arguments(command_line: List[str]) -> List[str]:
    """Chromium and Electron rewrite their command line as one string. A path in it may hold spaces."""
    if len(command_line) == 1 and " -" in command_line[0]:
        return _NEXT_ARGUMENT.split(command_line[0])
    return command_line


def full_name(kernel_name: str, args: List[str]) -> str:
    """The kernel cuts a name short. A script's is in the second argument."""
    if len(kernel_name) < _LONGEST_KERNEL_NAME:
        return kernel_name
    names = map(os.path.basename, args[:2])
    return next((name for name in names if name.startswith(kernel_name)), kernel_name)
