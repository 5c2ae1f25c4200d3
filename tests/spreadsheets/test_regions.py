"""Saving in another region spells formats anew. That is no change, but choosing another format is."""

import pytest
from openpyxl.styles.numbers import BUILTIN_FORMATS

from tests.support.artifacts import replaced
from tests.support.office import convert
from tests.support.spreadsheets import changes, opened, xlsx

CODES = [BUILTIN_FORMATS[number] for number in (5, 7, 9, 10, *range(14, 23), 45, 46)]
CODES += ["M/D/YY", "MM/DD/YYYY", "DD/MM/YY", "YYYY-MM-DD", r"D\-MMM\-YY"]


def formatted(*codes, language=None):
    def edit(sheet):
        sheet.parent.properties.language = language
        for row, code in enumerate(codes, 1):
            sheet.cell(row, 1, 45725.3).number_format = code

    return xlsx([], edit)


@pytest.mark.parametrize("region", ["en-HK", "de-DE", "zh-CN", "nl-NL"])
def test_an_xlsx_saved_elsewhere_is_unchanged(region, tmp_path):
    (old := tmp_path / "book.xlsx").write_bytes(formatted(*CODES))
    (new,) = convert([old], "xlsx", tmp_path / "saved", region)
    assert opened(new).book.language() == region
    assert changes(old, new) == []


def test_an_ods_saved_elsewhere_is_unchanged(tmp_path):
    (source := tmp_path / "book.xlsx").write_bytes(formatted(*CODES))
    (old,) = convert([source], "ods", tmp_path, "en-US")
    (new,) = convert([old], "ods", tmp_path / "saved", "en-GB")
    assert changes(old, new) == []


@pytest.mark.parametrize(("language", "is_kept"), [("en-HK", True), ("zh-CN", False), ("en-US", False)])
def test_a_spelled_out_time_is_padded_only_by_another_region(language, is_kept):
    old = replaced(formatted("H:MM", language="zh-CN"), "xl/styles.xml", "H:MM", "h:mm")
    assert (changes(old, formatted("hh:mm", language=language)) == []) == is_kept


@pytest.mark.parametrize(
    ("old", "new", "language"),
    [
        (BUILTIN_FORMATS[14], "dd/mm/yyyy", "en-US"),
        (BUILTIN_FORMATS[14], "yyyy-mm-dd", "en-HK"),
        (BUILTIN_FORMATS[14], "dd/mm/yy", "en-HK"),
        (BUILTIN_FORMATS[14], "d mmm yyyy", "en-HK"),
        ("d-mmm-yy", "dd/mm/yy", "en-HK"),
        ("h:mm", "hh:mm:ss", "en-HK"),
        ("h:mm", "hh:mm AM/PM", "en-HK"),
        ("h:mm:ss", "[h]:mm:ss", "en-HK"),
        ("0.00%", "0.00", "en-HK"),
        ("0.00%", "0%", "en-HK"),
        ("mm/dd/yyyy", "dd/mm/yyyy", "en-HK"),
    ],
)
def test_a_chosen_format_is_a_change(old, new, language):
    assert "number format" in changes(formatted(old), formatted(new, language=language))[0]
