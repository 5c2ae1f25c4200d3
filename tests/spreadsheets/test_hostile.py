"""Files that are broken, misnamed, or made to exhaust the judge."""

import pytest

from ira_dsl.checkers.spreadsheets import limits
from ira_dsl.limits import UNPACKED_SIZE
from tests.support.artifacts import parts_of, replaced, zip_of
from tests.support.spreadsheets import judged, raw_ods, raw_xlsx, xlsx

SHEET = "xl/worksheets/sheet1.xml"
ONE = '<row r="1"><c r="A1"><v>1</v></c></row>'
ODS_ONE = '<t:table-cell o:value-type="float" o:value="1"{}/>'
ODS_ROW = f"<t:table-row>{ODS_ONE.format('')}</t:table-row>"
BENIGN = {"xlsx": raw_xlsx(ONE), "ods": raw_ods(ODS_ROW), "csv": b"1\n"}
READ_ALL = "all(s.used_range != None and s.merges == [] for s in workbook(BOOK).sheets)"
BOLD = 'not sheet(BOOK).cell("A1").bold'


def many_sheets(data: bytes, count: int) -> bytes:
    """They all share one part."""
    entries = "".join(f'<sheet name="S{at}" sheetId="{at + 2}" r:id="rId1"/>' for at in range(count))
    namespace = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    data = replaced(data, "xl/workbook.xml", "<sheets>", f"<sheets {namespace}>")
    return replaced(data, "xl/workbook.xml", "</sheets>", f"{entries}</sheets>")


def with_rule(formula: str, count: int = 1) -> bytes:
    rule = f'<cfRule type="expression" dxfId="0"><formula>{formula}</formula></cfRule>'
    data = raw_xlsx(ONE, f'<conditionalFormatting sqref="A1">{rule * count}</conditionalFormatting>')
    bold = "<dxfs><dxf><font><b/></font></dxf></dxfs>"
    return replaced(data, "xl/styles.xml", "</styleSheet>", f"{bold}</styleSheet>")


def full_rows(cells: int) -> str:
    row = '<row r="{0}">' + "".join(f'<c r="{letter}{{0}}"><v>1</v></c>' for letter in "ABCDE") + "</row>"
    return "".join(map(row.format, range(1, cells // 5)))


def junk_between_rows(size: int) -> str:
    return "".join(f'<row r="{at}"/><junk a="{"x" * 1000}"/>' for at in range(1, size // 500))


def overlapping_arrays(cells: int) -> str:
    row = '<row r="{0}"><c r="A{0}"><f t="array" ref="A{0}:A999999">1</f><v>1</v></c></row>'
    return "".join(map(row.format, range(1, cells // 50)))


# Each builder is given the limit's size, and goes past it.
PAST_A_LIMIT = {
    "zip bomb": (UNPACKED_SIZE, "xlsx", lambda n: zip_of(parts_of(BENIGN["xlsx"]) | {"pad": bytes(n)})),
    "blank sheet bomb": (limits.STREAMED_SIZE, "xlsx", lambda n: raw_xlsx(" " * n)),
    "sheets": (limits.SHEETS, "xlsx", lambda n: many_sheets(BENIGN["xlsx"], n)),
    "junk after rows": (limits.KEPT_SIZE, "xlsx", lambda n: raw_xlsx(ONE, '<a b="" c="" d=""/>' * (n // 5))),
    "junk between rows": (limits.KEPT_SIZE, "xlsx", lambda n: raw_xlsx(junk_between_rows(n))),
    "junk on every sheet": (
        limits.KEPT_SIZE,
        "xlsx",
        lambda n: many_sheets(raw_xlsx(ONE, '<a b="" c=""/>' * (n // 1000)), 200),
    ),
    "one endless row": (limits.PARSED_ELEMENTS, "xlsx", lambda n: raw_xlsx(f"<row>{'<c/>' * n}</row>")),
    "empty rows": (limits.PARSED_ELEMENTS, "xlsx", lambda n: raw_xlsx(ONE + "<row/>" * (n // 3))),
    "cells": (limits.CELLS, "xlsx", lambda n: raw_xlsx(full_rows(n))),
    "far cells": (
        limits.CELLS,
        "xlsx",
        lambda n: raw_xlsx('<row><c r="XFD"><v>1</v></c></row>' * (n // 999)),
    ),
    "arrays": (limits.CELLS, "xlsx", lambda n: raw_xlsx(overlapping_arrays(n))),
    "rules": (limits.RULES, "xlsx", lambda n: with_rule("1", n + 1)),
    "wide ods rows": (
        limits.CELLS,
        "ods",
        lambda n: raw_ods(ODS_ROW.replace("/>", ' t:number-columns-repeated="16000"/>') * (n // 999)),
    ),
    "ods rows": (limits.PARSED_ELEMENTS, "ods", lambda n: raw_ods(ODS_ROW * (n // 3))),
    "long ods formula": (
        limits.FORMULA_LENGTH,
        "ods",
        lambda n: raw_ods(ODS_ROW.replace("/>", f' t:formula="of:={"1+" * n}1"/>')),
    ),
    "ranges of rules": (
        limits.RULES,
        "xlsx",
        lambda n: replaced(with_rule("1", 50), SHEET, 'sqref="A1"', f'sqref="{"A1 " * n}"'),
    ),
    "ods formulas": (
        limits.ODS_FORMULAS,
        "ods",
        lambda n: raw_ods(ODS_ROW.replace("/>", f' t:formula="of:={"[.A1]+" * 99}1"/>') * (n // 500)),
    ),
    "large csv": (limits.CSV_SIZE, "csv", lambda n: b"," * (n + 1)),
    "wide csv": (limits.CELLS, "csv", lambda n: b"," * (n * 25)),
    "long csv": (limits.CELLS, "csv", lambda n: b"1\n" * n),
}


def assert_past(result, limit) -> None:
    assert (result.status, result.cause) == ("unknown", "target"), result.reason
    assert limit.name in result.reason


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_is_unknown_and_names_it(name, tmp_path, monkeypatch):
    limit, kind, build = PAST_A_LIMIT[name]
    monkeypatch.setattr(limit, "most", limit.most // 50)  # The same path, in a fiftieth of the time.
    assert_past(judged(tmp_path, READ_ALL, build(limit.most), f"book.{kind}"), limit)


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        ("(" * 500 + "1" + ")" * 500, limits.FORMULA_DEPTH),
        ("1+" * 20_000 + "1", limits.FORMULA_LENGTH),
        ("SUM(B2:XFC999999)", limits.RANGE_SIZE),
        ("+".join(f"SUM(B{top}:C9999)" for top in range(1, 50)), limits.REFERENCED_CELLS),
    ],
    ids=["deep", "long", "large range", "many ranges"],
)
def test_a_costly_conditional_format_is_refused(formula, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits.REFERENCED_CELLS, "most", 50_000)
    assert_past(judged(tmp_path, BOLD, with_rule(formula)), limit)


def test_comparing_many_long_rules_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.FRAGMENTS, "most", 10_000)
    data = with_rule("A1+" * 100 + "1", 50)
    assert_past(judged(tmp_path, "unchanged(BOOK)", data, before=BENIGN["xlsx"]), limits.FRAGMENTS)


def test_a_huge_csv_field_names_its_limit(tmp_path):
    result = judged(tmp_path, READ_ALL, b"a\n" + b"x" * 200_000, "book.csv")
    assert result.status == "unknown"
    assert "length of a CSV field" in result.reason


def test_a_million_repeated_rows_stay_repeated(tmp_path):
    cell = ODS_ONE.format(' t:number-columns-repeated="1000"')
    data = raw_ods(f'<t:table-row t:number-rows-repeated="999999999">{cell}</t:table-row>')

    def outcome(condition):
        return judged(tmp_path, condition, data, "book.ods", BENIGN["ods"])

    assert outcome('cell_value(BOOK, "ALL1048576") == 1').status == "pass"
    assert "Data!B1 was empty" in outcome("unchanged(BOOK)").reason
    assert_past(outcome("len(sheet(BOOK).rows) > 0"), limits.RANGE_SIZE)
    assert_past(outcome("len(sheet(BOOK).grid()) > 0"), limits.RANGE_SIZE)


def test_stated_dimensions_are_not_trusted(tmp_path):
    for stated in ("A1:XFD1048576", "A1"):
        data = replaced(xlsx([[1, 2], [3, 4]]), SHEET, 'ref="A1:B2"', f'ref="{stated}"')
        assert judged(tmp_path, 'sheet(BOOK).used_range == "A1:B2"', data).status == "pass"


def test_a_cell_in_the_far_corner_is_found(tmp_path):
    data = raw_xlsx(ONE + '<row r="1048576"><c r="XFD1048576"><v>2</v></c></row>')
    assert "XFD1048576 was empty" in judged(tmp_path, "unchanged(BOOK)", data, before=BENIGN["xlsx"]).reason
    assert_past(judged(tmp_path, "len(sheet(BOOK).grid()) > 0", data), limits.RANGE_SIZE)


@pytest.mark.parametrize("kind", ["laughs", "external"])
def test_entities_are_not_expanded(kind, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden words")
    laughs = "".join(f'<!ENTITY e{at} "{f"&e{at - 1};" * 10}">' for at in range(1, 10))
    entities = (
        f'<!ENTITY e0 "ha">{laughs}' if kind == "laughs" else f'<!ENTITY e9 SYSTEM "{secret.as_uri()}">'
    )
    data = raw_xlsx('<row><c t="inlineStr"><is><t>&e9;</t></is></c></row>')
    data = replaced(data, SHEET, "<worksheet", f"<!DOCTYPE worksheet [{entities}]><worksheet")
    result = judged(tmp_path, 'cell_value(BOOK, "A1") != 1', data)
    status, words = (
        ("unknown", "expansion of XML entities") if kind == "laughs" else ("fail", "not well-formed")
    )
    assert result.status == status
    assert words in result.reason
    assert "hidden words" not in result.reason


def test_deep_xml_names_its_limit(tmp_path):
    result = judged(tmp_path, READ_ALL, raw_xlsx("", "<a>" * 300 + "</a>" * 300))
    assert (result.status, result.cause) == ("unknown", "target")
    assert "nesting of XML" in result.reason


BROKEN = {
    "empty.xlsx": b"",
    "cut.xlsx": BENIGN["xlsx"][:-200],
    "csv.xlsx": b"1,2\n",
    "ods.xlsx": BENIGN["ods"],
    "xlsx.ods": BENIGN["xlsx"],
    "xlsx.csv": BENIGN["xlsx"],
    "latin.csv": "é\n".encode("cp1252"),
    "no sheet part.xlsx": zip_of({k: v for k, v in parts_of(BENIGN["xlsx"]).items() if k != SHEET}),
    "unclosed.xlsx": raw_xlsx("<row><c><v>1</c></row>"),
    "no number.xlsx": raw_xlsx("<row><c><v>one</v></c></row>"),
    "infinite.xlsx": raw_xlsx("<row><c><v>1e999</v></c></row>"),
    "no string.xlsx": raw_xlsx('<row><c t="s"><v>7</v></c></row>'),
    "row zero.xlsx": raw_xlsx('<row r="0"/>'),
    "no date.ods": raw_ods('<t:table-row><t:table-cell o:value-type="date"/></t:table-row>'),
}


@pytest.mark.parametrize("name", BROKEN)
@pytest.mark.parametrize("condition", ['cell_value(BOOK, "A1") == 5', 'not cell_value(BOOK, "A1") == 5'])
def test_a_broken_or_misnamed_file_fails(name, condition, tmp_path):
    result = judged(tmp_path, condition, BROKEN[name], name)
    assert result.status == "fail"
    assert name in result.reason


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("old.xls", b"\xd0\xcf\x11\xe0", "cannot be read"),
        ("locked.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    ],
)
def test_what_cannot_be_opened_here_is_unknown(name, data, reason, tmp_path):
    result = judged(tmp_path, READ_ALL, data, name)
    assert result.status == "unknown"
    assert reason in result.reason


def test_escape_codes_do_not_reach_messages(tmp_path):
    data = raw_xlsx('<row><c t="str"><f>"_x001B_"</f><v>_x001B_[2J</v></c></row>')
    for condition in ('cell_value(BOOK, "A1") == 1', "unchanged(BOOK)", 'sheet(BOOK).column("x") == []'):
        result = judged(tmp_path, condition, data, before=BENIGN["xlsx"])
        assert result.status == "fail"
        assert result.reason.isprintable()
