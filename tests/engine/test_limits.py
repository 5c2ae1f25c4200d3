"""Rules that would run or grow without end stop at a limit, and name it."""

import subprocess
import sys

import pytest

import ira_dsl
from ira_dsl.checkers.core import sets
from ira_dsl.checkers.core.patterns import PATTERN_TIME
from ira_dsl.checkers.effort import RULE_STEPS, RULE_TIME
from tests.support.judging import judge, make_state


def doubling(first, step, last="a60"):
    lets = "".join(f"let a{n + 1} = {step.replace('@', f'a{n}')}\n" for n in range(60))
    return f'let a0 = {first}\n{lets}check "a": str({last}) == answer()'


def check(expression):
    return f'check "a": str({expression}) == answer()'


SQUARE = "[[0] * 10**4] * 10**6"
RUNAWAYS = {
    "range": (check("len(range(10**12))"), "a list that a rule builds"),
    "list": (check("[0] * 10**9"), "a list that a rule builds"),
    "characters": (check('len(list("a" * 10**7))'), "a list that a rule builds"),
    "pieces": (check('len(("," * 10**7).split(","))'), "a list that a rule builds"),
    "text": (check('"a" * 10**12'), "a text that a rule builds"),
    "padding": (check('"a".zfill(10**12)'), "a text that a rule builds"),
    "replacing": (check('("a" * 10**5).replace("a", "b" * 10**5)'), "a text that a rule builds"),
    "substituting": (check('substitute("a" * 10**5, "(?=(.*))", r"\\1")'), "a text that a rule builds"),
    "doubled text": (doubling('"ab"', "@ + @"), "a text that a rule builds"),
    "doubled f-string": (doubling('"ab"', 'f"{@}{@}"'), "a text that a rule builds"),
    "power": (check("9**9**9"), "a number that a rule computes"),
    "squares": (doubling("3", "@ * @"), "a number that a rule computes"),
    "loops": (check("[1 for a in range(10**6) for b in range(10**6)]"), "of one condition"),
    "doubled list": (doubling("[1]", "[@, @]"), "of one condition"),
    "doubled calls": (
        "rule f0(x: number) = x\n"
        + "".join(f"rule f{n + 1}(x: number) = f{n}(x) + f{n}(x + 1)\n" for n in range(40))
        + check("f40(1)"),
        "of one condition",
    ),
    "shown square": (check(SQUARE), "of one condition"),
    "compared square": (check(f"{SQUARE} == {SQUARE}"), "of one condition"),
    "sorted square": (check(f"len(sorted({SQUARE}))"), "of one condition"),
    "square in a set": (check(f"len(set({SQUARE}))"), "of one condition"),
    "square as a key": (check(f"len({{{SQUARE}: 1}})"), "of one condition"),
    "long texts": (check('"a" * 10**7 + "b" in ["a" * 10**7 + "c"] * 10**6'), "of one condition"),
    "pattern": (check('matches("a" * 60 + "!", "^(a|aa)+$")'), "the time of a regular expression"),
    "patterns": (check('[matches("a" * n + "!", "^(a|aa)+$") for n in range(60, 99)]'), "of one condition"),
    "overlapping matches": (check('len(find_all("a" * 10**6, "(?=(.*))"))'), "past the limit"),
}

TOO_LARGE = {
    "brackets": (check("[" * 20_000 + "]" * 20_000), "nesting of an expression"),
    "negations": (check("not " * 20_000 + "True"), "nesting of an expression"),
    "sums": (check("1 + " * 20_000 + "1"), "nesting of an expression"),
    "clauses": (check("[1" + " for x in [1]" * 500 + "]"), "with the lets and rules that it uses"),
    "lets": (doubling("answer()", "@.lower().upper()"), "with the lets and rules that it uses"),
    "lets, last first": ("".join(f"let a{n} = a{n + 1}\n" for n in range(1500)) + check("a0"), "too deeply"),
    "doubled type": (doubling("1", "(@, @)"), "the type of an expression"),
    "parameter": (f"rule r(x: {'list[' * 5000}any{']' * 5000}) = 1", "nesting of an expression"),
    "statements": ('check "a"\n' * 5000, "statements in a rule file"),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_rule_is_unknown_and_costs_only_itself(name, tmp_path, monkeypatch):
    text, limit = RUNAWAYS[name]
    if "of one condition" in limit or "time" in limit:
        monkeypatch.setattr(RULE_TIME, "most", 0.2)
        monkeypatch.setattr(PATTERN_TIME, "most", 0.05)
    rules = ira_dsl.loads(f'{text}\ncheck "b": file_exists("/")', strict=True)
    result = rules.check(tmp_path, answer="", trace=False)
    assert (result.checks[0].status, result.checks[0].cause, result.reward) == ("unknown", "target", 0.5)
    assert limit in result.checks[0].reason


@pytest.mark.parametrize("name", TOO_LARGE)
def test_too_large_a_rule_does_not_compile(name):
    text, limit = TOO_LARGE[name]
    with pytest.raises(ira_dsl.RuleFileError) as refusal:
        ira_dsl.loads(text, strict=True)
    assert any(each.code == "E103" and limit in each.message for each in refusal.value.diagnostics)


def test_the_deepest_rule_that_compiles_runs(tmp_path):
    text = "rule f0(x: text) = file_exists(x)\n" + "".join(
        f"rule f{n + 1}(x: text) = all(f{n}(y) for y in [x])\n" for n in range(60)
    )
    rules = ira_dsl.loads(text + "".join(f'check "{n}": f{n}("none")\n' for n in range(60)))
    results = rules.check(tmp_path, trace=False).checks
    assert {(each.route, each.status) for each in results} == {("compiled", "fail"), ("none", "unknown")}


@pytest.mark.parametrize("hoarded", ['["😀" * 10**7 + str(n)]', "enumerate(range(n, 10**6))"])
def test_a_rule_that_hoards_stops_within_two_gigabytes(hoarded, tmp_path):
    (tmp_path / "task.ira").write_text(check(f"len([{hoarded} for n in range(10**5)])"), encoding="utf-8")
    command = ["sh", "-c", 'ulimit -v 2000000; exec "$@"', "sh", sys.executable, "-m", "ira_dsl", "check"]
    ended = subprocess.run(
        [*command, tmp_path, f"--target={tmp_path}", "--answer="], capture_output=True, text=True
    )
    assert ended.returncode == 3
    assert "of one condition" in ended.stdout


@pytest.mark.parametrize(
    "rule",
    [
        'all(x in file("~/lines").text.split() for x in file("~/lines").text.split())',
        'all(xs.count(x) == xs.index(x) - n + 1 for xs in [file("~/lines").text.split()]'
        " for n, x in enumerate(xs))",
        'all({n: 1 for n in range(5000)}.get(-n - 1, len(file("~/lines").text)) > 1 for n in range(5000))',
        'all(sheet("~/t.csv").column("h")[n].value == n for n in range(5000))',
        'set(file("~/lines").text.split()) == {f"line{n}" for n in range(5000)}',
        'len({(n / 7, x) for n, x in enumerate(file("~/lines").text.split())}) == 5000',
        'len(set(glob("~/many/*"))) == 500 and all(f"~/many/{n}" in glob("~/many/*") for n in range(500))',
    ],
)
def test_look_ups_in_a_loop_are_not_quadratic(rule, tmp_path, monkeypatch):
    """Comparisons are counted, not timed."""
    compared, equal = [], sets.equal
    monkeypatch.setattr(sets, "equal", lambda *pair: compared.append(None) or equal(*pair))
    monkeypatch.setattr(RULE_STEPS, "most", 200_000)
    files = {
        "lines": " ".join(f"line{n}" for n in range(5000)),
        "t.csv": "h\n" + "\n".join(map(str, range(5000))),
    }
    result = judge(
        rule, make_state(tmp_path, files | {f"many/{n}": "" for n in range(500 if "many" in rule else 0)})
    )
    assert result.status == "pass", result.reason
    assert len(compared) < 60_000


@pytest.mark.parametrize(("parts", "lines"), [(100_000, 0), (500, 100_000)])
def test_a_message_that_would_take_minutes_to_take_apart_is_refused(parts, lines, tmp_path):
    nested = "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(parts))
    state = make_state(tmp_path, {"m.eml": nested + "\n" * lines})
    result = judge('"x" not in messages("~/m.eml")[0].text', state)
    assert (result.status, result.cause) == ("unknown", "target") and "of a message" in result.reason
