"""A snapshot, taken before the final state exists, serves as `before` just as the state itself does."""

import random

import pytest

import ira_dsl
from tests.support.judging import judge, make_state
from tests.support.language import outcome

INITIAL = {
    "In/a.txt": "a",
    "In/b.txt": "b",
    "In/deep/c.txt": "c",
    "p.png": "p",
    "q.jpg": "q",
    "pointer": "~/p.png",
}
FINAL = {
    "In/b.txt": "B",
    "In/new.txt": "",
    "In/deep/c.txt": "c",
    "In/deep/d.txt": "",
    "In/fresh/e.txt": "",
    "Out/a.txt": "a",
    "p.png": "p",
    "q.png": "q",
    "pointer": "~/q.jpg",
}
PRELUDE = """
let inbox = "~/In/"
rule name(path: text) = path.rpartition("/")[2]
rule original(folder: text, path: text) = before(file(folder + name(path)))
"""


@pytest.fixture
def states(tmp_path):
    return make_state(tmp_path / "initial", INITIAL), make_state(tmp_path / "final", FINAL)


@pytest.mark.parametrize(
    "rule",
    [
        'all(file(p) == before(file(inbox + name(p))) for p in glob("~/Out/*"))',
        'all(file(p).sha256 == before(file(f"~/In/{name(p)}").sha256) for p in glob("~/Out/*"))',
        'all(file(p).text == original(inbox, p).text for p in glob("~/Out/*"))',
        'len([p for p in glob("~/In/*.txt") if not before(file_exists(p))]) == 1',
        'len([p for p in glob("~/In/**/*.txt") if not before(file_exists(p))]) == 3',
        'len([p for p in glob("~/*/*.txt") if not before(file_exists(p))]) == 2',
        '[name(p) for p in glob("~/In/**/*.txt") if otherwise(unchanged(p), False)] == ["c.txt"]',
        'file_exists("~/q.png") and before(file_exists("~/" + name(file("~/pointer").text)))',
        '(before(file("~/In/a.txt").text) if file_exists("~/Out") else "") == "a"',
        'not file_exists("~/In/a.txt") and before(file("~/In/a.txt").text) == "a"',
        'not unchanged("~/In") and unchanged("~/In", ignore=["*.txt", "fresh"])',
    ],
)
def test_initial_reads_that_depend_on_the_final_state(rule, states, tmp_path):
    initial, final = states
    rules = ira_dsl.loads(f'{PRELUDE}check "a": {rule}', strict=True)
    assert ira_dsl.snapshot(initial, tmp_path / "snapshot", rules) == []
    for before in (initial, tmp_path / "snapshot", ira_dsl.capture(initial, rules)):
        (result,) = rules.check(final, before, trace=False).checks
        assert result.status == "pass", result.reason


def test_a_path_that_only_the_final_state_names_is_unknown_until_it_is_kept(states):
    initial, final = states
    rule = 'before(file(p).text) == "q"'
    rules = ira_dsl.loads(f'check "a": all({rule} for p in [file("~/pointer").text])')
    (result,) = rules.check(final, ira_dsl.capture(initial, rules), trace=False).checks
    assert outcome(result) == "judge" and "--keep" in result.reason
    assert rules.check(final, ira_dsl.capture(initial, rules, keep=["~/*"]), trace=False).reward == 1


def test_a_snapshot_is_not_its_own_initial_state(states, tmp_path):
    ira_dsl.snapshot(states[0], tmp_path / "snapshot", keep=["~/In"])
    assert outcome(judge('unchanged("~/In")', tmp_path / "snapshot")) == "judge"
    assert (tmp_path / "snapshot").stat().st_mode & 0o777 == 0o600
    with pytest.raises(ira_dsl.UsageError, match="holds no rules"):
        ira_dsl.replay(tmp_path / "snapshot")


def test_a_recording_answers_as_the_state_does_or_is_unknown(states):
    initial, chance, answered = states[0], random.Random(0), 0
    for name, destination in {
        "link": "In/deep",
        "In/up": "..",
        "In/dangling.txt": "none",
        ".hidden": "In",
    }.items():
        (initial / "home/user" / name).symlink_to(destination)
    plain = ["In", "In", "deep", "link", "up", "a.txt", "c.txt", "dangling.txt", ".hidden", "none", ".."]

    def path(parts):
        return "~/" + "/".join(chance.choices(parts, k=chance.randint(1, 3)))

    def question():
        pattern = path([*plain, *["*", "*", "**", "*.txt", ".*"] * 2])
        return chance.choice(
            [
                f'file_exists("{path(plain)}")',
                f'file("{path(plain)}").size > 0',
                f'len(glob("{pattern}")) % 2 == 0',
            ]
        )

    def rules_of(questions):
        return ira_dsl.loads("".join(f'check "a": {each}\n' for each in questions), strict=True)

    for _ in range(60):
        keep = [chance.choice(["~", "~/In", "~/*", "~/In/*.txt", "~/link", "~/**"])]
        recording = ira_dsl.capture(initial, rules_of(question() for _ in range(5)), keep=keep)
        asked = rules_of(question() for _ in range(25))
        for true, found in zip(
            *(asked.check(each, trace=False).checks for each in (initial, recording)), strict=True
        ):
            assert outcome(found) in (outcome(true), "judge"), (keep, found.rule)
            answered += found.status != "unknown"
    assert answered > 300
