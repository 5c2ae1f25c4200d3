import asyncio
from types import SimpleNamespace

import pytest

import ira_dsl
from tests.support.rollouts import RULES, job

pytestmark = pytest.mark.trainers


def scored_by_verl(rules, extra_info, **reward_kwargs):
    """From the configuration that the docs give, through verl's own loader and reward manager."""
    import torch
    from omegaconf import OmegaConf
    from verl import DataProto
    from verl.trainer.ppo.reward import load_reward_manager

    function = {"path": "pkg://ira_dsl.training.adapters.verl", "name": "compute_score"}
    manager = {"source": "register", "name": "naive"}
    custom = function | {"reward_kwargs": reward_kwargs}
    config = OmegaConf.create({"reward": {"custom_reward_function": custom, "reward_manager": manager}})
    tokens = {name: torch.ones(1, 2, dtype=torch.long) for name in ("responses", "attention_mask")}
    row = {"data_source": ["desktop"], "reward_model": [{"ground_truth": rules}], "extra_info": [extra_info]}
    tokenizer = SimpleNamespace(decode=lambda ids, **options: "42")

    async def score():
        return await load_reward_manager(config, tokenizer).run_single(DataProto.from_dict(tokens, row))

    return asyncio.run(score())


def test_scores(task):
    scored = scored_by_verl(RULES, job("half", task, rules=None))
    assert scored == {"reward_score": 0.5, "reward_extra_info": {"score": 0.5, "acc": 0, "scored": 1}}
    assert scored_by_verl(RULES, job("half", task, rules=None), reward="binary")["reward_score"] == 0
    assert scored_by_verl('check "a": answer() == "42"', job(folder=task, rules=None))["reward_score"] == 1


def test_no_score(task):
    with pytest.raises(ira_dsl.Unknown):
        scored_by_verl(RULES, job("gone", task))
    assert scored_by_verl(RULES, job("gone", task), no_score=0)["reward_extra_info"]["scored"] == 0
    with pytest.raises(ira_dsl.UsageError, match="file_exists"):
        scored_by_verl('check "a": file_exits("a")', job(folder=task, rules=None), no_score=0)
