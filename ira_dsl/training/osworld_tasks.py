"""OSWorld's task definitions: reading them, and what their steps mean for a judge."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ira_dsl.outcomes import UsageError
from ira_dsl.training.journal import numbered_lines, parse_object, read_object

Task = dict[str, Any]
Steps = list[dict[str, Any]]

_SAVING = re.compile(r"""hotkey\(\[?\W*ctrl\W+s\W""")
_PLAIN_ID = re.compile(r"\w[\w.@+ -]*")


def _found_in(path: Path) -> Iterator[tuple[str, Task]]:
    if path.is_dir():
        for file in sorted(path.rglob("*.json")):
            if "instruction" in (task := read_object(file)):  # Lists of tasks lie among them.
                yield str(file), {"app": file.parent.name} | task if file.parent != path else task
    elif path.suffix.lower() == ".json":
        yield str(path), read_object(path)
    else:
        for number, line in numbered_lines(path):
            yield (where := f"line {number} of {path}"), parse_object(line, where)


def read_tasks(path: Path) -> list[Task]:
    """`path` is one task's JSON, a folder of those, or a file with one a line."""
    tasks: dict[str, Task] = {}
    for where, task in _found_in(path):
        id, config = task.get("id"), task.setdefault("config", [])
        if not isinstance(id, str) or not _PLAIN_ID.fullmatch(id):
            raise UsageError(f"{where} needs an `id` that can name a file")
        if not isinstance(task.get("instruction"), str) or not task["instruction"].strip():
            raise UsageError(f"{where} needs an `instruction`")
        if not isinstance(config, list) or not all(isinstance(step, dict) for step in config):
            raise UsageError(f"{where}: `config` must be a list of steps")
        if tasks.setdefault(id, task) is not task:
            raise UsageError(f"{where} repeats the id {id}")
    if not tasks:
        raise UsageError(f"there is no task in {path}")
    return list(tasks.values())


def app_of(task: Task) -> str:
    return str(task.get("app") or task.get("snapshot") or "other")


def is_infeasible(task: Task) -> bool:
    return bool(task.get("evaluator", {}).get("func") == "infeasible")


def downloaded_files(task: Task) -> list[str]:
    steps = (step for step in task.get("config", []) if step.get("type") == "download")
    return [file["path"] for step in steps for file in step["parameters"]["files"]]


def _last_steps(task: Task) -> Steps:
    return list(task.get("evaluator", {}).get("postconfig") or [])


def _presses_keys(step: dict[str, Any]) -> bool:
    return step["type"] in ("execute", "command") and "pyautogui" in json.dumps(step["parameters"])


def saves_for_the_agent(task: Task) -> bool:
    """Does the script press Ctrl+S before it looks? A task with no script is taken to, as most do."""
    return "evaluator" not in task or any(_SAVING.search(json.dumps(step)) for step in _last_steps(task))


def closing_steps(task: Task) -> Steps:
    """The keys and closed windows with which the script makes an application write, such as quitting GIMP.

    There are none where it only saves in LibreOffice, whose memory we can read, and never downloads or
    conversions, which would look like the agent's doing.
    """
    steps = _last_steps(task)
    acting = [step for step in steps if _presses_keys(step) or step["type"] == "close_window"]
    is_office = "libreoffice" in json.dumps([steps, task.get("related_apps"), task.get("snapshot")]).lower()
    if not acting or (is_office and saves_for_the_agent(task)):
        return []
    return [step for step in steps if step in acting or step["type"] in ("activate_window", "sleep")]


def ending_of(action: object) -> str | None:
    """Return `DONE` or `FAIL` if the action is one. Some action spaces wrap it in an object."""
    name = action.get("action_type") if isinstance(action, dict) else action
    return name if isinstance(name, str) and name in ("DONE", "FAIL") else None
