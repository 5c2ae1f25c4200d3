"""The adapters' own logic. `real/` tries them in their hosts."""

import asyncio
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

import ira_dsl
from ira_dsl.training.adapters.sandboxes import SandboxTarget, off_the_loop
from ira_dsl.training.adapters.trl import Reward, last_message
from ira_dsl.training.adapters.verl import compute_score
from tests.support.rollouts import RULES, job, run

SAYS_42 = 'check "it answered": answer() == "42"\n'
BROKEN = 'check "a": file_exits("a")\n'
UNVERIFIED = RULES + 'check "it looks good"\n'


@pytest.fixture(scope="module")
def reward():
    def rollout(row):
        return {"target": row["environment"].address} if "environment" in row else {}

    with Reward(rollout, workers=1, traces=False) as reward:
        yield reward


def called(reward, rows, completions=None, **more):
    columns = {name: [row.get(name) for row in rows] for name in {name for row in rows for name in row}}
    completions = completions or [""] * len(rows)
    return reward(
        prompts=["go"] * len(rows), completions=completions, trainer_state=object(), **columns, **more
    )


def test_trl_gets_a_reward_or_none_for_each_row(reward, task, caplog):
    logged = {}
    rows = [job(state, task, id="same", level=3) for state in ("right", "gone", "half", "idle")]
    assert called(reward, rows, log_metric=logged.__setitem__) == [1, None, 0.5, 0]
    assert logged == {"ira/unscored": 0.25} and "no folder or file" in caplog.text


def test_trl_takes_the_target_from_the_rollout(reward, task):
    machines = [SimpleNamespace(address=task / "after" / state) for state in ("half", "right")]
    assert called(reward, [job("idle", task)] * 2, environments=machines) == [0.5, 1]


def test_a_data_sets_answer_is_never_taken_for_the_agents(reward, task):
    row = job(folder=task, rules=SAYS_42, answer="42", variables={"of another row": None})
    assert called(reward, [row] * 2, ["41", "42"]) == [0, 1]
    assert [compute_score("a", said, SAYS_42, row)["score"] for said in ("41", "42")] == [0, 1]
    assert compute_score("a", "a whole transcript", SAYS_42, row | {"last_message": "42"})["score"] == 1


def test_the_last_message_is_the_assistants():
    said = {"role": "assistant", "content": [{"type": "text", "text": "42"}, {"type": "image"}]}
    assert (
        last_message([{"role": "assistant", "content": "hm"}, said, {"role": "tool", "content": "7"}]) == "42"
    )
    assert last_message([{"role": "assistant", "tool_calls": []}]) == last_message([]) == ""


@pytest.mark.parametrize("rules", [BROKEN, UNVERIFIED, "gone.ira"])
def test_rules_that_could_never_score_stop_the_training(reward, task, rules):
    with pytest.raises(ira_dsl.UsageError):
        called(reward, [job(folder=task, rules=rules)])
    with pytest.raises(ira_dsl.UsageError):
        compute_score("a", "", rules, job(folder=task, rules=None), no_score=0)


def test_verl_gets_no_number_for_an_outage_unless_it_asks(task):
    scored = compute_score("a", "", RULES, job("half", task), reward_router_address="x", threshold=0.4)
    assert scored == {"score": 0.5, "acc": 1, "scored": 1}
    with pytest.raises(ira_dsl.Unknown, match="no folder or file"):
        compute_score("a", "", RULES, job("gone", task))
    assert compute_score("a", "", RULES, None, no_score=-1) == {"score": -1, "acc": 0, "scored": 0}


def judged_in_a_sandbox(task, execute):
    async def judge():
        sandbox = SandboxTarget("the sandbox", execute, str(task / "after/half/home/user"))
        return await off_the_loop(lambda: ira_dsl.loads(RULES).check(sandbox, task / "before"))

    return asyncio.run(judge())


def test_a_sandbox_is_read_through_its_harness(task):
    async def execute(command, seconds):
        ran = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        return ran.stdout, ran.stderr

    async def truncating(command, seconds):
        return (await execute(command, seconds))[0][:-30], ""

    async def failing(command, seconds):
        raise TimeoutError("the container is gone")

    rewards = [judged_in_a_sandbox(task, each).reward for each in (execute, truncating, failing)]
    assert rewards == [0.5, None, None]


@pytest.mark.parametrize(
    ("rules", "expected"), [(RULES, {"reward": 0.5}), (UNVERIFIED, None), (BROKEN, None)]
)
def test_harbor_finds_our_reward_file_or_none(task, tmp_path, rules, expected):
    (logs := tmp_path / "logs").mkdir()
    (logs / "reward.txt").write_text("1")
    (logs / "reward.json").symlink_to(elsewhere := tmp_path / "elsewhere")
    elsewhere.write_text('{"reward": 1}')
    (task / "task.ira").write_text(rules)
    run(
        "harbor",
        task / "task.ira",
        "--logs",
        logs,
        "--target",
        task / "after/half",
        "--before",
        task / "before",
    )
    assert [json.loads(each.read_text()) for each in logs.glob("reward.*")] == (
        [expected] if expected else []
    )
    assert elsewhere.read_text() == '{"reward": 1}'


def test_no_trainer_is_imported():
    ours = (
        "import sys, ira_dsl.training.adapters.trl, ira_dsl.training.adapters.verl, ira_dsl.cli.commands.live"
    )
    heavy = "{'trl', 'verl', 'ray', 'torch', 'openai', 'paramiko', 'desktop_env'}"
    assert (
        subprocess.run([sys.executable, "-c", f"{ours}; assert not {heavy} & set(sys.modules)"]).returncode
        == 0
    )
