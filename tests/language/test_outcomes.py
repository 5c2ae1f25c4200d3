"""Absent and unknown under the operators, and checks that tested nothing."""

from itertools import permutations, product

import pytest

from tests.support.judging import judge
from tests.support.language import OPERANDS, last_check, outcome

# Absent fails under `not` too, and that tells it from false.
OBSERVED = {
    "pass": ("pass", "fail"),
    "fail": ("fail", "pass"),
    "absent": ("fail", "fail"),
    "target": ("target", "target"),
    "judge": ("judge", "judge"),
}
BRANCHES = "".join(f"{rule} if name == {name!r} else " for name, rule in OPERANDS.items())
PICK = f"rule pick(name: text) = {BRANCHES} False\n"
FORMS = {
    "operator": lambda word, names: f" {word} ".join(OPERANDS[name] for name in names),
    "list": lambda word, names: f"{QUANTIFIERS[word]}([{', '.join(OPERANDS[name] for name in names)}])",
    "loop": lambda word, names: f"{QUANTIFIERS[word]}(pick(name) for name in {list(names)})",
}
QUANTIFIERS = {"and": "all", "or": "any"}
PRECEDENCE = {
    "and": ["fail", "judge", "target", "absent", "pass"],
    "or": ["pass", "judge", "target", "absent", "fail"],
}


def observed(expression, state):
    return tuple(
        outcome(last_check(f'{PICK}check "a": {sign}({expression})', state)) for sign in ("", "not ")
    )


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("word", PRECEDENCE)
def test_what_settles_wins_in_any_order_then_unknown_then_absent(word, form, state):
    for names in (*product(OPERANDS, repeat=2), *permutations(["absent", "judge", PRECEDENCE[word][0]])):
        expected = OBSERVED[min(names, key=PRECEDENCE[word].index)]
        assert observed(FORMS[form](word, names), state) == expected, names


@pytest.mark.parametrize("name", ["absent", "target", "judge"])
@pytest.mark.parametrize(
    "context",
    [
        "(@) == False",
        "len([@, True]) == 2",
        "len([x for x in [1] if @]) == 0",
        "not any(True for x in [1] if @)",
        "True if @ else True",
        'f"{@}" != ""'.replace("{@}", "{pick('NAME')}"),
        "sorted([1], key=lambda x: @) == [1]",
    ],
)
def test_everything_else_passes_them_on(context, name, state):
    assert observed(context.replace("@", OPERANDS[name]).replace("NAME", name), state) == OBSERVED[name]


def test_otherwise_recovers_from_absent_and_not_from_unknown(state):
    found = {name: outcome(judge(f"otherwise({rule}, True)", state)) for name, rule in OPERANDS.items()}
    assert found == {"pass": "pass", "fail": "fail", "absent": "pass", "target": "target", "judge": "judge"}


@pytest.mark.parametrize("rule", ['before(file_exists("~"))', 'unchanged("~/a.txt")', 'answer() != ""'])
def test_what_the_judge_was_not_given_is_unknown(rule, state):
    assert observed(rule, state) == OBSERVED["judge"]


LISTS = """
let nothing = [len(p) for p in glob("~/*.pdf")]
let some = [len(p) for p in glob("~/*.txt")]
let listed = [positive(xs) for xs in [nothing, nothing]]
let vacuous = all(x > 0 for x in nothing)
rule positive(xs: list[number]) = all(x > 0 for x in xs)
"""


@pytest.mark.parametrize(
    "rule",
    [
        "all(x > 0 for x in nothing)",
        "all([x > 0 for x in nothing])",
        "all(x > 0 for x in some if x < 0)",
        "all(x > 0 for xs in [nothing, nothing] for x in xs)",
        "all(all(x > 0 for x in xs) for xs in [nothing, nothing])",
        "all(all(x > 0 for x in nothing) for y in [1, 2, 3])",
        "all(positive(xs) for xs in [nothing, nothing])",
        "all(len(xs) == 0 and positive(xs) for xs in [nothing, nothing])",
        "all(positive(xs) or False for xs in [nothing])",
        "all(before(positive(nothing)) for y in some)",
        "all(vacuous for y in some)",
        "all(listed)",
        "False not in [positive(xs) for xs in [nothing]]",
        "any(positive(xs) for xs in [nothing])",
        "positive(nothing) and positive(some)",
        "positive(nothing) == True",
        "not not positive(nothing)",
        "True if positive(nothing) else True",
        "vacuous",
    ],
)
def test_never_a_pass_on_nothing(rule, state):
    result = last_check(f'{LISTS}check "a": {rule}', state, state)
    assert result.status == "fail"
    assert "nothing to test" in result.reason


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("not any(x > 0 for x in nothing)", "pass"),
        ("all(positive(xs) for xs in [nothing, some, nothing])", "pass"),
        ("all(positive(xs) or len(xs) == 0 for xs in [nothing])", "pass"),
        ("all(len(xs) == 0 or positive(xs) for xs in [nothing])", "pass"),
        ("all(xs[0] < 0 or positive(xs) for xs in [nothing, some])", "pass"),
        ("all(otherwise(positive(xs), False) for xs in [nothing, some])", "pass"),
        ("all(not positive(xs) for xs in [nothing, [-1]])", "fail"),
        ("len([xs for xs in [nothing, some] if positive(xs)]) == 2", "pass"),
        ("[positive(xs) for xs in [nothing, [-1]]] == [True, False]", "pass"),
        ("any(positive(xs) for xs in [nothing, some])", "pass"),
        ("positive(nothing) or positive(some)", "pass"),
    ],
)
def test_an_inner_all_may_be_empty(rule, status, state):
    assert last_check(f'{LISTS}check "a": {rule}', state).status == status
