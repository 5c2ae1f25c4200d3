"""A failed check says what it found, where, and what it expected."""

import re

import pytest

from tests.support.judging import judge, make_state
from tests.support.language import last_check

LETS = """
let table = sheet("~/t.csv")
let text = file("~/a.txt").text
let xs = config("~/s.json", "xs")
rule big(n: number) = n > 2
"""


@pytest.mark.parametrize(
    ("rule", "parts"),
    [
        (
            '[c.text for c in table.column("New")] == [c.text.zfill(7) for c in table.column("Old")]',
            ["C3", 'is "17", expected "0000017" (1 of 3 differs)'],
        ),
        ('all(len(c.text) == 3 for c in table.column("Name"))', ["A4", "is 2, expected 3 (1 of 3 differs)"]),
        ('any(c.text == "Di" for c in table.column("Name"))', ["none of 3 holds", '"Ada", expected "Di"']),
        ("not any(x > 1 for x in xs)", ["is 3, expected at most 1 (2 of 3 differ)"]),
        ("5 < len(xs)", ["`len(xs)` is 3, expected more than 5"]),
        ("0 < len(xs) < 2", ["is 3, expected less than 2"]),
        ("xs == [3, 1]", ["has 3 items, [3, 1, 2]; expected 2, [3, 1]"]),
        ("set(xs) == {1, 2, 4}", ["lacks [4] and also has [3]"]),
        ('"gamma" in text', ['is "alpha\\nbeta\\n", expected one with "gamma"']),
        ("7 in xs", ["is [3, 1, 2], expected one with 7"]),
        ("xs[0] in [1, 2]", ["is 3, expected one of [1, 2]"]),
        ("xs.count(1) == 2", ["is 1, expected 2"]),
        ('text.startswith("b")', ["is False", '`text` is "alpha']),
        ('text * 50 + "x" == text * 50 + "y"', ['beta\\nx", expected …', 'beta\\ny"']),
        ("all(near(x, 3, 1) for x in xs)", ["`x`: found 1, expected 3 ± 1"]),
        ("big(xs[1])", ["is 1, expected more than 2"]),
        ("xs[0] == 1 and xs[1] == 1 and xs[2] == 1", ["`xs[0]` is 3, expected 1; `xs[2]` is 2, expected 1"]),
        ("before(len(xs) == 1)", ["at first, `len(xs)` is 3"]),
        ('config_eq("~/s.json", "n", 4)', ["3", "expected 4"]),
        ('not file_exists("~/a.txt")', ["a.txt", "the opposite was expected"]),
        ("xs[7] == 1", ["`xs[7]`: there is no item 7; there are 3"]),
        ('table.column("Cost") == []', ["Cost"]),
        ('text + "\\x1b[2J" == ""', ["\\x1b[2J"]),
    ],
)
def test_witness(rule, parts, state):
    result = last_check(f'{LETS}check "a": {rule}', state, state)
    assert result.status == "fail"
    assert result.reason.isprintable()
    assert all(part in result.reason for part in parts), result.reason


def test_a_library_rule_passes_on_what_a_built_in_found(tmp_path):
    old, new = (make_state(tmp_path / n, {".config/vlc/vlcrc": f"[qt]\nqt-max-volume={n}\n"}) for n in "12")
    assert "qt-max-volume was" in judge("vlc.others_unchanged()", new, old).reason


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        ("rows", r'B3 in .* is "5", expected "4" \(1 of 2 differs\)'),
        ("rows[1]", r'B3 in .* is "5", expected "4"'),
        ("grid()", r'B3 in .* is "5", expected "4"'),
        ('column("b")', r'B3 in .* is "5", expected "4"'),
        ('cell("B3")', r'is "5", expected "4"'),
    ],
)
def test_cells_are_told_by_their_values(tmp_path, part, reason):
    states = [make_state(tmp_path / last, {"t.csv": f"a,b\n1,2\n3,{last}\n"}) for last in "54"]
    cells = f'sheet("~/t.csv").{part}'
    assert re.search(reason, judge(f"{cells} == before({cells})", *states).reason)
