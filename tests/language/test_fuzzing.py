"""No text gives a traceback, and no well-typed rule a fault."""

import random
import re
from contextlib import suppress

import pytest

import ira_dsl
from ira_dsl.checkers.declare import all_builtins, topic_of
from ira_dsl.compiler.signatures import signature_of
from ira_dsl.grammar.formatter import format_source
from ira_dsl.grammar.syntax import Mistake, Source
from tests.support.language import outcome

AWKWARD = [
    *(
        "0",
        "-1",
        "2",
        "0.5",
        "1e308",
        "10**300",
        "-10**30",
        "True",
        "None",
        '""',
        '"a"',
        '"12"',
        '"%"',
        '"(a)|"',
    ),
    *(
        '"\\\\1"',
        '"\\ud800"',
        '"\\x00"',
        "[]",
        "[1, 2]",
        '["a", 1, None]',
        "[[1, 2], [3, 4]]",
        '{"a": 1}',
        "{1: [2]}",
    ),
    *("{1, 2}", "range(3)", "date(1, 1, 1)", "date(9999, 12, 31)", "timedelta(days=999999999)", "cm(1)"),
    *(
        'config("~/s.ini", "n")',
        'config("~/s.json", "m")',
        'file("~/a.txt")',
        'glob("~/*")',
        'sheet("~/t.csv").cell("A1")',
    ),
]
OPERATORS = [
    *(
        f"(@ {symbol} @)"
        for symbol in ("+", "-", "*", "/", "//", "%", "**", "|", "&", "==", "<", ">=", "in", "and", "or")
    ),
    *(
        "(-@)",
        "(not @)",
        "@[@]",
        "@[@:@:@]",
        "{@: @}",
        "{@, @}",
        "[@, @]",
        "(@ if @ else @)",
        "[x for x in @]",
    ),
    *(
        "[a for a, b in @ if b]",
        "{x: @ for x in @}",
        "all(x == @ for x in @)",
        "zip(*@)",
        "zip(@, @)",
        "max(@, @)",
    ),
    *(
        "sorted(@, key=lambda x: @)",
        "[f'{x:,d}{x:.2e}' for x in [@]]",
        "[f'{x:c}' for x in [@]]",
        "[f'{x:%Y}' for x in [@]]",
    ),
]
# `hidden` keeps a value's type from the compiler, as a cell or a setting does.
PRELUDE = "rule hidden(x: any) = x\n"
FRAGMENTS = [
    *"()[]{}\"'\\#:,.=\n\t *-\0\ud800é٣²",
    '"""',
    'f"',
    "r'",
    "{{",
    " for ",
    " in ",
    " if ",
    "lambda ",
    "\nlet ",
    "0x",
    "1e",
]


def calls():
    for declared in all_builtins():
        if topic_of(declared.function) == "core" and declared.name != "record":
            _, is_member, name = declared.name.rpartition(".")
            for count in range(bool(is_member), len(signature_of(declared.function).parameters) + 1):
                arguments = "" if declared.field else f"({', '.join('@' * (count - bool(is_member)))})"
                yield f"{'@.' * bool(is_member)}{name}{arguments}"


def filled(form, forms, chance):
    def hole(_):
        inner = (
            filled(chance.choice(forms), forms, chance) if chance.random() < 0.15 else chance.choice(AWKWARD)
        )
        return f"hidden({inner})" if chance.random() < 0.7 else f"({inner})"

    return re.sub("@", hole, form)


def judged(text, state):
    rules = ira_dsl.loads(text)
    assert all(str(each) for each in ira_dsl.lint(rules) if each.repair)
    results = rules.check(state, state, answer="", trace=False).checks
    for result in results:
        assert "a fault in ira-dsl" not in result.reason, result.rule
    return [outcome(result) for result in results if result.route == "compiled"]


@pytest.mark.parametrize("seed", range(2))
def test_every_operation_on_awkward_values(seed, state):
    chance, forms = random.Random(seed), [*calls(), *OPERATORS * 3]
    checks = [f'check "a": answer() == str({filled(form, forms, chance)})\n' for form in forms * 4]
    assert len(judged(PRELUDE + "".join(checks), state)) > len(checks) / 3


@pytest.mark.parametrize("seed", range(2))
def test_damaged_text(seed, state):
    chance, usable = random.Random(seed), 0
    for _ in range(300):
        expression = filled(chance.choice(OPERATORS), OPERATORS, chance)
        text = f'{PRELUDE}check "a" weight 2: answer() == f"{{1:3}}" + str({expression})'
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(FRAGMENTS) + text[at + chance.randrange(3) :]
        with suppress(Mistake):
            format_source(Source("", text))
        try:
            judged(text, state)
            usable += 1
        except ira_dsl.RuleFileError as error:
            assert all(line.isprintable() for line in str(error).split("\n"))
    assert usable > 50
