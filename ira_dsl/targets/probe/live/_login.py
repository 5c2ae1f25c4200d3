"""The environment of the user's desktop, which an SSH login does not have."""

import os
import shutil
import subprocess
from collections import Counter
from typing import Dict, List, Optional, Sequence

from ..reply import Refusal
from . import _proc

Environment = Dict[str, str]

# Only what says where things are. Nothing that chooses code to run is taken from the judged session.
_TAKEN = (
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "AT_SPI_BUS_ADDRESS",
    "DBUS_SESSION_BUS_ADDRESS",
    "DCONF_PROFILE",
    "HOME",
    "XDG_CONFIG_DIRS",
    "XDG_CONFIG_HOME",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "XDG_DATA_HOME",
    "XDG_RUNTIME_DIR",
    "XDG_SESSION_TYPE",
)


def _environment_of(pid: int) -> Environment:
    pairs = (entry.partition("=") for entry in _proc.strings(pid, "environ"))
    return {name: value for name, _, value in pairs if name in _TAKEN and value}


def _screen_of(environment: Environment) -> Optional[str]:
    """A display on another host, such as one that `ssh -X` forwards, is not this machine's desktop."""
    display = environment.get("DISPLAY", "")
    return display.partition(".")[0] if display.startswith(":") else environment.get("WAYLAND_DISPLAY")


def elect(environments: Sequence[Environment], preferred: Optional[str] = None) -> Environment:
    """Take the screen that most processes are on, then each variable as most of those have it."""
    screens = Counter(filter(None, map(_screen_of, environments)))
    if not screens:
        return {}
    screen = preferred or screens.most_common(1)[0][0]
    voters = [environment for environment in environments if _screen_of(environment) == screen]
    votes = {name: Counter(voter[name] for voter in voters if name in voter) for name in _TAKEN}
    return {name: counts.most_common(1)[0][0] for name, counts in votes.items() if counts}


def desktop_variables() -> Environment:
    """Empty where the user has no desktop. A judge that runs inside one means that one."""
    own = {name: os.environ[name] for name in _TAKEN if os.environ.get(name)}
    others = [_environment_of(entry.pid) for entry in _proc.running() if entry.uid == os.getuid()]
    return elect([own, *others], _screen_of(own))


def plain_variables() -> Environment:
    """The probe set these itself, with the system's own `PATH`."""
    return {
        name: os.environ[name] for name in ("PATH", "LANG", "HOME", "USER", "LOGNAME") if name in os.environ
    }


def login() -> Environment:
    variables = desktop_variables()
    if not variables:
        raise Refusal(
            "judge", "this login has no desktop running; connect as the user whose desktop is to be judged"
        )
    return {"XDG_RUNTIME_DIR": f"/run/user/{os.getuid()}", **plain_variables(), **variables}


def run_program(command: List[str], environment: Environment) -> "subprocess.CompletedProcess[str]":
    """Run one of the system's programs, wherever the user's `PATH` points."""
    program = shutil.which(command[0])
    if program is None:
        raise Refusal("judge", f"the target has no `{command[0]}`; install it there")
    try:
        return subprocess.run(
            [program, *command[1:]],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=8,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(
            "target", f"`{command[0]}` did not answer; judge again when the target is idle"
        ) from None
