import json
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.commands import run
from tests.support.judging import make_state

pytestmark = pytest.mark.usefixtures("shop")


def check(*arguments, target="right", **options):
    return run("check", *arguments, f"--target={target}", "--before=before", **options)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(("target", "code", "verdict"), [("right", 0, "success"), ("wrong", 1, "failure")])
def test_json_is_all_that_is_printed(target, code, verdict):
    ran = check("task.ira", "--format=json", target=target)
    result = json.loads(ran.stdout)
    assert (ran.exit_code, result["verdict"], result["reward"]) == (code, verdict, 1 - code)
    assert Path(result["trace"]).is_file()
    assert {"model_calls", "tokens", "round_trips", "seconds"} <= result["cost"].keys()


def test_a_folder_stands_for_its_rule_files_and_the_worst_verdict_counts():
    write("rules/shop.ira", 'rule has(name: text) = file_exists(f"~/shop/{name}")')
    write("rules/a.ira", 'check "a": shop.has("prices.csv")')
    write("rules/b.ira", 'check "nobody can tell"')
    write("rules/.hidden/c.ira", "nonsense")
    assert check("rules").exit_code == 3
    write("rules/deep/d.ira", 'check "d": file_exists("~/nothing")')
    ran = check("rules", "task.ira", "--format=json")
    verdicts = [(each["file"], each["verdict"]) for each in json.loads(ran.stdout)["results"]]
    assert verdicts == [
        ("rules/a.ira", "success"),
        ("rules/b.ira", "undecided"),
        ("rules/deep/d.ira", "failure"),
        ("task.ira", "success"),
    ]
    assert ran.exit_code == 1
    assert "2 of 4 files succeed" in check("rules", "task.ira").stdout


def test_a_variable_overrides_the_let_in_the_files_that_have_it():
    write("other.ira", 'check "c": file_exists("~/shop")')
    assert check("task.ira", "other.ira", "--var=price=2*3", target="wrong").exit_code == 0
    assert "other.csv" in check("task.ira", "--var=prices=~/other.csv").stdout


@pytest.mark.parametrize(
    ("variable", "cause"),
    [("prise=6", "did you mean `price`"), ("price", "NAME=VALUE"), ('price="6"', "price")],
)
def test_a_wrong_variable_is_wrong_usage(variable, cause):
    ran = check("task.ira", f"--var={variable}")
    assert ran.exit_code == 2 and cause in ran.stderr


def test_waiting_reads_afresh_and_gives_up():
    assert check("task.ira", "--wait=0.3", target="wrong").exit_code == 1
    late = threading.Timer(
        0.3, Path("right/home/user/shop/prices.csv").replace, ["wrong/home/user/shop/prices.csv"]
    )
    late.start()
    assert check("task.ira", "--wait=60", target="wrong").exit_code == 0
    late.join()


def test_junit_tells_failures_from_errors():
    write("odd.ira", 'check "<é> & \\x00": file_exists("~/\\x1b")\ncheck "no rule"')
    suites = ElementTree.fromstring(check("task.ira", "odd.ira", "--format=junit").stdout)
    assert [suites.get(each) for each in ("tests", "failures", "errors")] == ["4", "1", "1"]
    cases = suites.findall("testsuite[@name='odd.ira']/testcase")
    assert [(case.get("name"), case[0].tag) for case in cases] == [
        ("<é> & \\x00", "failure"),
        ("no rule", "error"),
    ]


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m" in check("task.ira", color=True).stdout
    assert "\x1b" not in check("task.ira").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in check("task.ira", color=True).stdout


def test_a_snapshot_serves_as_the_initial_and_as_the_final_state():
    for name in ("before", "right"):
        assert run("snapshot", "task.ira", f"--target={name}", f"-o{name}.snapshot").exit_code == 0
    assert run("check", "task.ira", "--target=right.snapshot", "--before=before.snapshot").exit_code == 0
    write("other.ira", 'check "c": not file_exists("~/elsewhere")')
    ran = run("check", "other.ira", "--target=right.snapshot")
    assert ran.exit_code == 3 and "was not recorded" in ran.stdout


@pytest.mark.parametrize("kept", ["~", "/"])
def test_a_kept_folder_answers_for_the_folders_in_it(kept):
    run("snapshot", "--target=before", f"--keep={kept}", "-oall")
    codes = [
        run("eval", 'unchanged("~/shop")', "--before=all", f"--target={each}") for each in ("before", "right")
    ]
    assert [each.exit_code for each in codes] == [0, 1]


def test_replay_needs_only_the_trace():
    check("task.ira", "--trace=run.trace", target="wrong")
    Path("wrong").rename("gone")
    assert run("replay", "run.trace").exit_code == 1
    assert run("replay", "run.trace", "--rules=task.ira", "--var=price=6").exit_code == 0


def test_lint_tries_the_rules():
    assert run("lint", "task.ira", "--before=before", "--right=right", "--wrong=wrong").exit_code == 0
    ran = run("lint", "task.ira", "--before=right", "--format=json")
    assert (ran.exit_code, [each["code"] for each in json.loads(ran.stdout)["diagnostics"]]) == (1, ["E310"])
    write("broken.ira", "chek 'x'")
    assert run("lint", "broken.ira").exit_code == 2


def test_lint_compiles_libraries():
    write("ours.ira", "rule twice(n: number) = 2 * n")
    write("places.ira", 'let desktop = "~/Desktop"')
    assert [run("lint", path).exit_code for path in ("ours.ira", ".", "places.ira")] == [0, 0, 2]
    write("ours.ira", "rule twice(n: number) = 2 * m")
    ran = run("lint", ".")
    assert (ran.exit_code, "E201" in ran.stdout) == (1, True)


def test_a_broken_expression_costs_only_its_condition():
    make_state(Path("right"), {"a.txt": ""})
    write("half.ira", 'check "a": file_exists("~/a.txt")\ncheck "b": file("~/a.txt").txet == ""')
    ran = check("half.ira", "--format=json")
    assert [each["route"] for each in json.loads(ran.stdout)["checks"]] == ["compiled", "none"]
    assert ran.exit_code == 3 and "did you mean `text`?" in ran.stderr
    assert check("half.ira", "--strict").exit_code == 2
