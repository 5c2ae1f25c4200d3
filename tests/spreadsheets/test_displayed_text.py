"""Displayed text, against LibreOffice's own export of the same cells."""

import csv
from datetime import datetime
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ira_dsl.checkers.spreadsheets.model import EPOCH
from ira_dsl.checkers.spreadsheets.numbers.shown import shown_color, shown_text
from ira_dsl.outcomes import Unknown
from tests.support.office import convert
from tests.support.spreadsheets import CSV_AS_SHOWN, first_sheet, xlsx

NUMBERS = [
    0,
    1,
    -1,
    0.5,
    2.5,
    1.005,
    -0.004,
    0.07,
    0.285,
    0.145,
    42,
    999.999,
    1234.5,
    -1234567.891,
    1e9,
    0.000012345,
]
NUMBER_CODES = [
    *("General", "0", "0.00", "#", "#.##", "#.00", "0.0#", "000000", "#,##0", "#,##0.00", "#,###", "0,000"),
    *(
        "0%",
        "0.0%",
        '0.0,"K"',
        '0.00,,"M"',
        "0.00E+00",
        "##0.0E+0",
        "0.0E-0",
        "# ?/?",
        "# ??/??",
        "?/?",
        "# ?/8",
    ),
    *(
        '"$"#,##0.00',
        "[$€-407]#,##0.00",
        "#,##0.00 [$€-40C]",
        "0;[Red]-0",
        "0.00;(0.00)",
        '0;-0;"nil"',
        "0;;",
    ),
    *('0 "kg"', '"No. "0', "000-0000", "(000) 000-0000", "+0.0;-0.0", "???.??", '0.0"%"', "@", 'General" h"'),
    *('[>=1000]0.0,"K";0', '[<0]"low" 0;[>100]"high" 0;0.0', "[<=1]0.00;0", "[$-407]#,##0.00", "[$-419]0.0#"),
    '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
]
SERIALS = [45725, 45725.5, 45657.999994, 36526.0423, 0.75, 1.0763888888888888, 61.25]
DATE_CODES = [
    *(
        "yyyy-mm-dd",
        "dd/mm/yyyy",
        "m/d/yy",
        "d-mmm-yy",
        "mmmm d, yyyy",
        "ddd dd.mm.",
        "dddd",
        "mmmmm",
        "mmm-yy",
    ),
    *("h:mm", "hh:mm:ss", "h:mm AM/PM", "h:mm:ss A/P", "mm:ss", "mm:ss.0", "[h]:mm", "[h]:mm:ss", "[mm]:ss"),
    *(
        "yyyy-mm-dd hh:mm:ss",
        'yyyy"年"m"月"d"日"',
        "[$-409]d mmm yyyy",
        "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy",
    ),
]
# OpenDocument cannot spell these, so LibreOffice saves something near them.
LOST_IN_ODS = ("???.??", "mmmmm", "h:mm:ss A/P", NUMBER_CODES[-1], DATE_CODES[-1])
CASES = [
    *product(NUMBER_CODES, NUMBERS),
    *product(DATE_CODES, SERIALS),
    *product(["General", "0.00", "@", '"<"@">"', '0;0;0;"t "@'], ["text", "007"]),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def set_formats(sheet):
        for row, (code, _) in enumerate(CASES, 1):
            sheet.cell(row, 1).number_format = code
        sheet.column_dimensions["A"].width = 60

    folder = tmp_path_factory.mktemp("formats")
    (folder / "formats.xlsx").write_bytes(xlsx([[value, "end"] for _, value in CASES], set_formats))
    convert([folder / "formats.xlsx"], CSV_AS_SHOWN, folder)
    convert([folder / "formats.xlsx"], "ods", folder)
    return folder


@pytest.mark.parametrize("name", ["formats.xlsx", "formats.ods"])
def test_text_is_what_libreoffice_shows(folder, name):
    with (folder / "formats-Data.csv").open(encoding="utf-8", newline="") as export:
        expected = [row[0] for row in csv.reader(export)]
    shown = [cell.text for cell in first_sheet(folder / name).range("A:A")]
    pairs = zip(CASES, shown, expected, strict=True)
    lost = LOST_IN_ODS if name.endswith(".ods") else ()
    assert [
        (case, ours, theirs) for case, ours, theirs in pairs if ours != theirs and case[0] not in lost
    ] == []


def test_a_number_format_can_colour_some_values():
    assert [shown_color(value, "0;[RED]\\-0") for value in (-1.0, 0.0, "text")] == ["#ff0000", None, None]


def test_the_1904_epoch_moves_dates():
    assert shown_text(1.0, "yyyy-mm-dd", datetime(1904, 1, 1)) == "1904-01-02"


@pytest.mark.parametrize("code", ["[$-407]mmmm", "[DBNum1]0", "[$-439]0.0"])
def test_what_cannot_be_shown_is_unknown(code):
    with pytest.raises(Unknown):
        shown_text(45725.0, code, EPOCH)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(
        st.sampled_from([*'0#?.,%/@;"\\_* 18²ymdhsEe+-[]', "E+", "[h]", "[<5]", "General", "AM/PM"]),
        max_size=12,
    ),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_code_gives_text_or_is_unknown(pieces, number):
    try:
        assert isinstance(shown_text(number, "".join(pieces), EPOCH), str)
    except Unknown as unknown:
        assert "cannot be shown" in str(unknown) or "can be shown" in str(unknown)
