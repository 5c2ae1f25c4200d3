"""Random well-typed expressions mean what they mean in Python, and are absent where Python raises."""

import random
import re

import pytest

from ira_dsl import Absent
from tests.support.language import value

# A capital stands for an expression of that type: number, text, bool, list of numbers, list of words.
FORMS = {
    "N": [
        *("(<N> + <N>)", "<N> - <N>", "<N> * <N>", "(<N> // <N>)", "(<N> % <N>)", "-<N>", "(<N>) ** 2"),
        *("abs(<N>)", "len(<T>)", "len(<L>)", "sum(<L>)", "min(<L>)", "max(<N>, <N>)", "<L>[<N>]"),
        *("(<N> if <B> else <N>)", "<T>.find(<T>)", "<L>.count(<N>)", "<L>.index(<N>)", "<T>.count(<T>)"),
        *("len(set(<L>) - set(<L>))", "{x: x * 2 for x in <L>}.get(<N>, <N>)", "int(str(<N>))"),
        *("sum(x > <N> for x in [1, 2])", "int((<N>) / 4 * 8)"),
    ],
    "T": [
        *("(<T> + <T>)", "(<T> * 2)", "<T>[<N>]", "<T>[<N>:<N>]", "<T>[::-1]", "<T>.upper()", "<T>.title()"),
        *("<T>.strip()", "<T>.strip(<T>)", "<T>.replace(<T>, <T>)", "<T>.replace(<T>, <T>, <N>)", "str(<N>)"),
        *("<T>.zfill(<N>)", "<T>.join(<W>)", "max(<W>, key=len)", "<T>.removeprefix(<T>)", "f'{3:03d}{{a}}'"),
        *("<T>.partition(<T>)[2]", "(<T> or 'none')"),
    ],
    "B": [
        *("<N> < <N>", "<N> == <N>", "<T> <= <T>", "<L> < <L>", "<L> == <L>", "<N> in <L>", "<T> not in <T>"),
        *("not <B>", "(<B> and True)", "(False or <B>)", "0 <= <N> < 3", "<T>.startswith(<T>)", "<T> in <W>"),
        *(
            "<T>.isdigit()",
            "set(<L>) <= set(<L>)",
            "any(x > 1 for x in <L>)",
            "all(x > 1 for x in <L> + [2])",
        ),
    ],
    "L": [
        *("[<N>, <N>]", "(<L> + <L>)", "<L>[<N>:]", "<L>[::<N>]", "sorted(<L>)", "list(range(<N>, <N>))"),
        *("sorted(<L>, key=lambda x: (x % 2, -x), reverse=<B>)", "[x * x for x in <L> if x % 2]"),
        *("[x + y for x in <L> for y in range(x % 3) if y != x]", "[i * x for i, x in enumerate(<L>, <N>)]"),
        *("[a - b for a, b in zip(<L>, <L>)]", "list(reversed(<L>))", "[len(w) for w in <W>]"),
    ],
    "W": [
        "<T>.split()",
        "<T>.split(<T>)",
        "<T>.rsplit(<T>, <N>)",
        "sorted(<W>)",
        "list(<T>)",
        "<T>.splitlines()",
    ],
}
LEAVES = {
    "N": ["0", "1", "2", "3", "7", "-2"],
    "T": ['""', '"a"', '"ab ba"', '" 12"', '"a\\nB,c"', '"12"'],
    "B": ["True", "False"],
    "L": ["[3, 1, 2]", "[0]", "[2, 2, -1]", "list(range(0))"],
    "W": ['["b", "a", "ab"]', '["12"]'],
}


def expression(kind: str, depth: int, chance: random.Random) -> str:
    form = chance.choice(FORMS[kind] if depth and chance.random() < 0.8 else LEAVES[kind])
    return re.sub("<([NTBLW])>", lambda hole: expression(hole[1], depth - 1, chance), form)


@pytest.mark.parametrize("kind", FORMS)
def test_the_same_value_as_in_python(kind, state):
    chance, had_value = random.Random(kind), 0
    for _ in range(400):
        text = expression(kind, 3, chance)
        try:
            expected = eval(text, {"zip": lambda *lists: zip(*lists, strict=True)})
        except (ArithmeticError, LookupError, ValueError):
            expected = Absent
        try:
            found = value(text, state)
        except Absent:
            found = Absent
        assert (found, type(found)) == (expected, type(expected)), text
        had_value += found is not Absent
    assert had_value > 200
