import math
import os

import pytest

import ira_dsl
from tests.support.rollouts import job

pytestmark = pytest.mark.trainers


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    import inspect_ai

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return lambda task: inspect_ai.eval(task, model="none", log_dir=str(tmp_path), display="none")[0]


def scored_task(*rows, **options):
    from inspect_ai import Task
    from inspect_ai.dataset import Sample

    from ira_dsl.training.adapters.inspect import ira

    samples = [Sample("Add one.", id=at + 1, metadata=row) for at, row in enumerate(rows)]
    return Task(samples, solver=[], scorer=ira(), **options)


def test_the_example_judges_each_sandbox_against_its_initial_state(evaluate):
    from examples.training.inspect_eval import dark_theme

    log = evaluate(dark_theme())
    assert log.status == "success", log.error
    scores = {sample.id: sample.scores["ira"] for sample in log.samples}
    assert {id: each.value for id, each in scores.items()} == {"careful": 1, "careless": 0, "idle": 0}
    assert "editor.fontSize" in scores["careless"].explanation
    assert ira_dsl.replay(scores["careful"].metadata["trace"]).reward == 1


def test_an_outage_is_unscored_and_left_out_of_the_mean(evaluate, task):
    log = evaluate(scored_task(*(job(state, task) for state in ("right", "gone", "half"))))
    lost = log.samples[1].scores["ira"]
    assert math.isnan(lost.value) and "no folder or file" in lost.explanation
    assert log.results.scores[0].metrics["mean"].value == 0.75


def test_a_file_larger_than_inspects_limit_on_output(evaluate, tmp_path):
    (tmp_path / "large.txt").write_text(os.urandom(6_000_000).hex() + "end")
    rules = 'check "it ends well": file("~/large.txt").text.endswith("end")'
    log = evaluate(scored_task({"rules": rules, "home": str(tmp_path)}, sandbox="local"))
    assert log.samples[0].scores["ira"].value == 1


def test_rules_that_do_not_compile_fail_the_evaluation(evaluate, task):
    log = evaluate(scored_task(job(folder=task, rules='check "a": file_exits("a")')))
    assert log.status == "error" and "file_exists" in log.error.message
