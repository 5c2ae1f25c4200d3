"""A verifier for Harbor that judges the environment from outside it. This module imports Harbor."""

import shlex
from typing import Any

from harbor.models.verifier.result import VerifierResult
from harbor.verifier.base import BaseVerifier

from ira_dsl.outcomes import Unknown
from ira_dsl.training.adapters.reward_files import clear_rewards, write_rewards
from ira_dsl.training.adapters.sandboxes import SANDBOX, SandboxTarget, off_the_loop
from ira_dsl.training.jobs import SETTINGS_FIELDS, Job, Settings
from ira_dsl.training.worker import shared_worker


class Verifier(BaseVerifier):
    """The task's `tests/` holds `task.ira`, and the initial state as `before` (a folder or a snapshot)."""

    def __init__(self, *, home: str | None = None, **given: Any) -> None:
        options = {name: given.pop(name) for name in SETTINGS_FIELDS if name in given}
        super().__init__(**given)
        self._home, self._settings = home, Settings.for_trainer(**options)

    async def _execute(self, command: list[str], seconds: int) -> tuple[str, str]:
        ran = await self.environment.exec(shlex.join(command), timeout_sec=seconds)
        return ran.stdout or "", ran.stderr or ran.stdout or ""

    async def verify(self) -> VerifierResult:
        """Raises where there is no score, which Harbor records as an error and not as a reward."""
        paths, logs = self.task.paths, self.trial_paths.verifier_dir
        clear_rewards(logs)
        step = None if self.step_name is None else paths.step_tests_dir(self.step_name)
        tests = step if step and (step / "task.ira").exists() else paths.tests_dir
        before = tests / "before" if (tests / "before").exists() else None
        fields = {"id": self.task.name, "rules": tests / "task.ira", "before": before, "home": self._home}
        job = Job.of(fields | {"target": SANDBOX})
        machine = SandboxTarget("the environment", self._execute, self._home)
        result = await off_the_loop(lambda: shared_worker().judge(job, self._settings, final=machine))
        rewards = write_rewards(logs, result.required(strict=self._settings.strict))
        if rewards is None:
            raise Unknown(f"no reward for {self.task.name}: {result.error}")
        return VerifierResult(rewards=rewards)
