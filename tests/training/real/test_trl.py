from statistics import fmean

import pytest

pytestmark = pytest.mark.trainers


def test_grpo_learns_from_our_reward(tmp_path):
    from examples.training.grpo import train

    rewards = train(tmp_path)
    assert len(rewards) == 20 and fmean(rewards[:2]) < 0.5 and fmean(rewards[-3:]) > 0.9


def test_an_outage_is_left_out_and_is_no_zero(tmp_path, monkeypatch):
    from examples.training import grpo

    act = grpo.act

    def flaky(scratch, row):
        """Only the rollouts that would earn 1 can be reached."""
        return act(scratch, row) if row["completion"] == "Dark" else {"target": scratch / "gone"}

    monkeypatch.setattr(grpo, "act", flaky)
    assert grpo.train(tmp_path, steps=1) == [1]
