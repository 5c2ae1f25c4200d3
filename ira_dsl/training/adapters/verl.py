"""A custom reward function for verl: `reward.custom_reward_function.path=pkg://ira_dsl.training.adapters.verl`."""

from collections.abc import Mapping
from typing import Any

from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.training.adapters.rows import job_fields
from ira_dsl.training.jobs import CONNECTION_FIELDS, Job, JobResult, Settings
from ira_dsl.training.worker import shared_worker

_FOR_REWARD_MODELS = ("reward_router_address", "reward_model_tokenizer")


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str | None,
    extra_info: Mapping[str, Any] | None = None,
    *,
    no_score: float | None = None,
    **options: Any,
) -> dict[str, float]:
    """`ground_truth` is the rules, and `extra_info` the rest of the job. `options` come from `reward_kwargs`.

    verl knows no missing score, so an outage raises `Unknown`, unless `no_score` gives a number for it.
    """
    connection = {name: options.pop(name) for name in CONNECTION_FIELDS if name in options}
    given = {name: value for name, value in options.items() if name not in _FOR_REWARD_MODELS}
    settings, row = Settings.for_trainer(**given), extra_info or {}
    answer = solution_str if row.get("last_message") is None else row["last_message"]
    try:
        job = Job.of({**connection, "rules": ground_truth or None, **job_fields(row), "answer": answer})
        result = shared_worker().judge(job, settings)
    except UsageError as error:
        result = JobResult.failed(error)
    reward = result.required(strict=settings.strict).reward
    score = no_score if reward is None else reward
    if score is None:
        raise Unknown(f"no reward for a rollout of {data_source}: {result.error}; see `no_score`")
    return {
        "score": float(score),
        "acc": float(result.verdict == "success"),
        "scored": float(reward is not None),
    }
