"""A reward function for TRL's `GRPOTrainer` and `RLOOTrainer`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ira_dsl.training.adapters.rows import job_fields
from ira_dsl.training.pool import Pool

Row = dict[str, Any]


def last_message(completion: str | Sequence[Mapping[str, Any]]) -> str:
    if isinstance(completion, str):
        return completion
    content = next((each.get("content") for each in reversed(completion) if each["role"] == "assistant"), "")
    if isinstance(content, str | None):
        return content or ""
    return "".join(part.get("text") or "" for part in content)


class Reward(Pool):
    """Judges a step's rollouts at once, each by the job in its row's columns. No score is None.

    `rollout` gives the fields that only the rollout knows, such as its `target`. It gets the row, with its
    `prompt`, its `completion` and, if the trainer has environments, its `environment`.
    """

    def __init__(self, rollout: Callable[[Row], Mapping[str, Any]] | None = None, **options: Any) -> None:
        options.setdefault("strict", True)
        super().__init__(**options)
        self._rollout = rollout
        self.__name__ = "ira"

    def __call__(
        self, prompts: Sequence[Any], completions: Sequence[Any], **columns: Any
    ) -> list[float | None]:
        columns |= {
            "prompt": prompts,
            "completion": completions,
            "environment": columns.pop("environments", None),
        }
        # Among the columns are the trainer's state and its loggers.
        lists = {name: each for name, each in columns.items() if isinstance(each, list | tuple)}
        rows = [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]
        futures = [self.submit(self._fields(row)) for row in rows]
        rewards = [future.result().required(strict=self.settings.strict).reward for future in futures]
        if rewards and (log := columns.get("log_metric")):
            log("ira/unscored", rewards.count(None) / len(rewards))
        return rewards

    def _fields(self, row: Row) -> Row:
        own = self._rollout(row) if self._rollout else {}
        return {**job_fields(row), "answer": last_message(row["completion"]), **own}
