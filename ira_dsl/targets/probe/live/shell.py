"""A bash command in a read-only sandbox. Facts: `stdout`, `stderr` and `exit_code`."""

import os
import select
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import partial
from typing import Dict, List

from ..reply import Refusal, Reply
from . import _proc, _sandbox
from ._login import Environment, desktop_variables, plain_variables

MOST_SECONDS = 8
MOST_OUTPUT = 4 << 20

_POLL = 0.01

# A planted `usercustomize.py`, or a `json.py` in `~`, must have no say in what `python3` answers.
_ISOLATED_PYTHON = {"PYTHONNOUSERSITE": "1", "PYTHONSAFEPATH": "1"}

# The sandbox stops gsettings from writing, but it exits with 0 all the same. This bash function owns up.
_HONEST_GSETTINGS = {
    "BASH_FUNC_gsettings%%": """() {
        case $1 in set | reset*) echo "gsettings: settings are read-only here" >&2; return 1;; esac
        command gsettings "$@"
    }"""
}


def observe(command: str) -> Reply:
    _sandbox.require_sandbox()
    if "\0" in command:
        raise Refusal("judge", "a command cannot hold a NUL character")
    with tempfile.TemporaryDirectory(prefix="ira-") as scratch:
        process = _start(command, _environment(scratch), scratch)
        try:
            stdout, stderr = (output.decode(errors="replace") for output in _output(process))
        finally:
            _end_session(process.pid)
            code = process.wait()
    return {"stdout": stdout, "stderr": stderr, "exit_code": 128 - code if code < 0 else code}, None


def _environment(scratch: str) -> Environment:
    """The desktop's variables give programs the user's settings. dconf needs a runtime folder to write in."""
    writable = {"TMPDIR": scratch, "XDG_RUNTIME_DIR": scratch}
    return {**desktop_variables(), **plain_variables(), **writable, **_ISOLATED_PYTHON, **_HONEST_GSETTINGS}


def _start(command: str, environment: Environment, scratch: str) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            ["/bin/bash", "--noprofile", "--norc", "-c", "--", command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=partial(_sandbox.enter, scratch),
        )
    except subprocess.SubprocessError:
        raise _sandbox.unavailable("the kernel refused it", "allow Landlock and seccomp") from None
    except OSError as error:
        raise Refusal("judge", f"the command could not be started: {error}") from None


def _output(process: "subprocess.Popen[bytes]") -> List[bytearray]:
    """Read until bash ends. What it left running in the background may hold the pipes open for ever."""
    pipes = [pipe.fileno() for pipe in (process.stdout, process.stderr) if pipe]
    outputs: Dict[int, bytearray] = {pipe: bytearray() for pipe in pipes}
    end = time.monotonic() + MOST_SECONDS
    while time.monotonic() < end:
        finished = process.poll() is not None
        ready = select.select(pipes, [], [], 0 if finished else _POLL)[0]
        if finished and not ready:
            return list(outputs.values())
        for pipe in ready:
            chunk = os.read(pipe, 1 << 16)
            outputs[pipe] += chunk
            if not chunk:
                pipes.remove(pipe)
        if sum(map(len, outputs.values())) > MOST_OUTPUT:
            raise Refusal("target", f"the command is past the limit on output ({MOST_OUTPUT >> 20} MB)")
    raise Refusal("target", f"the command is past the limit on time ({MOST_SECONDS} seconds)")


def _end_session(session: int) -> None:
    """The sandbox refuses `setsid`, so all that the command started is still in its session."""
    while True:
        groups = {entry.group for entry in _proc.running() if entry.session == session}
        if not groups:
            return
        for group in groups:
            with suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)
