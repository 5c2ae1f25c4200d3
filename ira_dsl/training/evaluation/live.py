"""Live benchmarks: replay a task's recorded actions, judge, and then take its script as the label."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.training import osworld_tasks
from ira_dsl.training.adapters.osworld import JudgedEnv
from ira_dsl.training.evaluation.report import Json, Labelled, Report
from ira_dsl.training.jobs import JobResult
from ira_dsl.training.journal import Record, appending
from ira_dsl.training.osworld_tasks import Task

SCRIPT_THRESHOLD = 0.8
"""A script's score above it labels the state right, as in the paper."""

_UNSTABLE, _BROKEN = "its replays do not end the same way", "it could not be replayed"


@dataclass(frozen=True)
class Protocol:
    """The seconds to wait are the paper's."""

    replays: int = 3
    after_reset: float = 60
    after_step: float = 2.5


def actions_of(task: Task) -> list[Any]:
    """Raises `UsageError` for a task that cannot be part of a live benchmark."""
    steps = task.get("traj")
    if not isinstance(steps, list) or not steps:
        raise UsageError(f"the task {task['id']} needs `traj`, a list of its recorded actions")
    if not isinstance(task.get("evaluator"), dict):
        raise UsageError(f"the task {task['id']} needs an `evaluator`, whose score is its label")
    return [step["action"] if isinstance(step, dict) and "action" in step else step for step in steps]


def _replay(task: Task, judge: JudgedEnv, protocol: Protocol, *, is_judged: bool) -> JobResult | None:
    env, result = judge.env, None
    env.reset(task_config=task)
    time.sleep(protocol.after_reset)
    if is_judged:
        try:
            judge.begin(task, env.controller.get_screenshot())
        except (UsageError, Unknown) as error:
            result = JobResult.failed(error)
    for action in actions_of(task):
        if env.step(action, protocol.after_step)[2]:
            break
    return judge.judge() if is_judged and result is None else result


def _trial(task: Task, judge: JudgedEnv, protocol: Protocol) -> JobResult:
    """The last replay is judged. If judging may change the machine, that one is extra and gives no label."""
    disturbs = judge.settings.allow_gui or bool(osworld_tasks.closing_steps(task))
    scores: list[float] = []
    result, dropped = None, None
    try:
        while len(scores) < protocol.replays and not dropped:
            is_last = len(scores) == protocol.replays - 1
            result = _replay(task, judge, protocol, is_judged=is_last and not disturbs)
            scores.append(float(judge.env.evaluate()))
            dropped = _UNSTABLE if len({score > SCRIPT_THRESHOLD for score in scores}) > 1 else None
        if disturbs and not dropped:
            result = _replay(task, judge, protocol, is_judged=True)
    except Exception as error:  # The environment and its scripts raise whatever they like.
        dropped = f"{_BROKEN}: {type(error).__name__}: {error}"
    label = None if dropped else scores[0] > SCRIPT_THRESHOLD
    result = JobResult.failed(dropped or "") if result is None else result
    return replace(result, id=task["id"], metadata={"label": label, "scores": scores, "dropped": dropped})


def run_live(
    tasks: Sequence[Task],
    judge: JudgedEnv,
    results: Path,
    protocol: Protocol,
    progress: Callable[[int], None] = lambda done: None,
) -> Json:
    """Return the report. Tasks that `results` holds are not run again, unless they could not be replayed."""
    left, report, dropped = {task["id"]: task for task in tasks}, Report(), []

    def is_kept(result: Record) -> bool:
        if not isinstance(known := result.get("metadata"), dict) or "dropped" not in known:
            raise UsageError(f"{results} holds results of another kind; name another file")
        return not (known["dropped"] or "").startswith(_BROKEN)

    def count(result: Record) -> None:
        task, known = left.pop(result["id"], None), result["metadata"]
        if task and known["dropped"]:
            dropped.append({"id": task["id"], "why": known["dropped"], "scores": known["scores"]})
        elif task:
            app, kind = osworld_tasks.app_of(task), str(task.get("kind") or "other")
            report.add(Labelled(task["id"], known["label"], app, kind), result)

    with appending(results, is_kept, count) as add:
        for task in list(left.values()):
            add(line := _trial(task, judge, protocol).to_line())
            count(json.loads(line))
            progress(len(tasks) - len(left))
    return report.to_json() | {"dropped": dropped}
