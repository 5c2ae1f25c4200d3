"""How the probe gets to a machine: as text, to an interpreter that nothing on the machine has configured."""

import secrets
from functools import cache
from pathlib import Path
from typing import Any

from ira_dsl.limits import Limit
from ira_dsl.targets.bounds import probe_limits

PROBE = Path(__file__).with_name("probe")
PYTHON = "/usr/bin/python3"

# No environment variables, user packages, .pth files, sitecustomize, current folder or bytecode files.
ISOLATED = ("-I", "-S", "-B", "-X", "utf8")

# Needed only by requests that are not for files.
_LIVE_PARTS = ("live", "isolation.py")


def loader(opening: str = "sys.stdin.buffer.readline()") -> str:
    """Return the program that starts the probe, given an expression for the opening message's JSON.

    It has no single quote, backslash or `!`, so that every shell, csh and fish too, quotes it alike.
    """
    return f'import sys,json;m=json.loads({opening});exec(m["sources"]["boot.py"]);start(m)'


def command(program: str) -> list[str]:
    """`env -i` drops what Python's own isolation does not, such as LD_PRELOAD.

    A shell function may be named like a path, and is found only under that very spelling.
    """
    return ["/usr/bin/.//env", "-i", PYTHON, *ISOLATED, "-c", program]


def failure_to_start(standard_error: str) -> str:
    """Say, after the target's name, why there was no greeting. `repr` disarms terminal escape codes."""
    last_line = standard_error.strip().rpartition("\n")[2][-200:]
    return f"did not start the probe, which needs {PYTHON} (3.8 or later) and a login shell: {last_line!r}"


def opening_message(home: str | None, evidence: Limit) -> dict[str, Any]:
    return {
        "sources": sources(live=False),
        "mark": secrets.token_hex(8),
        "limits": probe_limits(evidence),
        "home": home,
    }


def sources(*, live: bool) -> dict[str, str]:
    """Return the modules that answer live requests, or the others."""
    modules = _modules_in(PROBE)
    return {name: text for name, text in modules.items() if (name.split("/")[0] in _LIVE_PARTS) == live}


@cache
def _modules_in(folder: Path) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.py")}
