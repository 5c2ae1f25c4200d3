import json
from contextlib import closing

import pytest

import ira_dsl
from ira_dsl.engine.trace import read_trace
from ira_dsl.training import osworld_tasks
from ira_dsl.training.adapters.osworld import JudgedEnv
from tests.support.desktop_env import COUNT_TO, FINISHING, Env, make_osworld_task, picture, step
from tests.support.model_server import call, rules_block
from tests.support.requirements import shared_files
from tests.support.rollouts import RULES, read_lines, run, write_lines

SAVE = [{"type": "activate_window", "parameters": {"window_name": "a.xlsx - LibreOffice Calc"}}]
SAVE.append(step('import pyautogui; pyautogui.hotkey("ctrl", "s")'))
QUIT = step('import pyautogui; pyautogui.hotkey(["ctrl", "q"])')


@pytest.fixture
def rules(tmp_path):
    (folder := tmp_path / "rules").mkdir()
    (folder / "count.ira").write_text(RULES)
    return folder


@pytest.fixture
def env(tmp_path, rules):
    with closing(JudgedEnv(Env(tmp_path / "home"), rules, home=str(tmp_path / "home"))) as env:
        yield env


def played(env, actions, **fields):
    env.reset(task_config=make_osworld_task(**fields))
    for action in actions:
        env.step(action)
    return env.evaluate()


def test_each_episode_is_judged_against_its_own_initial_state(env):
    assert played(env, FINISHING) == 1
    assert ira_dsl.replay(env.result.trace).verdict == "success"
    assert played(env, FINISHING, config=[step(COUNT_TO(2))]) == 0.5
    assert played(env, []) == 0


@pytest.mark.parametrize("fail", ["FAIL", {"action_type": "FAIL"}])
def test_a_final_fail_pays_only_where_the_task_cannot_be_done(env, fail):
    infeasible = {"id": "no-rules", "evaluator": {"func": "infeasible"}}
    assert played(env, [*FINISHING, fail]) == 0
    assert played(env, [fail, *FINISHING]) == 1
    assert [played(env, actions, **infeasible) for actions in ([fail], ["DONE"], [])] == [1, 0, 0]


def test_a_task_without_a_script_does_not_pay_for_giving_up(env):
    task = make_osworld_task()
    del task["evaluator"]
    env.reset(task_config=task)
    env.step("FAIL")
    assert env.evaluate() == 0


@pytest.mark.parametrize(
    ("postconfig", "from_memory", "run"),
    [([], False, []), (SAVE, True, []), ([{"type": "download", "parameters": {}}, QUIT], False, [QUIT])],
)
def test_unsaved_work_counts_where_the_script_would_save_it(env, postconfig, from_memory, run):
    assert played(env, FINISHING, evaluator={"func": "true", "postconfig": postconfig}) == 1
    assert read_trace(env.result.trace).run.unsaved_from_memory == from_memory
    assert env.last_steps == run


def test_an_outage_raises_and_is_no_zero(env):
    env.reset(task_config=make_osworld_task())
    env.guest.respond = lambda command: (500, b"")
    with pytest.raises(ira_dsl.Unknown, match="no reward for count"):
        env.evaluate()
    assert env.result.reward is None


def test_rules_that_do_not_compile_stop_the_episode_at_its_start(env, rules):
    assert played(env, FINISHING) == 1
    (rules / "count.ira").write_text('check "a": file_exits("a")\n')
    with pytest.raises(ira_dsl.UsageError, match="file_exists"):
        env.reset(task_config=make_osworld_task())
    with pytest.raises(ira_dsl.UsageError, match="no task"):
        env.evaluate()


def test_rules_are_proposed_once_from_the_state_at_reset(tmp_path, model):
    model.otherwise = rules_block(RULES)
    with closing(JudgedEnv(Env(tmp_path / "home"), home=str(tmp_path / "home"), model="m")) as env:
        assert played(env, FINISHING) == 1
        asked = env.result.cost.model_calls
        assert played(env, FINISHING[1:]) == 0.5
    assert len(model.requests) == asked > 0 and "app.json" in model.sent(0)


@pytest.mark.parametrize("file", shared_files("corpus/osworld-tasks.jsonl"))
def test_the_real_task_definitions(file):
    for task in osworld_tasks.read_tasks(file):
        steps = json.dumps(task["evaluator"].get("postconfig", []))
        if task["app"].startswith("libreoffice"):
            assert osworld_tasks.saves_for_the_agent(task) == ("ctrl" in steps)
            assert osworld_tasks.closing_steps(task) == []
        if task["app"] == "gimp":
            assert not osworld_tasks.saves_for_the_agent(task)
            assert bool(osworld_tasks.closing_steps(task)) == ("pyautogui" in steps)
        assert all(isinstance(path, str) for path in osworld_tasks.downloaded_files(task))


def recorded(id, actions, **fields):
    return make_osworld_task(id, traj=[{"step_num": 1, "action": each} for each in actions], **fields)


def live(tmp_path, tasks, *options):
    home = str(tmp_path / "home")
    env = [
        "--env=tests.support.desktop_env:Env",
        "--env-arguments",
        json.dumps({"home": home}),
        "--home",
        home,
    ]
    return run("live", tasks, "-o", tmp_path / "out", "--after-reset=0", *env, *options)


def test_a_live_benchmark(tmp_path, rules):
    flaky = f"echo >> {tmp_path}/replays; test $(wc -l < {tmp_path}/replays) = 3 || touch note.txt"
    tasks = {
        "os/right": recorded("right", FINISHING),
        "os/lenient": recorded("lenient", FINISHING[1:]),
        "os/ended": recorded("ended", ["DONE", *FINISHING]),
        "os/flaky": recorded("flaky", [flaky]),
        "gimp/infeasible": recorded("infeasible", ["FAIL"], evaluator={"func": "infeasible"}),
        "gimp/broken": recorded("broken", FINISHING, config=[step(f"test -e {tmp_path}/mended")]),
        "gimp/ruleless": recorded("ruleless", FINISHING),
        "manifest": {"os": ["right"]},
    }
    for name, task in tasks.items():
        (file := tmp_path / "tasks" / f"{name}.json").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(task))
        if file.stem != "ruleless":
            (rules / f"{file.stem}.ira").write_text(RULES)
    report = json.loads(live(tmp_path, tmp_path / "tasks", "--rules", rules, "--format=json").stdout)
    assert [report[each] for each in ("tp", "fp", "tn", "fn", "undecided")] == [1, 0, 1, 2, 1]
    assert {app: each["total"] for app, each in report["by_app"].items()} == {"gimp": 2, "os": 3}
    assert [(each["id"], each["scores"]) for each in report["dropped"]] == [
        ("broken", []),
        ("flaky", [1, 1, 0]),
    ]
    # The judge was not told that the task cannot be done.
    assert [each["id"] for each in report["disagreements"]] == ["infeasible", "lenient", "ruleless"]

    (tmp_path / "mended").touch()
    again = live(tmp_path, tmp_path / "tasks", "--rules", rules)
    assert "flaky: dropped" in again.stdout and "broken: dropped" not in again.stdout
    assert len(read_lines(tmp_path / "out")) == 7 and (tmp_path / "replays").read_text() == "\n" * 3


def test_a_judge_that_may_use_the_gui_gets_a_replay_of_its_own(tmp_path, model):
    tasks = write_lines(tmp_path / "tasks", [recorded("a", [f"echo >> {tmp_path}/replays", *FINISHING])])
    model.script('{"conditions": ["there is a note"]}', call("conclude", verdict="cannot_tell", reason="?"))
    ran = live(tmp_path, tasks, "--evaluator=gui", "--allow-gui", "--model=m", "--replays=2", "--format=json")
    assert json.loads(ran.stdout)["undecided"] == 1 and (tmp_path / "replays").read_text() == "\n" * 3
    offered = [each["function"]["name"] for each in model.requests[1]["tools"]]
    assert offered == ["screenshot", "input", "conclude"]
    [result] = read_lines(tmp_path / "out")
    assert {picture("blue"), picture("red")} <= set(read_trace(result["trace"]).archive.blobs.values())


@pytest.mark.parametrize(
    ("tasks", "words"),
    [
        ([make_osworld_task()], "needs `traj`"),
        ([recorded("../a", ["DONE"])], "can name a file"),
        ([recorded("a", ["DONE"])] * 2, "repeats the id"),
        ([recorded("a", ["DONE"], evaluator=None)], "needs an `evaluator`"),
        ([], "no task"),
    ],
)
def test_bad_tasks_are_refused_before_a_machine_starts(tmp_path, rules, tasks, words):
    ran = live(tmp_path, write_lines(tmp_path / "tasks", tasks), "--rules", rules, "--env=none:such")
    assert ran.exit_code == 2 and words in ran.stderr
