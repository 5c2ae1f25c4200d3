"""OSWorld's own `DesktopEnv` and controllers. The machine, its provider and the scripts are stand-ins."""

import json
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from ira_dsl.training.adapters.osworld import JudgedEnv
from tests.support.desktop_env import picture, step
from tests.support.osworld_guest import running_guest
from tests.support.rollouts import RULES, run, write_lines

pytestmark = pytest.mark.trainers

# What they import takes gigabytes, and none of it is used without a script or a browser.
ABSENT = ["playwright.sync_api", "pydrive.auth", "pydrive.drive", "desktop_env.evaluators.metrics.utils"]
PYAUTOGUI = """
def write(name, text=""):
    with open(name, "w") as file:
        file.write(text)

def hotkey(keys):
    write("note.txt")
"""
COUNTING = "pyautogui.write('app.json', '{\"count\": 2}')"
SCRIPT = {"func": "noted", "result": {"type": "note"}}
TASK = {"id": "count", "instruction": "Add one."}
TASK["config"] = [step(["sh", "-c", "rm -f note.txt; echo '{\"count\": 1}' > app.json"])]


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    (home / "pyautogui.py").write_text(PYAUTOGUI)
    (tmp_path / "count.ira").write_text(RULES)
    monkeypatch.chdir(tmp_path)
    evaluators = SimpleNamespace(
        metrics=SimpleNamespace(infeasible=None, noted=float),
        getters=SimpleNamespace(get_note=lambda env, config: (home / "note.txt").exists()),
    )
    for name in ABSENT:
        monkeypatch.setitem(sys.modules, name, Mock())
    monkeypatch.setitem(sys.modules, "desktop_env.evaluators", Mock())
    from desktop_env import desktop_env

    with running_guest(["env", "-C", str(home), f"PATH={sys.prefix}/bin:/usr/bin:/bin"]) as guest:
        guest.RequestHandlerClass = with_the_other_routes(guest.RequestHandlerClass)
        provider = Mock(get_ip_address=lambda path: f"127.0.0.1:{guest.server_port}:0:0:0")
        provider.revert_to_snapshot.return_value = None
        monkeypatch.setattr(
            desktop_env, "create_vm_manager_and_provider", lambda *_, **__: (Mock(), provider)
        )
        for name, value in vars(evaluators).items():
            monkeypatch.setattr(desktop_env, name, value)
        yield home


def with_the_other_routes(handler):
    class Handler(handler):
        def do_POST(self):
            self.path = self.path.removeprefix("/setup")
            super().do_POST()

        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(picture("blue"))

    return Handler


def test_episodes(home, tmp_path):
    from desktop_env.desktop_env import DesktopEnv

    env = JudgedEnv(DesktopEnv("docker", require_a11y_tree=False), tmp_path, home=str(home))

    def played(actions, **fields):
        assert env.reset(task_config=TASK | fields)["instruction"] == "Add one."
        for action in actions:
            env.step(action, 0)
        return env.evaluate()

    assert played([COUNTING, "pyautogui.write('note.txt')", "DONE"], evaluator=SCRIPT) == 1
    assert [played(actions) for actions in ([COUNTING], [COUNTING, "FAIL"], ["FAIL"])] == [0.5, 0, 0]
    assert played(["FAIL"], evaluator={"func": "infeasible"}) == 1 == env.env.evaluate()
    quitting = [step(["python", "-c", 'import pyautogui; pyautogui.hotkey(["ctrl", "q"])'])]
    assert played([COUNTING], evaluator=SCRIPT | {"postconfig": quitting}) == 1


def test_a_live_benchmark(home, tmp_path):
    traj = [{"action": each} for each in (COUNTING, "pyautogui.write('note.txt')", "DONE")]
    tasks = write_lines(tmp_path / "tasks", [TASK | {"evaluator": SCRIPT, "traj": traj}])
    arguments = json.dumps({"provider_name": "docker", "require_a11y_tree": False})
    options = [
        "--env-arguments",
        arguments,
        "--home",
        home,
        "--after-reset=0",
        "--after-step=0",
        "--format=json",
    ]
    report = json.loads(run("live", tasks, "-o", tmp_path / "out", "--rules", tmp_path, *options).stdout)
    assert (report["tp"], report["total"], report["dropped"]) == (1, 1, [])
