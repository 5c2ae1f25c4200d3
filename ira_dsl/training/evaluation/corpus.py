"""A corpus of tasks with labelled final states, and measuring a judge on it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ira_dsl.outcomes import UsageError
from ira_dsl.training.evaluation.report import Labelled, Report
from ira_dsl.training.jobs import Evaluator
from ira_dsl.training.journal import read_object
from ira_dsl.training.pool import Pool

Case = tuple[Labelled, dict[str, Any]]
"""A state's label, and the fields of the job that judges it."""


def _existing(*paths: Path) -> str | None:
    return next((str(path) for path in paths if path.exists()), None)


def _cases_of(folder: Path, rules: Path | None, evaluator: Evaluator) -> Iterator[Case]:
    task = read_object(file := folder / "task.json")
    name, states = str(task.get("id") or folder.name), task.get("states")
    if not isinstance(states, dict) or not states:
        raise UsageError(f"{file} needs `states`, an object with a label for each final state")
    shared = {
        "instruction": task.get("instruction") or None,
        "rules": str(rules / f"{name}.ira") if rules else _existing(folder / "task.ira"),
        "before": _existing(folder / "before"),
        "screenshots": [str(each) for each in folder.glob("before.png")],
    }
    for state, known in states.items():
        if not isinstance(known, dict) or not isinstance(known.get("label"), bool):
            raise UsageError(f"{file}: the `label` of the state {state} must be true or false")
        id, final = f"{name}/{state}", folder / "after" / state
        job = shared | {"id": id, "target": str(final), "answer": known.get("answer")}
        if evaluator != "rules":  # Ours proposes once for a task, and so never sees a final screen.
            job["final_screenshot"] = _existing(final.with_name(f"{state}.png"))
        app, kind = (str(task.get(each) or "other") for each in ("app", "kind"))
        yield Labelled(id, known["label"], app, kind, known.get("why")), job


def read_corpus(corpus: Path, rules: Path | None = None, evaluator: Evaluator = "rules") -> list[Case]:
    """`corpus` is a task's folder, or one with such folders up to two levels below it."""
    if rules is not None and not rules.is_dir():
        raise UsageError(f"there is no folder of rules {rules}")
    files: list[Path] = []
    for pattern in ("task.json", "*/task.json", "*/*/task.json"):
        files = files or sorted(corpus.glob(pattern))
    if not files:
        raise UsageError(f"there is no <task>/task.json in {corpus}")
    cases: dict[str, Case] = {}
    for file in files:
        for case in _cases_of(file.parent, rules, evaluator):
            if cases.setdefault(case[0].id, case) is not case:
                raise UsageError(f"{file} has the id of another task")
    return list(cases.values())


def measure(cases: list[Case], pool: Pool, progress: Callable[[int], None] = lambda done: None) -> Report:
    report, labels = Report(), {state.id: state for state, _ in cases}
    for result in pool.results(job for _, job in cases):
        report.add(labels[str(result.id)], result.to_json())
        progress(report.overall.total)
    return report
