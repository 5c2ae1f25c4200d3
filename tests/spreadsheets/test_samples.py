"""Whole workbooks, against openpyxl, odfpy and LibreOffice: ours, and other people's if present."""

import csv
import datetime
import random
import shutil
import warnings
from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, teletype
from openpyxl.styles import Font, PatternFill

from ira_dsl.checkers.spreadsheets.format import SPREADSHEET
from ira_dsl.checkers.values import equal
from tests.support.office import convert
from tests.support.requirements import PROJECT, shared_files
from tests.support.spreadsheets import CSV_AS_SHOWN, changes, content_of, edited, opened


def workbooks(files, name_of) -> dict[str, Path]:
    return {name_of(file): file for file in files if file.suffix in (".xlsx", ".ods")}


def by_task(file: Path) -> str:
    return next(folder.parent.name for folder in file.parents if folder.name == "before") + file.suffix


INITIAL = workbooks(shared_files("corpus/*/*/before/**/*.*"), by_task)
INITIAL |= workbooks(sorted(PROJECT.glob("examples/*/before/**/*.*")), by_task)
ALL = INITIAL | workbooks(shared_files("format-samples/*/*"), lambda file: file.name)

# Where we differ from another reader, and why we are right.
NOT_AS_IN_OPENPYXL = {
    **dict.fromkeys(("60289.xlsx", "has_x000D_inline.xlsx"), "it leaves the escape _x000D_ in the text"),
    **dict.fromkeys(
        ("SampleSS.strict.xlsx", "sample.strict.xlsx", "strict_iso_paths.xlsx"), "it finds no strict sheets"
    ),
    **dict.fromkeys(("empty_s_attribute.xlsx", "issue_419.xlsx", "pivots.xlsx"), "it refuses the file"),
}
NOT_AS_IN_LIBREOFFICE = {
    **dict.fromkeys(("56574.xlsx", "56688_4.xlsx"), "it calculates TODAY() anew; we give what was saved"),
    **dict.fromkeys(("54436.xlsx", "pivots.xlsx"), "it lays pivot tables out anew, less calculated fields"),
    **dict.fromkeys(("59132.xlsx", "64667.xlsx"), "it renames the sheet"),
    **dict.fromkeys(("StructuredReferences.xlsx", "xlookup.xlsx"), "7.4 cannot calculate these formulas"),
    **dict.fromkeys(("ValueFunctionOfBlank.xlsx", "bug67784.xlsx"), "it has error codes of its own"),
    "inlineStr_with_value.xlsx": "it drops inline text that is stored as a value",
    "date_iso.xlsx": "it takes an ISO time for text",
    "sample-beta.xlsx": "it cannot read this preview of the format",
    # In these two LibreOffice is right.
    "richtext_issue.ods": "it shows FALSE in French, and we show it in English",
    "date_quoted_format.xlsx": "it shows Japanese eras, which are unknown to us",
}


def named(files, suffix="", but=()):
    return [name for name in files if name.endswith(suffix) and name not in but]


@pytest.fixture(scope="module")
def saved(tmp_path_factory) -> Path:
    """LibreOffice's copies, in the folders `xlsx`, `ods` and `csv`. Each has the stem `NAME.SUFFIX`."""
    folder = tmp_path_factory.mktemp("samples")
    copies = {name: Path(shutil.copy(file, folder / f"{name}{file.suffix}")) for name, file in ALL.items()}
    convert(list(copies.values()), CSV_AS_SHOWN, folder / "csv")
    convert([copies[name] for name in INITIAL], "xlsx", folder / "xlsx")
    convert([copies[name] for name in INITIAL], "ods", folder / "ods")
    return folder


def test_every_workbook_opens():
    assert [
        name for name, file in ALL.items() if 'sheet "' not in SPREADSHEET.outline(content_of(file))
    ] == []


def as_in_rules(value):
    if isinstance(value, datetime.time):
        return datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    return datetime.datetime.combine(value, datetime.time()) if type(value) is datetime.date else value


@pytest.mark.parametrize("name", named(ALL, ".xlsx", but=NOT_AS_IN_OPENPYXL))
def test_values_agree_with_openpyxl(name):
    with warnings.catch_warnings(action="ignore"):
        theirs, ours = openpyxl.load_workbook(ALL[name], data_only=True), opened(ALL[name])
    assert [sheet.name for sheet in ours.sheets] == theirs.sheetnames
    for sheet in theirs.worksheets:
        for (row, column), expected in sheet._cells.items():
            cell = ours.sheet(sheet.title).at(row - 1, column - 1)
            if expected.value or not cell.formula:  # openpyxl has no result where none is stored.
                value = None if cell.value == "" else cell.value
                assert equal(value, None if expected.value == "" else as_in_rules(expected.value)), cell


def odfpy_cells(sheet):
    """Yield the first cell of each run, with its place."""
    index = 0
    for row in sheet.getElementsByType(table.TableRow):
        column = 0
        for cell in row.childNodes:
            if cell.qname[1] == "table-cell":
                yield index, column, cell
            column += int(cell.getAttribute("numbercolumnsrepeated") or 1)
        index += int(row.getAttribute("numberrowsrepeated") or 1)


@pytest.mark.parametrize("name", named(ALL, ".ods"))
def test_values_agree_with_odfpy(name):
    tables = opendocument.load(str(ALL[name])).spreadsheet.getElementsByType(table.Table)
    for theirs, ours in zip(tables, opened(ALL[name]).sheets, strict=True):
        for row, column, cell in odfpy_cells(theirs):
            kind, value = cell.getAttribute("valuetype"), ours.at(row, column).value
            if kind == "string":
                lines = [teletype.extractText(line) for line in cell.childNodes if line.qname[1] == "p"]
                assert (value or "") == "\n".join(lines)
            elif kind == "date":
                assert value == datetime.datetime.fromisoformat(cell.getAttribute("datevalue"))
            elif kind in ("float", "currency", "percentage"):
                assert value == float(cell.getAttribute("value"))
            else:
                assert isinstance(
                    value, {"boolean": bool, "time": datetime.timedelta, None: type(None)}[kind]
                )


@pytest.mark.parametrize("name", named(ALL, but=NOT_AS_IN_LIBREOFFICE))
def test_text_agrees_with_libreoffice(name, saved):
    for sheet in opened(ALL[name]).sheets:
        if sheet.used_range:
            with (saved / f"csv/{name}-{sheet.name}.csv").open(encoding="utf-8", newline="") as export:
                rows = list(csv.reader(export))
            ours = [[sheet.at(at, column).text for column in range(len(row))] for at, row in enumerate(rows)]
            assert [[text.replace("\r\n", "\n") for text in row] for row in ours] == rows


@pytest.mark.parametrize("name", INITIAL)
def test_a_re_save_in_either_format_changes_nothing(name, saved):
    for kind in ("xlsx", "ods"):
        assert changes(ALL[name], saved / f"{kind}/{name}.{kind}") == []


SMALL_EDITS = {
    "value": lambda cell: setattr(cell, "value", f"{cell.value}."),
    "cleared": lambda cell: setattr(cell, "value", None),
    "font": lambda cell: setattr(cell, "font", Font(cell.font.name, cell.font.sz, strike=True)),
    "fill": lambda cell: setattr(cell, "fill", PatternFill("solid", fgColor="123456")),
}


@pytest.mark.parametrize("name", INITIAL)
def test_seeded_small_edits_are_found(name, saved):
    chance, old = random.Random(name), (saved / f"xlsx/{name}.xlsx").read_bytes()
    filled = [
        cell for row in opened(old).sheets[0].grid() for cell in row if cell.text.strip() and not cell.formula
    ]
    for edit in SMALL_EDITS.values():
        address = chance.choice(filled).address
        found = changes(ALL[name], edited_to(saved, old, address, edit))
        assert any(f"!{address} was" in message for message in found), (address, found)


def edited_to(folder: Path, data: bytes, address: str, edit) -> Path:
    (folder / "edited.xlsx").write_bytes(edited(data, lambda sheet: edit(sheet[address])))
    return folder / "edited.xlsx"
