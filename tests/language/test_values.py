"""What expressions mean where the language differs from Python, and what models write."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ira_dsl import Absent
from ira_dsl.checkers.core.sets import Distinct, Searchable
from ira_dsl.checkers.display import literal
from ira_dsl.checkers.values import Length, TargetPath, Untyped, equal
from tests.support.language import value

NAMES = {
    "N": 'config("~/s.json", "n")',
    "T": 'config("~/s.json", "t")',
    "YES": 'config("~/s.json", "yes")',
    "NIL": 'config("~/s.json", "nil")',
    "XS": 'config("~/s.json", "xs")',
    "INI": 'config("~/s.ini", "main.n")',
    "SHEET": 'sheet("~/t.csv")',
}

TRUE = [
    "0.1 + 0.2 == 0.3 and 0.1 + 0.2 <= 0.3 and not 0.1 + 0.2 > 0.3",
    "1e-10 == 0 and 1e12 + 0.5 == 1e12 and 1.00000001 != 1",
    "10**12 + 1 != 10**12 and 2**53 + 1 != 2**53 and 3.0 == 3",
    '$YES != 1 and $N != "3" and $YES not in [1] and [$YES] != [1] and $NIL != 0 and $NIL is None',
    '{1: "a"}.get($YES) == None and len({1, $YES}) == 2 and {0.3: "a"}[0.1 + 0.2] == "a"',
    '$INI == 3 and $INI == "3" and $INI == 3.0 and $INI + 1 == 4 and $INI + "x" == "3x" and $INI < 10',
    'config("~/s.ini", "on") == True and $INI in [1, 3] and {3: "a"}[$INI] == "a"',
    "round(2.5) == 3 and round(-2.5) == -3 and round(1234, -2) == 1200",
    'str(6 / 2) == "3" and f"{6 / 2}" == "3" and f"{6 / 2:03d}" == "003"',
    'str(date(2025, 1, 2)) == "2025-01-02"',
    "(1, 2) == [1, 2] and {1, 2} == [2, 1, 2] and {1} < {1, 2}",
    "abs(cm(1) - cm(2)) == cm(1.01)",
    # As models write it.
    '($NIL or 0) == 0 and ($N or 0) == 3 and ($NIL or $T or "").upper() == "TEXT" and len($NIL or []) == 0',
    'sorted(["b", "A", "c"], key=str.lower) == ["A", "b", "c"] and max(["a", "bb"], key=len) == "bb"',
    '[c.value for c in $SHEET.column("Old")] == sorted([17, 5, 4821], key=lambda n: (n < 10, -n))',
    'sum(c.value for c in $SHEET.column("Price")[:2]) == 12.5',
    'sum(c.text.startswith(("A", "B")) for c in $SHEET.column("Name")) == 2',
    'sum(1 for c in $SHEET.column("Price") if type_of(c.value) != "none") == 3',
    '{n.text: o.value for n, o in zip($SHEET.column("Name"), $SHEET.column("Old"))}["Bob"] == 17',
    'all($SHEET.cell(f"A{i + 2}").text == name for i, name in enumerate(["Ada", "Bob", "Cy"]))',
    '[$SHEET.cell(chr(ord("A") + i) + "1").text for i in range(2)] == ["Name", "Old"]',
    "all(a + i > b for i, (a, b) in enumerate(zip([2, 3], [1, 2]), start=1))",
    'file("~/a.txt").text.strip().split("\\n")[::-1] == ["beta", "alpha"]',
    '"".join(reversed("ab")) == "ba" and ", ".join(str(x) for x in $XS) == "3, 1, 2"',
    '[p.rpartition("/")[2] for p in glob("~/*.txt")] == ["a.txt"] and "~/a.txt" in glob("~/*")',
    'not glob("~/*.pdf") and glob("~/*.txt") and not ""',
    "all($XS.count(x) == 1 and $XS.index(x) == i for i, x in enumerate($XS)) and 0 < len($XS) <= 3",
    'set(config("~/s.json", "m").keys()) == {"k"} and "k" in config("~/s.json", "m")',
    'f"{1234.5:,.2f} {0.25:.0%} {7:>3}" == "1,234.50 25%   7"',
    "(date(2025, 3, 1) - timedelta(days=1)).day == 28 and (date(2025, 1, 2) - date(2025, 1, 1)).days == 1",
    'matches("a1", "\\d") and matches("1,10000,2", ",10000,")',
    'substitute("ab", "(a)(b)", r"\\2\\1") == "ba"',
    'find_all("a=1 b=", r"(\\w)=(\\d)?") == [("a", "1"), ("b", "")]',
    "otherwise([x for x in $XS if x > 5][0], None) == None",
]

ABSENT = [
    "$T + 1",
    "$T * 2",
    "$YES + 1",
    "-$T",
    "$NIL < 1",
    "$T < 1",
    "1 in $T",
    "len($N)",
    "$XS[3]",
    'config("~/s.json", "m")["z"]',
    "$N.lower()",
    'sum(c.value for c in $SHEET.column("Price"))',
    "zip($XS, [1])",
    "$N / 0",
    "$N * 1e308",
    "(-$N) ** 0.5",
    "max([x for x in $XS if x > 5])",
    "sorted([$N, $T])",
    "[a for a, b in $XS]",
    "float($T)",
    'float("9" * 5000)',
    "date(2025, 2, $N * 10)",
    'parse_date($T, "%d%d")',
    'matches("a", $T + "(")',
    "{1: 2, $YES: 3}",
]


def spelled_out(expression):
    for name in sorted(NAMES, key=len, reverse=True):
        expression = expression.replace(f"${name}", NAMES[name])
    return expression


@pytest.mark.parametrize("expression", TRUE)
def test_true(expression, state):
    assert value(f"all([{spelled_out(expression)}])", state) is True


@pytest.mark.parametrize("expression", ABSENT)
def test_the_wrong_shape_is_absent(expression, state):
    with pytest.raises(Absent):
        value(spelled_out(expression), state)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('\\"\b{}\n')))
def test_text_written_as_a_literal_reads_back(state, text):
    assert value(literal(text), state) == text


LOOK_ALIKES = st.sampled_from(
    [
        *(
            0,
            1,
            True,
            False,
            None,
            1.0,
            1 + 1e-12,
            0.3,
            0.1 + 0.2,
            4.999e-7,
            5.001e-7,
            "1",
            "true",
            "a",
            "~/a",
        ),
        *("/h/a", Untyped("1"), Untyped("on"), Untyped("a"), Length(1.2), TargetPath("/h/a", "/h"), {"a": 1}),
    ]
)
ITEMS = LOOK_ALIKES | st.lists(LOOK_ALIKES, max_size=2)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(ITEMS, max_size=12), ITEMS)
def test_an_index_finds_what_comparing_each_with_each_finds(items, wanted):
    searched = Searchable(items)
    for _ in range(Searchable.SCANS_BEFORE_INDEXING + 1):
        assert list(searched.positions(wanted)) == [at for at, it in enumerate(items) if equal(wanted, it)]
    distinct = Distinct(items)
    assert (wanted in distinct) == any(equal(wanted, item) for item in distinct)
