import pytest

import ira_dsl
from tests.support.judging import make_state
from tests.support.language import FILES, OPERANDS, Obstructed

# A check is written as its outcome, with `*weight`; a guard has a `!` in front.
CASES = [
    ("pass pass !pass", {}, "success", 1),
    ("pass fail", {}, "partial", 0.5),
    ("pass*3 absent", {}, "partial", 0.75),
    ("fail !pass", {}, "failure", 0),
    ("pass !fail", {}, "failure", 0),
    ("pass !absent", {}, "failure", 0),
    ("pass judge !fail", {}, "failure", 0),
    ("pass target", {}, "undecided", 0.5),
    ("pass !target", {}, "undecided", 0),
    ("judge !target", {}, "undecided", 0),
    ("pass judge", {}, "undecided", None),
    ("pass !judge", {}, "undecided", None),
    ("pass fail judge", {}, "partial", None),
    ("fail judge", {}, "failure", None),
    ("pass judge", {"unknown": "zero"}, "undecided", 0.5),
    ("pass !judge", {"unknown": "zero"}, "undecided", 0),
    ("pass judge", {"unknown": "skip"}, "undecided", 1),
    ("pass fail judge*5", {"unknown": "skip"}, "partial", 0.5),
    ("pass target", {"unknown": "skip"}, "undecided", 0.5),
    ("pass !judge", {"unknown": "skip"}, "undecided", None),
    ("judge !pass", {"unknown": "skip"}, "undecided", None),
    ("pass*0.1 pass*0.2 pass*0.7", {"reward": "binary"}, "success", 1),
    ("pass*1000000 fail*0.001", {"reward": "binary"}, "failure", 0),
    ("pass target", {"reward": "binary"}, "undecided", 0),
    ("pass judge", {"reward": "binary"}, "undecided", None),
    ("pass*5 fail", {"threshold": 0.8}, "success", 5 / 6),
    ("pass*5 fail", {"threshold": 0.8, "reward": "binary"}, "success", 1),
    ("pass*4 fail", {"threshold": 0.8}, "partial", 0.8),
    ("pass*0.1 pass*0.2 fail*0.7", {"threshold": 0.3}, "partial", 0.3),
    ("pass*9 !fail", {"threshold": 0}, "failure", 0),
    ("pass*9 judge", {"threshold": 0.8}, "undecided", None),
    ("pass", {"threshold": 1}, "success", 1),
]


def statement(written):
    name, _, weight = written.lstrip("!").partition("*")
    header = 'guard "g"' if written.startswith("!") else f'check "c" weight {weight or 1}'
    return f"{header}: {OPERANDS[name]}\n"


@pytest.mark.parametrize(("conditions", "options", "verdict", "reward"), CASES)
def test_reward_and_verdict(conditions, options, verdict, reward, tmp_path):
    rules = ira_dsl.loads("".join(map(statement, conditions.split())), strict=True)
    result = rules.check(Obstructed(make_state(tmp_path, FILES)), trace=False, **options)
    assert (result.verdict, result.reward) == (verdict, pytest.approx(reward))
    assert result.exit_code == {"success": 0, "partial": 1, "failure": 1, "undecided": 3}[verdict]


@pytest.mark.parametrize(
    "options",
    [{"reward": "all"}, {"unknown": "pass"}, {"threshold": 80}, {"threshold": float("nan")}, {"unsaved": ""}],
)
def test_a_wrong_option_is_wrong_usage(options, tmp_path):
    with pytest.raises(ira_dsl.UsageError):
        ira_dsl.loads(statement("pass")).check(tmp_path, **options)
