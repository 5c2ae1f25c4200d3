"""OSWorld's `DesktopEnv`, with our reward in place of its `evaluate()`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ira_dsl.api.recordings import capture
from ira_dsl.api.targets import PathName, connect
from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.result import CheckResult, Cost, Verdict
from ira_dsl.evidence import as_pattern
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.address import DEFAULT_TIMEOUT
from ira_dsl.targets.base import Target
from ira_dsl.training import osworld_tasks
from ira_dsl.training.jobs import Job, JobResult, Settings
from ira_dsl.training.osworld_tasks import Task
from ira_dsl.training.worker import shared_worker

# `DesktopEnv.reset` insists on a script. This one is never run.
_NO_SCRIPT = {"evaluator": {"func": "infeasible"}}


class JudgedEnv:
    """Everything but `reset` and `evaluate` is the wrapped environment's. `options` are those of `Settings`.

    `rules` is a folder of `<task id>.ira`; without it, a model proposes them. `keep` names more initial
    files for the fallback agent, besides those that the task downloads.
    """

    def __init__(
        self,
        env: Any,
        rules: PathName | None = None,
        *,
        keep: Sequence[str] = (),
        home: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        **options: Any,
    ) -> None:
        self.env, self._keep, self._home, self._timeout = env, keep, home, timeout
        self._folder = None if rules is None else Path(rules).absolute()
        self._follows_script = "unsaved" not in options
        self.settings = Settings.for_trainer(**options)
        if rules is None and self.settings.model is None:
            raise UsageError("give a folder of rules, or name a model to propose them")
        self._task: Task | None = None
        self._job: Job | None = None
        self.result: JobResult | None = None
        """The last verdict, with its reasons and its trace."""

    def __getattr__(self, name: str) -> Any:
        if name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def _machine(self) -> Target:
        """A reset may move the machine."""
        address = f"osworld://{self.env.vm_ip}:{self.env.server_port}"
        return connect(address, home=self._home, timeout=self._timeout)

    def reset(self, task_config: Task | None = None, **options: Any) -> Any:
        """Raises `UsageError` for rules that do not compile, and `Unknown` if no reward could follow."""
        self._task = self._job = self.result = None
        if task_config is None:
            return self.env.reset(**options)
        observation = self.env.reset(task_config=_NO_SCRIPT | task_config, **options)
        if osworld_tasks.is_infeasible(task_config):
            self._task = task_config
        else:
            self.begin(task_config, observation.get("screenshot"))
        return observation

    def begin(self, task: Task, screenshot: bytes | None = None) -> None:
        """Choose the rules and take the initial state, of an environment that has just been set up."""
        self._task, self._spent, machine = None, Ledger(), self._machine()
        rules = None if self._folder is None else str(self._folder / f"{task['id']}.ira")
        # With a picture of the clock in it, no proposal would ever be found in the cache.
        pictures = [screenshot] if screenshot and self.settings.evaluator != "rules" else []
        self._job = Job(machine.name, task["id"], rules, task["instruction"], screenshots=pictures)
        downloads = [as_pattern(path) for path in osworld_tasks.downloaded_files(task)]
        keep = [*self._keep, *(downloads if self.settings.model else ())]
        self._rules = None
        if self.settings.evaluator == "rules":  # The paper's judges choose their conditions at the end.
            self._rules = shared_worker().rules_of(self._job, self.settings, machine, self._spent)
        self._initial = capture(machine, self._rules, keep=keep) if self._rules or keep else None
        self._task = task

    def judge(self, answer: str | None = None) -> JobResult:
        """Judge the machine alone, whatever the script expects. `answer` defaults to a last DONE or FAIL."""
        task, settings, job = self._current(), self.settings, self._job
        if job is None:
            raise UsageError("a task that cannot be done has no rules; `evaluate` judges it by its ending")
        if settings.evaluator != "rules":
            job = replace(job, final_screenshot=self.env.controller.get_screenshot())
        if steps := osworld_tasks.closing_steps(task):
            self.env.is_environment_used = True  # or the next reset may skip reverting the machine
            self.env.setup_controller.setup(steps)
        if self._follows_script and osworld_tasks.saves_for_the_agent(task):
            settings = replace(settings, unsaved="memory")
        job = replace(job, answer=(self._ending() or "") if answer is None else answer)
        self.result = shared_worker().judge(
            job, settings, final=self._machine(), initial=self._initial, rules=self._rules, spent=self._spent
        )
        self._spent = Ledger()
        return self.result

    def evaluate(self, answer: str | None = None) -> float:
        """OSWorld knows no missing score, so an outage raises `Unknown`, as a fault of its scripts does."""
        task, gave_up = self._current(), self._ending() == "FAIL"
        if gave_up or osworld_tasks.is_infeasible(task):
            self.result = _by_ending(task, gave_up)
        else:
            self.result = self.judge(answer).required(strict=self.settings.strict)
        if self.result.reward is None:
            raise Unknown(f"no reward for {task['id']}: {self.result.error}")
        return self.result.reward

    def _current(self) -> Task:
        if self._task is None:
            raise UsageError("there is no task to judge; call reset(task_config=...) first")
        return self._task

    def _ending(self) -> str | None:
        return osworld_tasks.ending_of(next(reversed(self.env.action_history), None))


def _by_ending(task: Task, gave_up: bool) -> JobResult:
    is_right = gave_up and osworld_tasks.is_infeasible(task)
    reason = "" if is_right else "it ended with FAIL" if gave_up else "it did not end with FAIL"
    name = "the agent gave up if, and only if, the task cannot be done"
    check = CheckResult(name, "check", "pass" if is_right else "fail", "compiled", reason)
    verdict: Verdict = "success" if is_right else "failure"
    return JobResult(verdict, float(is_right), [check], Cost(), task["instruction"], id=task["id"])
