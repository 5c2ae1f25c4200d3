"""Indexes and joins save time and round trips, and change no outcome."""

import json
import random

import pytest

import ira_dsl
from ira_dsl.checkers.apps.addresses import Address, Location
from ira_dsl.checkers.apps.settings import Caseless
from ira_dsl.checkers.core.sets import Searchable
from ira_dsl.checkers.effort import RULE_STEPS
from ira_dsl.checkers.spelled import Spelled
from ira_dsl.checkers.values import Length, TargetPath, Untyped, equal
from tests.support.judging import assert_passes, make_state

LOOK_ALIKES = [
    *(0, 1, True, None, 1.0, 4.9999999e-7, 5.0000001e-7, 1200, Length(1.2), "1", "a", "A", "~/a", "/h/a"),
    *("example.com", "https://www.example.com/", Address("https://example.com#top"), Address("example.com/")),
    *(Caseless("A"), Untyped("1"), Untyped("a"), Spelled("1,200", (1200,)), TargetPath("/h/a", "/h")),
    *(Location("/h/b/../a", "/h"), "1,200"),
]


@pytest.mark.parametrize("seed", range(4))
def test_an_index_finds_loosely_equal_values_in_lists_and_maps(seed):
    draw = random.Random(seed)
    for _ in range(300):
        pool = draw.sample(LOOK_ALIKES, 6)
        shape = draw.choice([lambda a, b: a, lambda a, b: [a, b], lambda a, b: {"x": a, "y": [b]}])
        items = [shape(*draw.choices(pool[:5], k=2)) for _ in range(10)]
        searched = Searchable(items)
        for _ in range(2 * Searchable.SCANS_BEFORE_INDEXING):
            wanted = shape(*draw.choices(pool, k=2))
            expected = [at for at, item in enumerate(items) if equal(wanted, item)]
            assert list(searched.positions(wanted)) == expected, (wanted, items)


@pytest.mark.parametrize(
    "rule",
    [
        'all(otherwise(any(t["k"] == r["k"] and t["v"] > r["v"] for t in T), True) or r["v"] > 3 for r in R)',
        'sum(otherwise(len([t for t in T if r["k"] == t["k"]]), 100) for r in R) == 0',
        'sum(otherwise(len([t for t in T if t["v"] > 2 if t["k"] == r["k"]]), 100) for r in R) == 0',
        'sum(otherwise(int(any(t["k"] == r["k"] and t["v"] == r["v"] for t in T)), 100) for r in R) == -1',
        'sum(otherwise(len([t for t in T if t[c] == r[c]]), 100) for c in ["k", "v"] for r in R) == 0',
        'sum(otherwise(len([a for a, b in [t.values() for t in T] if a == r["k"]]), 100) for r in R) == 0',
    ],
)
def test_a_join_gives_what_comparing_each_with_each_gives(rule, tmp_path, monkeypatch):
    draw = random.Random(0)
    text = f'let T = config("~/t.json", "t")\nlet R = config("~/t.json", "r")\ncheck "c": {rule}'

    def table(gaps):
        rows = [
            {"k": draw.choice([1, 1.0, 2, True, "1", None, [1]]), "v": draw.randrange(5)} for _ in range(30)
        ]
        return [{"v": row["v"]} if draw.random() < gaps else row for row in rows]

    def outcomes():
        checks = [ira_dsl.loads(text, strict=True).check(state, trace=False).checks[0] for state in states]
        return [(check.status, check.reason) for check in checks]

    states = [
        make_state(tmp_path / str(n), {"t.json": json.dumps({"t": table(n % 2 / 20), "r": table(0.1)})})
        for n in range(8)
    ]
    joined = outcomes()
    monkeypatch.setattr("ira_dsl.engine.evaluate.joins_in", lambda *_, **__: None)
    assert joined == outcomes()


@pytest.mark.parametrize(
    "rule",
    [
        'all(c in S.column("Id") for c in S.column("Id"))',
        "set(S.grid()) == set(reversed(S.grid())) and all(r in S.rows for r in S.rows)",
        'all(any(t["Id"].value == r["Id"].value for t in S.rows) for r in S.rows)',
        'all(only([t for t in S.rows if t["Id"] == r["Id"] and t["Page"].text != ""]) == r for r in S.rows)',
        'all(c.text in {address(d.text) for d in S.column("Page")} for c in S.column("Page"))',
    ],
)
def test_tables_are_matched_in_linear_steps(rule, tmp_path, monkeypatch):
    monkeypatch.setattr(RULE_STEPS, "most", 200_000)
    rows = "".join(f"id{n},https://example.com/?page={n}\n" for n in range(2000))
    rules = ira_dsl.loads(f'let S = sheet("~/t.csv")\ncheck "c": {rule}', strict=True)
    (check,) = rules.check(make_state(tmp_path, {"t.csv": f"Id,Page\n{rows}"}), trace=False).checks
    assert check.status == "pass", check.reason


FILES = '[file(p) for p in glob("~/*")]'


@pytest.mark.parametrize(
    "rule",
    [
        f"{FILES} == before({FILES})",
        f"set({FILES}) == before(set({FILES}))",
        f'file("~/9") in {FILES}',
        f"all(each in before({FILES}) for each in {FILES})",
        'max(glob("~/*"), key=lambda p: int(file(p).text)) == "~/49"',
    ],
)
def test_many_files_are_compared_without_a_round_trip_for_each(rule, tmp_path):
    files = {str(n): str(n) for n in range(50)}
    assert_passes(rule, make_state(tmp_path / "after", files), make_state(tmp_path / "before", files))
