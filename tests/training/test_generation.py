import json

import pytest

import ira_dsl
from ira_dsl.training.generation import grouped_by_setup, is_duplicate
from tests.support.desktop_env import make_osworld_task, step
from tests.support.model_server import rules_block
from tests.support.rollouts import RULES, make_task, run, write_lines

PROPOSALS = {
    "Raise the count and leave a note.": RULES,
    "Keep the settings file.": 'check "it is there": file_exists("~/app.json")',
    "Write a poem.": 'check "it is there": file_exits("~/poem.txt")',
    "Open the calculator.": 'check "it shows": gui_visible(name="Calculator")',
    "Write a letter.": 'check "it is there": file_exists("~/letter.txt")',
}


def writer(instructions):
    def reply(request):
        text = json.dumps(request["messages"][1])
        if "new tasks." in text:
            return json.dumps({"instructions": instructions})
        return rules_block(next(rules for instruction, rules in PROPOSALS.items() if instruction in text))

    return reply


def generated(folder):
    return sorted(
        (json.loads(each.read_text()) for each in folder.glob("*.json")), key=lambda it: it["instruction"]
    )


def test_tasks_are_grouped_by_identical_config():
    turned = [dict(reversed(step("a").items()))]
    configs = {"a": [step("a")], "b": [step("b")], "c": turned, "d": [step("a"), step("b")]}
    groups = grouped_by_setup([make_osworld_task(id, config=config) for id, config in configs.items()])
    assert [[task["id"] for task in group] for group in groups.values()] == [["a", "c"], ["b"], ["d"]]


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [("SORT the rows by date, oldest first!", True), ("Please sort the rows by date, oldest first.", True)]
    + [(each, False) for each in ("Sort the rows by name, oldest first.", "Bold the rows.")],
)
def test_duplicates(instruction, expected):
    assert is_duplicate(instruction, ["Sort the rows by date, oldest first."]) == expected


def test_only_new_tasks_whose_rules_compile_and_fail_at_first_are_kept(tmp_path, model):
    tasks = write_lines(tmp_path / "tasks", [make_osworld_task("a", traj=[]), make_osworld_task("b")])
    state, out = make_task(tmp_path / "states/b"), tmp_path / "new"
    command = ["generate", tasks, "-o", out, "--states", tmp_path / "states", "--model=m"]
    model.otherwise = writer(["add ONE", *list(PROPOSALS)[:4], "Raise the count, and leave a note"])
    ran = run(*command, "--count=3")
    assert ran.exit_code == 0 and "1 new task for 1 set-up, 5 dropped" in ran.stderr
    assert ran.stderr.count("duplicate") == 2 and "where the verdict is undecided" in ran.stderr
    assert "app.json" in model.sent(0) and "note.txt" not in model.sent(0)
    [task] = generated(out)
    assert task["config"] == make_osworld_task()["config"] and not {"evaluator", "traj"} & set(task)
    assert task["generated"] == {"model": "m", "from": ["a", "b"], "tried_on_initial_state": True}
    rules = ira_dsl.load(out / f"{task['id']}.ira", strict=True)
    assert [rules.check(state / each, state / "before").reward for each in ("before", "after/right")] == [
        0,
        1,
    ]

    model.otherwise = writer([task["instruction"], "Write a letter.", "Write a poem."])
    assert "1 new task for 1 set-up, 1 dropped" in run(*command, "--count=2").stderr
    asked = len(model.requests)
    run(*command, "--count=2")
    assert (len(generated(out)), len(model.requests)) == (2, asked)


def test_without_the_initial_state_a_task_says_so(tmp_path, model):
    model.otherwise = writer(["Write a poem.", "Write a letter."])
    run(
        "generate",
        write_lines(tmp_path / "tasks", [make_osworld_task()]),
        "-o",
        tmp_path / "new",
        "--model=m",
    )
    [task] = generated(tmp_path / "new")
    assert (task["instruction"], task["generated"]["tried_on_initial_state"]) == ("Write a letter.", False)


def test_an_outage_ends_the_run(tmp_path, model):
    tasks = write_lines(
        tmp_path / "tasks", [make_osworld_task(f"t{at}", config=[step(at)]) for at in range(9)]
    )
    assert run("generate", tasks, "-o", tmp_path / "new").exit_code == 2
    ran = run("generate", tasks, "-o", tmp_path / "new", "--model=m")
    assert (ran.exit_code, len(model.requests), generated(tmp_path / "new")) == (3, 5, [])
