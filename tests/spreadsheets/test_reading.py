"""What rules can read, the same in xlsx and in ods."""

import pytest

import ira_dsl
from ira_dsl.checkers.spreadsheets.format import SPREADSHEET
from tests.support.artifacts import parts_of, replaced, zip_of
from tests.support.judging import make_state
from tests.support.requirements import require_programs
from tests.support.spreadsheets import content_of, first_sheet, judged, opened, raw_ods, raw_xlsx, xlsx

PRELUDE = """
let s = sheet(shop, "Orders")
let odd = sheet(shop, "Odd ends")
let charts = sheet(shop, "Charts").charts
let pivot = only(sheet(sales, "Summary").pivots)
"""
FACTS = [
    '[t.name for t in workbook(shop).sheets] == ["Orders", "Charts", "Odd ends"]',
    "odd.hidden and not s.hidden",
    's.headers == ["Item", "Day", "Count", "Price", "Total", "Stand"] and s.used_range == "A1:F6"',
    """[c.value for c in s.column("Item")] == ["Tea & milk", '"Rock" <cake>', "Bun", "Pie"]""",
    '[c.value for c in s.column("total ")] == [7.5, 30003.125, "refund", 96]',
    '[r["count"].value for r in s.rows if r["Stand"].value == "Park"] == [25, 12]',
    '[c.text for c in s.column("Price")] == ["$2.50", "$1,200.13", "$0.30", "$4.00"]',
    'cell_value(shop, "B3") == date(2025, 3, 9) and s.cell("B3").text == "2025-03-09"',
    """[c.formula for c in s.range("D5:E5")] == [None, '=IF(C5<0,"refund",C5*D5)']""",
    '[c.value for c in odd.range("B:B")] == [True, timedelta(hours=7, minutes=40), "007"]',
    'odd.cell("C2").value == "#DIV/0!" and type_of(odd.cell("C2").value) == "error"',
    'odd.cell("A3").value == "two\\nlines" and odd.cell("C3").formula == "=SUM(Orders!C3:C6)"',
    's.cell("Z99").value == None and s.cell("Z99").text == ""',
    'all(c.font == "Arial" and c.size == 14 and c.italic and c.underline for c in s.range("A1"))',
    'all(c.align == "center" and c.valign == "top" and c.wrap and c.color == "blue" for c in s.range("A1"))',
    'all(c.bold and c.borders == ["bottom"] for c in s.range("2:2"))',
    '[c.fill for c in s.range("A3:A4")] == ["green", None]',
    '[c.color for c in s.column("Count")] == ["black", "black", "red", "black"]',
    's.merges == ["A1:F1"] and s.filter == "A2:F6" and odd.protected and not s.protected',
    's.hidden_columns == ["F"] and s.hidden_rows == [5] and s.cell("A5").hidden',
    's.cell("A4").comment == "Stale" and s.cell("A6").link == "https://example.org/pie"',
    '[c.fill for c in s.column("Count")] == [None, "#ffff00", None, None]',
    's.cell("C3").holding(21).fill == "yellow" and s.cell("C4").holding(20).fill == None',
    '[c.bold for c in s.column("Day")] == [True, False, True, True]',
    's.cell("E3").fill == None',
    's.cell("F6").choices == ["Pier", "Park"] and s.cell("A3").choices == ["Bun", "Pie"]',
    '[s.cell("C3").accepts(v) for v in [0, 99, 100, 1.5]] == [True, True, False, False]',
    's.cell("F3").accepts("Pier") and not s.cell("F3").accepts("Quay") and s.cell("F7").choices == []',
    '[(c.type, c.stacking) for c in charts] == [("bar", "stacked"), ("line", "none"), ("pie", "none")]',
    '[c.title for c in charts] == ["Chart 0", "Chart 1", "Chart 2"] and s.charts == []',
    'charts[1].x_title == "What" and charts[1].y_title == "How many" and not charts[1].legend',
    '[x.name for x in charts[0].series] == ["Count", "Price"]',
    'charts[2].series[0].values == [3, 25, -1, 12] and charts[2].series[0].categories[3] == "Pie"',
    'pivot.rows == ["Region"] and [(m.field, m.function) for m in pivot.measures] == [("Amount", "sum")]',
    'pivot.totals == {"East": 300, "North": 1100, "South": 1234.5} and pivot.source == "Sales!A1:D5"',
]
UNSEEN = ['s.cell("D3").fill == None', 'not s.cell("F3").italic']
ABSENT = [
    'not sheet(shop, "orders").hidden',
    'not s.column("Cost") == []',
    'not s.rows[0]["Cost"].bold',
    'not s.cell("A3").value + 1 == 0',
]


@pytest.fixture(scope="module")
def state(shop, tmp_path_factory):
    return make_state(tmp_path_factory.mktemp("state"), shop)


def outcomes(conditions, state, shop_name, sales_name):
    text = f'let shop = "~/{shop_name}"\nlet sales = "~/{sales_name}"\n{PRELUDE}'
    text += "".join(f'check "{place}": {condition}\n' for place, condition in enumerate(conditions))
    checks = ira_dsl.loads(text, strict=True).check(state, trace=False).checks
    return {
        condition: (check.status, check.reason) for condition, check in zip(conditions, checks, strict=True)
    }


@pytest.mark.parametrize(
    ("shop_name", "sales_name"),
    [("written.xlsx", "sales.xlsx"), ("shop.xlsx", "sales.xlsx"), ("shop.ods", "sales.ods")],
)
def test_every_feature_is_read(state, shop_name, sales_name):
    expected = dict.fromkeys(FACTS, "pass") | dict.fromkeys(UNSEEN, "unknown") | dict.fromkeys(ABSENT, "fail")
    found = outcomes(list(expected), state, shop_name, sales_name)
    assert {each: outcome for each, outcome in found.items() if outcome[0] != expected[each]} == {}


def ods_with_view(mode: int) -> bytes:
    """A headless LibreOffice saves no view, so it is spelled out here."""
    items = {"HorizontalSplitMode": mode, "HorizontalSplitPosition": 1, "ZoomValue": 150}
    items |= {"VerticalSplitMode": mode, "VerticalSplitPosition": 2}
    entry = "".join(
        f'<c:config-item c:name="{name}">{value}</c:config-item>' for name, value in items.items()
    )
    settings = (
        '<settings xmlns:c="urn:oasis:names:tc:opendocument:xmlns:config:1.0">'
        '<c:config-item-map-named c:name="Tables">'
        f'<c:config-item-map-entry c:name="Data">{entry}</c:config-item-map-entry>'
        "</c:config-item-map-named></settings>"
    )
    return zip_of(parts_of(raw_ods("")) | {"settings.xml": settings.encode()})


def test_panes_are_frozen_only_where_they_are_not_merely_split(shop):
    split = replaced(shop["written.xlsx"], "xl/worksheets/sheet1.xml", '"frozen"', '"split"')
    sheets = [first_sheet(data) for data in (shop["written.xlsx"], split)]
    sheets += [first_sheet(ods_with_view(mode), "book.ods") for mode in (2, 1)]
    assert [(s.frozen_rows, s.frozen_columns, s.zoom) for s in sheets] == [(2, 1, 150), (0, 0, 150)] * 2


def test_hidden_columns_are_seen_before_any_row_is_read(shop, tmp_path):
    assert judged(tmp_path, 'sheet(BOOK).hidden_columns == ["F"]', shop["written.xlsx"]).status == "pass"


def test_a_pivot_item_is_found_by_its_number(shop, tmp_path):
    data = replaced(shop["sales.xlsx"], "xl/sharedStrings.xml", ">East<", ">1050<")
    totals = 'sheet(BOOK, "Summary").pivots[0].totals'
    condition = (
        f'{totals}[1050] == 300 and {totals} == dict(zip([1050, "North", "South"], [300, 1100, 1234.5]))'
    )
    result = judged(tmp_path, condition, data)
    assert result.status == "pass", result.reason


def test_with_no_libreoffice_a_missing_result_is_unknown(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = judged(tmp_path, 'cell_value(BOOK, "A1") == None', xlsx([["=1+1"]]))
    assert (result.status, result.cause) == ("unknown", "judge")
    assert "install LibreOffice" in result.reason


def test_a_function_that_our_libreoffice_lacks_is_unknown(tmp_path):
    require_programs("soffice")
    result = judged(tmp_path, 'cell_value(BOOK, "A1") != 5', xlsx([["=_xlfn.NEXTYEARS(1)"]]))
    assert result.status == "unknown"
    assert "newer LibreOffice" in result.reason


def test_shared_and_array_formulas_belong_to_each_cell(tmp_path):
    data = raw_xlsx(
        '<row><c><f t="shared" si="0" ref="A1:A2">C1+$C$1</f><v>1</v></c>'
        '<c><f t="array" ref="B1:B2">C1:C2</f><v>1</v></c></row>'
        '<row><c><f t="shared" si="0"/><v>1</v></c><c><v>1</v></c></row>'
    )
    condition = '[c.formula for c in sheet(BOOK).range("2:2")] == ["=C2+$C$1", "{=C1:C2}"]'
    assert judged(tmp_path, condition, data).status == "pass"


def test_a_header_that_occurs_twice_is_absent(tmp_path):
    result = judged(tmp_path, 'len(sheet(BOOK).column("a")) == 1', xlsx([["a", "a"], [1, 2]]))
    assert result.status == "fail"
    assert "occurs twice, in A1 and B1" in result.reason


def test_a_range_is_built_once_however_often_a_loop_asks():
    sheet = first_sheet(xlsx([["a"], [1]]))
    assert sheet.grid() is sheet.grid()
    assert sheet.range("A:A") is sheet.range("A:A")
    assert sheet.column("a") is sheet.column("a")


@pytest.mark.parametrize("name", ["written.xlsx", "shop.xlsx", "shop.ods"])
def test_printing_locks_messages_and_names(name, shop):
    book = opened(shop[name], name)
    orders, charts = book.sheets[:2]
    assert (orders.landscape, orders.print_ranges, orders.fit_pages) == (True, ["A1:E6"], [1, 0])
    assert orders.print_titles == ["1:2", "A:A"]
    assert (charts.landscape, charts.print_ranges, charts.print_titles, charts.fit_pages) == (
        False,
        [],
        [],
        [0, 0],
    )
    assert [cell.locked for cell in orders.range("C3:C4")] == [False, True]
    assert [cell.error_message for cell in orders.range("B3:C3")] == [None, "Not a whole"]
    assert (book.named("RATE"), book.named("Other")) == ("'Odd ends'!C1", None)


CSV = 'Name,Count\n"Lee, A",007\nBo,2.5\n'


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        "Name;Count\nLee, A;007\nBo;2.5",
        "Name\tCount\nLee, A\t007\nBo\t2.5\n",
        "sep=|\nName|Count\nLee, A|007\nBo|2.5\n",
        "Staff list\n\n" + CSV + "  \n,\n",
        CSV.replace("Name,Count", " NAME , count"),
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(text, tmp_path):
    condition = (
        '[(r["Name"].value, r["Count"].value) for r in sheet(BOOK).rows] == [("Lee, A", 7), ("Bo", "2.5")]'
        ' and sum(c.value for c in sheet(BOOK).column("Count")) == 9.5'
    )
    result = judged(tmp_path, condition, text.encode(), "book.csv")
    assert result.status == "pass", result.reason


def test_an_outline_shows_what_rules_need(shop):
    outline = SPREADSHEET.outline(content_of(shop["shop.xlsx"]))
    for part in [
        'sheets: "Orders", "Charts", "Odd ends"; opens on "Orders"',
        'headers: A2 "Item"',
        'A3 "Tea & milk" (fill #00ff00) | B3 date 2025-03-09 | C3 3 | D3 2.5 shown "$2.50" | E3 7.5 =C3*D3',
        'sheet "Odd ends" (hidden)',
        'the pie chart "Chart 2"',
    ]:
        assert part in outline


def test_a_long_outline_keeps_the_rows_that_stand_out():
    body = [[("North", "South")[number % 2], number] for number in range(500)]
    outline = SPREADSHEET.outline(content_of(xlsx([["Region", "Sold"], *body, ["Total"], [], *body])))
    assert 'A502 "Total"' in outline
    assert 'texts in A: "North", "South", "Total"' in outline
    assert len(outline) < 500
