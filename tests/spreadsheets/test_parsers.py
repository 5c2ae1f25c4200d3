"""Seeded fuzzing of the parsers, and what it found. Number formats are in `test_displayed_text`."""

import contextlib
import random
import re
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ira_dsl.checkers.spreadsheets import streaming
from ira_dsl.checkers.spreadsheets.book import Book
from ira_dsl.checkers.spreadsheets.format import SPREADSHEET
from ira_dsl.checkers.spreadsheets.formulas.evaluation import Evaluation
from ira_dsl.checkers.spreadsheets.formulas.functions import FUNCTIONS
from ira_dsl.checkers.spreadsheets.formulas.tokens import canonical, moved, tokenize
from ira_dsl.checkers.spreadsheets.ods.notation import a1_formula
from ira_dsl.checkers.spreadsheets.references import COLUMNS, ROWS, Area, parse_area, qualified, split_sheet
from ira_dsl.outcomes import Absent, Unknown
from tests.support.artifacts import parts_of, zip_of
from tests.support.spreadsheets import changes, content_of, first_sheet, opened, raw_xlsx, xlsx

SEEDED = settings(derandomize=True, max_examples=80, deadline=None)
BOOK = Book(content_of(xlsx([[1, "a"], [2.5, None], [True, "#N/A"]])))
WORDS = [
    *"()+-*/^&%<>=,;:!$ \"'{}[].#",
    "A1",
    "$B$2",
    "A1:B3",
    "A:A",
    "2:2",
    "Data!",
    "'a b'!",
    "1e9",
    "0",
    "x",
]
WORDS += ["1e999", "ZZZ9999999", "A0", "#REF!", "TRUE", '"a"', "[.A1]", "IF(", "DATE(", "YEAR(", "SUM(", "é"]
OPERANDS = [
    "A1",
    "B1",
    "B2",
    "B3",
    "A1:B3",
    "0",
    "-1",
    "1e300",
    "1e999",
    '"a"',
    '""',
    '"nan"',
    "{1,2}",
    "TRUE",
]
ODD_VALUES = ["", "-1", "0", "x", "1e999", "nan", "99999999999", "A0", "A1:XFD1048576", "#REF!", "()", "é"]


def evaluate(formula: str) -> None:
    with contextlib.suppress(Absent, Unknown):
        assert Evaluation(BOOK, BOOK.sheets[0]).holds(formula) in (True, False)
    with contextlib.suppress(Absent, Unknown):
        list(Evaluation(BOOK, BOOK.sheets[0]).parts(formula))


def test_any_formula_is_rewritten_and_evaluated_without_a_crash(rounds=3000):
    chance = random.Random(1)
    for _ in range(rounds):
        formula = "".join(chance.choices(WORDS, k=chance.randint(0, 8)))
        assert "".join(text for _, text in tokenize(formula)) == formula
        moved(canonical(formula), 3, 2)
        a1_formula(formula)
        evaluate(formula)


def test_any_function_takes_any_operands(rounds=3000):
    chance = random.Random(2)
    names = [name for name in FUNCTIONS if name.isalpha()] + ["IF", "DATE", "YEAR", "ROW"]
    for _ in range(rounds):
        evaluate(f"{chance.choice(names)}({','.join(chance.choices(OPERANDS, k=chance.randint(0, 3)))})")


@pytest.mark.parametrize("text", ["[" + "'" * 9000, "['" * 9000, "1." * 9000, "[" + "a" * 9000 + "]"])
def test_no_formula_makes_a_pattern_backtrack_for_ever(text):
    assert a1_formula(text) == text
    assert "".join(word for _, word in tokenize(text)) == text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("of:=SUM([.A1:.A3];2)", "SUM(A1:A3,2)"),
        ("of:=[$'Q1 sales'.$B$2]&\";[.A1]\"", "'Q1 sales'!$B$2&\";[.A1]\""),
        ("of:=SUM([$One.A1:$Three.A1])", "SUM(One:Three!A1)"),
        ("of:=[.B1]+$$Rate", "B1+Rate"),
    ],
)
def test_ods_formulas_read_as_in_xlsx(written, expected):
    assert a1_formula(written) == expected


@SEEDED
@given(*[st.integers(0, most - 1) for most in (ROWS, ROWS, COLUMNS, COLUMNS)], st.text(min_size=1))
def test_a_reference_reads_back(top, bottom, left, right, sheet):
    area = Area(min(top, bottom), min(left, right), max(top, bottom), max(left, right))
    name, cells = split_sheet(qualified(sheet, area))
    assert (name, parse_area(cells)) == (sheet, area)


@SEEDED
@given(st.text("AZaz019$:!' é", max_size=10))
def test_any_text_is_a_reference_or_is_refused(text):
    with contextlib.suppress(ValueError):
        assert parse_area(split_sheet(text)[1]).size > 0


def stored_rows(data: bytes, name: str) -> list[object]:
    return [sheet.stored.grid.rows() for sheet in opened(data, name).sheets]


@SEEDED
@given(
    st.lists(
        st.text("a &<>\"';\n_x0é", max_size=6) | st.floats(-1e9, 1e9) | st.none(), min_size=1, max_size=5
    )
)
def test_plain_rows_read_as_parsed_ones_do(values):
    def cell(letter, value):
        if isinstance(value, str):
            text = escape(value, {'"': "&quot;"})
            return f'<c r="{letter}2" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        return f'<c r="{letter}2"/>' if value is None else f'<c r="{letter}2"><f>1&lt;2</f><v>{value}</v></c>'

    row = f'<row r="2">{"".join(map(cell, "ABDEG", values))}</row>'
    plain, parsed = (raw_xlsx(f'<row r="1"></row>{gap}{row}') for gap in ("", "<!---->"))
    assert stored_rows(plain, "book.xlsx") == stored_rows(parsed, "book.xlsx")


@pytest.mark.parametrize("name", ["shop.xlsx", "shop.ods"])
def test_what_libreoffice_saves_reads_the_same_without_the_short_cut(name, shop, monkeypatch):
    quickly = stored_rows(shop[name], name)
    monkeypatch.setattr(streaming, "_from_text", lambda *_: None)
    assert stored_rows(shop[name], name) == quickly


@pytest.mark.parametrize("wrap", ["<!--</row>{}-->", "<?x </row>{}?>", "<![CDATA[</row>{}]]>"])
def test_a_row_that_no_application_would_see_is_not_read(wrap):
    forged = '<row r="2"><c r="A2"><v>7</v></c></row>'
    assert first_sheet(raw_xlsx('<row r="1"></row>' + wrap.format(forged))).cell("A2").value is None


def read_everything(old: bytes, new: bytes, name: str) -> None:
    SPREADSHEET.outline(content_of(new, name))
    for sheet in opened(new, name).sheets:
        for cell in sheet.range("A1:F4"):
            _ = cell.text, cell.bold, cell.color, cell.choices, cell.accepts(1)
        _ = [(each.name, each.values, each.categories) for chart in sheet.charts for each in chart.series]
        _ = [pivot.totals for pivot in sheet.pivots]
    next(SPREADSHEET.differences(content_of(old, name), content_of(new, name), []), None)


@pytest.mark.parametrize("name", ["shop.xlsx", "shop.ods"])
def test_a_damaged_attribute_or_text_is_never_a_crash(name, shop, rounds=50):
    chance, parts = random.Random(3), parts_of(shop[name])
    spots = [
        (part, found.span())
        for part, data in parts.items()
        if part.endswith((".xml", ".rels"))
        for found in {
            each.string[each.start() - 12 : each.start()]: each
            for each in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+(?=</)', data)
        }.values()
    ]
    for _ in range(rounds):
        damaged = dict(parts)
        for part, (start, end) in sorted(chance.sample(spots, 4), reverse=True):
            damaged[part] = damaged[part][:start] + chance.choice(ODD_VALUES).encode() + damaged[part][end:]
        with contextlib.suppress(Absent, Unknown):
            read_everything(shop[name], zip_of(damaged), name)
    assert changes(shop[name], zip_of(parts), name=name) == []
