import json

import pytest

import ira_dsl
from ira_dsl.training.jobs import Job, Settings
from ira_dsl.training.worker import Worker
from tests.support.desktop_env import picture
from tests.support.model_server import call, rules_block
from tests.support.rollouts import RULES, job, make_task, run

LABELS = {"right": True, "half": False, "idle": False}
COUNTS = ("tp", "fp", "tn", "fn", "undecided")


def add_task(corpus, id, labels=LABELS, **fields):
    states = {name: {"label": label, "why": "SECRET"} for name, label in labels.items()}
    described = {"id": id, "app": "editor", "kind": "hidden", "instruction": "Add one.", "states": states}
    (make_task(corpus / id) / "task.json").write_text("\ufeff" + json.dumps(described | fields))
    return corpus / id


def bench(*arguments):
    return json.loads(run("bench", *arguments, "--format=json", "--workers=1").stdout)


def test_the_report(tmp_path):
    corpus, rules = tmp_path / "corpus", tmp_path / "rules"
    add_task(corpus, "fair")
    add_task(corpus, "upside-down", {"right": False, "half": True}, app="mail", kind="artifact")
    add_task(corpus, "ruleless", {"right": True, "idle": False})
    rules.mkdir()
    for id in ("fair", "upside-down"):
        (rules / f"{id}.ira").write_text(RULES)
    report = bench(corpus, "--rules", rules)
    assert [report[each] for each in COUNTS] == [1, 1, 2, 1, 2] and report["accuracy"] == 3 / 7
    assert [report["by_app"]["mail"][each] for each in COUNTS] == [0, 1, 0, 1, 0]
    assert report["by_kind"]["hidden"]["accuracy"] == 0.6
    ruleless, _, half, right = report["disagreements"]
    assert "cannot read the rule file" in ruleless["reasons"][0]
    assert (half["id"], half["verdict"], half["why"]) == ("upside-down/half", "partial", "SECRET")
    assert ira_dsl.replay(right["trace"]).verdict == "success"

    ran = run("bench", corpus, "--rules", rules, "--threshold=0.4", "--workers=1")
    assert ran.exit_code == 0 and "fair/half: success, labelled wrong (SECRET)" in ran.stdout
    [overall] = [line.split() for line in ran.stdout.splitlines() if line.startswith("all ")]
    assert overall[1:8] == ["7", "2", "2", "1", "0", "2", "42.9%"]


def test_a_tasks_own_rules_and_a_states_answer(tmp_path):
    states = {"right": {"label": True, "answer": "FAIL"}, "half": {"label": False, "answer": "Done."}}
    folder = add_task(tmp_path, "a", states=states | {"idle": {"label": False}})
    (folder / "task.ira").write_text('check "it gave up": gave_up()\n')
    assert [bench(folder)[each] for each in COUNTS] == [1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("fields", "options", "words"),
    [
        ({"states": {"right": {"label": "false"}}}, [], "true or false"),
        ({"states": []}, [], "needs `states`"),
        ({"id": "other"}, [], "id of another task"),
        ({}, ["--rules=gone"], "no folder of rules"),
        ({}, ["--evaluator=agent"], "needs a model"),
    ],
)
def test_a_bad_corpus_is_refused(tmp_path, fields, options, words):
    add_task(tmp_path, "other")
    file = add_task(tmp_path, "a") / "task.json"
    file.write_text(json.dumps(json.loads(file.read_text("utf-8-sig")) | fields))
    ran = run("bench", tmp_path, *options)
    assert ran.exit_code == 2 and words in ran.stderr


def test_an_empty_corpus_is_refused(tmp_path):
    assert "no <task>/task.json" in run("bench", tmp_path).stderr


def paper_agent(request):
    """Proposes one condition, lists `~`, and says what it saw."""
    last = request["messages"][-1]
    if "tools" not in request:
        return '```json\n{"conditions": ["a \\"note\\": is there\\nnow"]}\n```'
    if last["role"] != "tool":
        return call("list_folder", path="~")
    verdict = "pass" if "note.txt" in last["content"] else "fail"
    return call("conclude", verdict=verdict, reason="seen", step=1, quote="app.json")


@pytest.mark.parametrize("evaluator", ["rules", "agent"])
def test_a_model_sees_no_label_and_its_cost_is_reported(tmp_path, model, evaluator):
    (add_task(tmp_path, "SECRET") / "task.ira").unlink()
    model.otherwise = paper_agent if evaluator == "agent" else rules_block(RULES)
    report = bench(tmp_path, "--model=m", "--evaluator", evaluator)
    assert report["accuracy"] == 1 and report["tokens"]["total"] == 110 * len(model.requests)
    assert not any(word in json.dumps(model.requests) for word in ("SECRET", "after/", "idle"))
    if evaluator == "agent":
        assert (report["tokens"]["median"], report["steps"]["mean"]) == (330, 2)
        assert (report["tools"], report["routes"]) == ({"conclude": 3, "list_folder": 3}, {"agent": 3})
    else:
        assert (report["tokens"]["median"], report["routes"]) == (0, {"compiled": 6})


def test_the_screenshot_judge_sees_the_first_and_last_screen(tmp_path, model):
    folder = add_task(tmp_path, "a", {"right": True, "idle": False})
    (folder / "before.png").write_bytes(picture("blue"))
    (folder / "after/right.png").write_bytes(picture("red"))
    model.script('It is red.\n```json\n{"reason": "red", "done": true}\n```')
    report = bench(folder, "--evaluator=screenshots", "--model=m")
    assert [report[each] for each in COUNTS] == [1, 0, 0, 0, 1]
    assert report["disagreements"][0]["reasons"] == ["there is no picture of the final screen"]
    [request] = model.requests
    assert json.dumps(request).count("data:image/png") == 2 and "tools" not in request


@pytest.mark.parametrize(
    ("evaluator", "replies", "reward"),
    [
        ("screenshots", ['{"done": false}'], 0),
        ("screenshots", ["Yes!", '{"done": true}'], 1),
        ("screenshots", ["Yes!", '{"done": "perhaps"}'], None),
        ("agent", ['{"conditions": []}', '{"conditions": [" "]}'], None),
        ("gui", [], None),
    ],
)
def test_only_a_reply_in_due_form_is_a_verdict(task, model, evaluator, replies, reward):
    (task / "last.png").write_bytes(picture("red"))
    model.script(*replies)
    fields = job(instruction="Add one.", final_screenshot="last.png")
    result = Worker().judge(Job.of(fields, task), Settings.of(evaluator=evaluator, model="m"))
    assert (result.reward, result.cost.model_calls) == (reward, len(replies))
