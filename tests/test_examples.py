import json

import pytest

import ira_dsl
from tests.support.requirements import PROJECT

TASKS = sorted(path.parent for path in PROJECT.glob("examples/*/task.json"))


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_the_rules_are_sound_and_agree_with_every_label(task):
    rules = ira_dsl.load(task / "task.ira", strict=True)
    assert ira_dsl.lint(rules, task / "before") == []
    for name, state in json.loads((task / "task.json").read_text())["states"].items():
        result = rules.check(task / "after" / name, task / "before", trace=False)
        assert result.exit_code == (0 if state["label"] else 1), (name, state["why"], result.checks)
