"""Harbor's own task loader and verifiers, on an environment that is a folder of this machine."""

import asyncio
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import ira_dsl
from tests.support.rollouts import COMMAND, RULES

pytestmark = pytest.mark.trainers

OURS = "ira_dsl.training.adapters.harbor:Verifier"


def folder_environment(root, task, paths):
    from harbor.environments.base import BaseEnvironment, ExecResult

    def inside(text):
        return re.sub(r"(?<![\w+/])/(logs/verifier|tests)\b", rf"{root}/\1", str(text))

    class Folder(BaseEnvironment):
        type = staticmethod(lambda: "folder")
        start = stop = upload_file = download_file = None

        def _validate_definition(self):
            Path(inside("/logs/verifier")).mkdir(parents=True)

        async def upload_dir(self, source_dir, target_dir):
            shutil.copytree(inside(source_dir), inside(target_dir), dirs_exist_ok=True)

        download_dir = upload_dir

        async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
            ran = subprocess.run(["bash", "-c", inside(command)], cwd=root, capture_output=True, text=True)
            return ExecResult(stdout=ran.stdout, stderr=ran.stderr, return_code=ran.returncode)

    return Folder(task.paths.environment_dir, "folder", "trial", paths, task.config.environment)


@pytest.fixture
def verify(task, tmp_path):
    from harbor.models.task.task import Task
    from harbor.models.trial.config import VerifierConfig
    from harbor.models.trial.paths import TrialPaths
    from harbor.verifier.factory import VerifierFactory

    folder, home = tmp_path / "count", task / "after/half/home/user"
    ira_dsl.snapshot(task / "before", folder / "tests/before", keep=["~/*"])
    (folder / "environment").mkdir()
    (folder / "instruction.md").write_text("Add one.")
    (folder / "task.toml").write_text("")
    judging = f"harbor tests/task.ira --before tests/before --logs logs/verifier --target {task}/after/half"
    (folder / "tests/test.sh").write_text(f"#!/bin/sh\n{shlex.join(COMMAND)} {judging}\n")

    def verify(rules, import_path):
        (folder / "tests/task.ira").write_text(rules)
        loaded, paths = Task(folder), TrialPaths(tmp_path / "trial")
        paths.mkdir()
        paths.reward_json_path.write_text('{"reward": 1}')
        config = VerifierConfig(import_path=import_path, kwargs={"home": str(home)} if import_path else {})
        environment = folder_environment(tmp_path / "container", loaded, paths)
        made = VerifierFactory.create_verifier_from_config(
            config, task=loaded, trial_paths=paths, environment=environment
        )
        return asyncio.run(made.verify()).rewards

    return verify


@pytest.mark.parametrize("import_path", [OURS, None])
def test_the_reward(verify, tmp_path, import_path):
    assert verify(RULES, import_path) == {"reward": 0.5}
    assert json.loads((tmp_path / "trial/verifier/ira.json").read_text())["verdict"] == "partial"


@pytest.mark.parametrize(
    ("rules", "import_path", "error"),
    [
        (RULES + 'check "a": file_exits("a")', OURS, "BadRules"),
        (RULES + 'check "a": file_exits("a")', None, "RewardFileNotFoundError"),
        ('check "a": "a" in answer()', OURS, "Unknown"),
        ('check "a": "a" in answer()', None, "RewardFileNotFoundError"),
    ],
)
def test_no_score_is_an_error_and_no_reward(verify, tmp_path, rules, import_path, error):
    with pytest.raises(Exception) as raised:
        verify(rules, import_path)
    assert raised.typename == error and not list(tmp_path.glob("trial/verifier/reward.*"))
