"""A stand-in for OSWorld's `DesktopEnv`, over a real guest server. An action is a shell command in `~`."""

import io
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

from tests.support.osworld_guest import running_guest

COUNT_TO = "echo '{{\"count\": {}}}' > app.json".format
FINISHING = [COUNT_TO(2), "touch note.txt", "DONE"]


def picture(color: str) -> bytes:
    Image.new("RGB", (4, 4), color).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def step(command: str) -> dict:
    return {"type": "execute", "parameters": {"command": command}}


def make_osworld_task(id: str = "count", **fields) -> dict:
    script = {"func": "test -e note.txt", "postconfig": []}
    return {"id": id, "instruction": "Add one.", "config": [step(COUNT_TO(1))], "evaluator": script} | fields


class Env:
    """Each reset starts a guest on another port, as OSWorld's Docker provider does."""

    vm_ip = "127.0.0.1"

    def __init__(self, home: str) -> None:
        self.home, self.running, self.action_history, self.last_steps = Path(home), ExitStack(), [], []
        self.controller = SimpleNamespace(
            get_screenshot=lambda: picture("red" if self.action_history else "blue")
        )
        self.setup_controller = SimpleNamespace(setup=self.last_steps.extend)

    def _run(self, command: str) -> int:
        return subprocess.run(command, shell=True, cwd=self.home).returncode

    def reset(self, task_config: dict) -> dict:
        self.close()
        self.guest = self.running.enter_context(running_guest())
        self.server_port, self._script = self.guest.server_port, task_config["evaluator"]["func"]
        self.action_history.clear()
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir()
        for each in task_config["config"]:
            if each["type"] == "execute" and self._run(each["parameters"]["command"]):
                raise RuntimeError("set-up failed")
        return {"screenshot": self.controller.get_screenshot()}

    def step(self, action: str | dict, pause: float = 2) -> tuple:
        self.action_history.append(action)
        if not (is_done := action in ("DONE", "FAIL") or isinstance(action, dict)):
            self._run(action)
        return {}, 0, is_done, {}

    def evaluate(self) -> float:
        print("scripts print")
        gave_up = self.action_history[-1] == "FAIL"
        return float(gave_up if self._script == "infeasible" else not gave_up and not self._run(self._script))

    def close(self) -> None:
        self.running.close()
