"""The files in Harbor's `/logs/verifier`. Where there is no score, there is no reward file."""

import json
from pathlib import Path

from ira_dsl.engine.result import Result
from ira_dsl.storage import write_text

_REWARD, _PLAIN_REWARD, _DETAILS = "reward.json", "reward.txt", "ira.json"


def clear_rewards(folder: Path) -> None:
    """The judged agent may have left files or links of these names."""
    for name in (_REWARD, _PLAIN_REWARD, _DETAILS):
        (folder / name).unlink(missing_ok=True)


def write_rewards(folder: Path, result: Result) -> dict[str, float] | None:
    clear_rewards(folder)
    write_text(folder / _DETAILS, json.dumps(result.to_json(), indent=1))
    if result.reward is None:
        return None
    rewards = {"reward": result.reward}
    write_text(folder / _REWARD, json.dumps(rewards))
    return rewards
