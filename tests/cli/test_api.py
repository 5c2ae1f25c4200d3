"""The Python API takes what a newcomer would pass."""

import re
from datetime import date
from pathlib import Path

import pytest

import ira_dsl
from tests.support.requirements import PROJECT

pytestmark = pytest.mark.usefixtures("shop")


def test_the_page_has_every_name_and_field():
    named = set(re.findall(r"`(\w+)", (PROJECT / "docs/python.md").read_text(encoding="utf-8")))
    fields = {*ira_dsl.Result.__annotations__, *ira_dsl.CheckResult.__annotations__}
    assert {*dir(ira_dsl), *fields} - named == set()


@pytest.mark.parametrize("path", ["task.ira", Path("task.ira")])
def test_a_path_stands_for_rules(path):
    assert ira_dsl.snapshot("before", "first", path) == []
    for before in ("first", ira_dsl.capture("before", path)):
        assert ira_dsl.load(path).check("right", before, trace="run.trace")
    assert ira_dsl.lint(path, "before") == []
    assert [each.route for each in ira_dsl.explain(path)] == ["compiled"] * 2
    assert ira_dsl.replay("run.trace", path).reward == 1
    assert ira_dsl.promote("run.trace", path).file == Path(path)
    assert ira_dsl.evaluate("price", "right", rules=path).value == 5
    assert ira_dsl.report("run.trace", "run.html") == []


@pytest.mark.parametrize(
    ("let", "given", "expected"),
    [
        ("1", 100, "100"),
        ("1", "50 * 2", "100"),
        ("True", False, "False"),
        ('"a"', Path("~/b"), '"~/b"'),
        ('["a"]', ['b"', "c"], """['b"', "c"]"""),
        ("date(2000, 1, 1)", date(2025, 10, 10), "date(2025, 10, 10)"),
    ],
)
def test_a_variable_need_not_be_text(let, given, expected):
    text = f'let n = {let}\ncheck "a": file_exists("~") and n == {expected}'
    assert ira_dsl.loads(text, variables={"n": given}).check("right", trace=False).reward == 1


def test_only_a_success_is_true():
    rules = ira_dsl.load("task.ira")
    results = [rules.check(*states, trace=False) for states in (["right", "before"], ["wrong"], ["right"])]
    assert {each.verdict: bool(each) for each in results} == {
        "success": True,
        "failure": False,
        "undecided": False,
    }
    assert not ira_dsl.evaluate('file_exists("~/none")', "right")
