"""A small task with rollouts of known worth, and the means to run commands on them."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from click.testing import CliRunner, Result

from ira_dsl.cli import cli
from tests.support.judging import make_state

RULES = """task "Add one to the count, and write a note."

check "the count is one more": config("~/app.json", "count") == before(config("~/app.json", "count")) + 1
check "there is a note": file_exists("~/note.txt")
"""
REWARDS = {"right": 1.0, "half": 0.5, "idle": 0.0}
COMMAND = [sys.executable, "-m", "ira_dsl"]


def count(number: int) -> dict[str, str]:
    return {"app.json": json.dumps({"count": number})}


def make_task(folder: Path) -> Path:
    """Write `task.ira`, `before`, and `after/<name>` for each of `REWARDS`."""
    make_state(folder / "before", count(1))
    make_state(folder / "after/right", count(2) | {"note.txt": "done"})
    make_state(folder / "after/half", count(2))
    make_state(folder / "after/idle", count(1))
    (folder / "task.ira").write_text(RULES)
    return folder


def job(state: str = "right", folder: Path = Path(), **fields) -> dict:
    paths = {"rules": "task.ira", "target": f"after/{state}", "before": "before"}
    return {name: str(folder / path) for name, path in paths.items()} | fields


def many_jobs(number: int) -> list[dict]:
    return [job(list(REWARDS)[at % 3], id=at) for at in range(number)]


def write_lines(path: Path, records: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def essence(path: Path) -> list[dict]:
    """All of a batch's results but what differs from run to run."""
    return sorted(
        (each | {"cost": None, "trace": None} for each in read_lines(path)), key=lambda it: it["id"]
    )


def run(*arguments: object) -> Result:
    return CliRunner().invoke(cli, list(map(str, arguments)))


def has_lines(path: Path, number: int) -> Callable[[], bool]:
    return lambda: path.exists() and path.read_bytes().count(b"\n") >= number


def children_of(parent: int, word: str) -> list[int]:
    """Those whose command line holds `word`."""
    found = subprocess.run(["pgrep", "-P", str(parent), "-f", word], capture_output=True, text=True)
    return list(map(int, found.stdout.split()))
