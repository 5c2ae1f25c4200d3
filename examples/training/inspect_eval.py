"""An Inspect evaluation that our scorer judges. Three scripted agents stand in for a model.

pip install inspect-ai && inspect eval examples/training/inspect_eval.py --model none
"""

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import sandbox

from ira_dsl.training.adapters.inspect import initial_state, ira

HERE = Path(__file__).parent
SETTINGS = ".config/Code/User/settings.json"
EDITS = {
    "careful": {"workbench.colorTheme": "Dark"},
    "careless": {"workbench.colorTheme": "Dark", "editor.fontSize": 40},
    "idle": {},
}


@solver
def home_in_the_sandbox() -> Solver:
    """Inspect's local sandbox is only a folder, which is to be `~`. A container needs none of this."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.metadata["home"] = (await sandbox().exec(["pwd"])).stdout.strip()
        return state

    return solve


@solver
def scripted_agent() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        settings = json.loads(await sandbox().read_file(SETTINGS))
        await sandbox().write_file(SETTINGS, json.dumps(settings | EDITS[str(state.sample_id)]))
        return state

    return solve


@task
def dark_theme() -> Task:
    files = {SETTINGS: str(HERE / "before/home/user" / SETTINGS)}
    instruction, metadata = "Switch the editor's colour theme to Dark.", {"rules": str(HERE / "task.ira")}
    return Task(
        dataset=[Sample(instruction, id=name, files=files, metadata=metadata) for name in EDITS],
        setup=[home_in_the_sandbox(), initial_state()],
        solver=scripted_agent(),
        scorer=ira(),
        sandbox="local",
    )
