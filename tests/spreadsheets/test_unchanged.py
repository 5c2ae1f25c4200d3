"""`unchanged` survives a re-save, names real damage, and hides only what `ignore` names."""

import io

import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Font, PatternFill
from PIL import Image

from tests.support.artifacts import parts_of, replaced, zip_of
from tests.support.requirements import PROJECT
from tests.support.spreadsheets import changes, edited, judged, xlsx

YELLOW = PatternFill("solid", fgColor="FFFF00", bgColor="FFFF00")
TABLE = [["Name", "Note", "Count", "Twice"], ["b", "x", 2, "=C2*2"], ["a", "y", 1, "=C3*2"]]


def setting(address, **attributes):
    return lambda sheet: [setattr(sheet[address], name, value) for name, value in attributes.items()]


def add_chart(sheet):
    chart = BarChart()
    chart.add_data(Reference(sheet, min_col=3, min_row=3, max_row=6))
    sheet.add_chart(chart)


# An edit, words of the message that names it, and the narrowest entry of `ignore` that hides it.
EDITS = [
    (setting("C3", value=4), "Orders!C3 was 3, is now 4", "C3"),
    (setting("C3", value="3"), 'was 3, is now "3"', "value at column Count"),
    (setting("D4", value=1200.1250001), "is now 1200.1250001", "D:D"),
    (setting("A5", value="Bun "), 'is now "Bun "', "5:5"),
    (setting("A5", value=None), "is now empty", "value"),
    (setting("K30", value=0), "K30 was empty", "sheet Orders"),
    (setting("D3", number_format="0.0"), "number format of Orders!D3", "number_format at D3"),
    (setting("A2", font=Font()), "bold of Orders!A2", "bold at A2"),
    (setting("H9", fill=YELLOW), "fill of Orders!H9", "fill"),
    (setting("A3", alignment=Alignment("right")), "align of Orders!A3", "format at A3:A6"),
    (setting("A4", comment=Comment("Fresh", "Cook")), "comment of Orders!A4", "comment"),
    (setting("A6", hyperlink="https://example.org/tart"), "link of Orders!A6", "link"),
    (lambda s: s.unmerge_cells("A1:F1"), "no longer merged", "merges at A1:F1"),
    (lambda s: setattr(s.row_dimensions[4], "hidden", True), "now hidden", "hidden at 4:4"),
    (lambda s: setattr(s.column_dimensions["F"], "hidden", False), "now shown", "hidden"),
    (lambda s: setattr(s.auto_filter, "ref", None), "the filter", "filter"),
    (lambda s: setattr(s.protection, "sheet", True), "now protected", "protected"),
    (lambda s: s.data_validations.dataValidation.pop(), "validation was removed", "validation at C3:C6"),
    (
        lambda s: s.conditional_formatting.add("A3:A6", CellIsRule("equal", ["1"], fill=YELLOW)),
        "conditional format was added",
        "fill at A3:A6",
    ),
    (
        lambda s: setattr(s, "conditional_formatting", ConditionalFormattingList()),
        "conditional format was removed",
        "conditional formats",
    ),
    (add_chart, "is new", "new charts"),
    (lambda s: s.parent["Charts"]._charts.pop(), "changed or removed", "charts"),
    (lambda s: s.parent["Odd ends"]._images.pop(), "a picture", "pictures"),
    (lambda s: s.parent.create_sheet("New", 0), "was added", "new sheets"),
    (lambda s: s.parent.remove(s.parent["Charts"]), "was removed", "sheet Charts"),
    (lambda s: setattr(s.parent["Charts"], "title", "Plots"), "was renamed", "sheet names"),
    (lambda s: s.parent.move_sheet("Charts", 1), "in the order", "sheet order"),
    (lambda s: s.parent.defined_names.pop("Rate"), 'the name "rate"', "named ranges"),
]


@pytest.mark.parametrize("name", ["shop.xlsx", "shop.ods"])
def test_a_re_save_changes_nothing(name, shop, tmp_path):
    (tmp_path / name).write_bytes(shop[name])
    assert changes(shop["written.xlsx"], tmp_path / name) == []


@pytest.mark.parametrize(("edit", "words", "selector"), EDITS, ids=[words for _, words, _ in EDITS])
def test_an_edit_is_named_and_hidden_by_its_selector_alone(edit, words, selector, shop):
    old, new = shop["written.xlsx"], edited(shop["written.xlsx"], edit)
    assert words in changes(old, new)[0]
    assert changes(old, new, selector) == []
    assert changes(old, new, "B3", "italic", "new pivots", "row order") != []


def test_view_state_and_widths_do_not_count(shop):
    def edit(sheet):
        sheet.freeze_panes, sheet.sheet_view.zoomScale, sheet.column_dimensions["A"].width = None, 80, 50

    assert changes(shop["written.xlsx"], edited(shop["written.xlsx"], edit)) == []


def test_a_formula_replaced_by_its_result_is_a_change(shop):
    new = replaced(shop["shop.xlsx"], "xl/worksheets/sheet1.xml", '<f aca="false">C3*D3</f>', "")
    assert changes(shop["shop.xlsx"], new) == ["Orders!E3 was =C3*D3, is now 7.5"]
    assert changes(shop["shop.xlsx"], new, "formula") == []


def test_a_swapped_picture_is_a_change(shop):
    Image.new("RGB", (8, 8), "blue").save(picture := io.BytesIO(), "PNG")
    new = zip_of(parts_of(shop["written.xlsx"]) | {"xl/media/image1.png": picture.getvalue()})
    assert "a picture" in changes(shop["written.xlsx"], new)[0]


def test_a_pivot_table_that_counts_in_place_of_summing_is_a_change(shop):
    new = replaced(shop["sales.ods"], "content.xml", 'table:function="sum"', 'table:function="count"')
    assert "pivot table at Summary!A1:B5" in changes(shop["sales.ods"], new, name="book.ods")[0]
    assert changes(shop["sales.ods"], new, "pivots", name="book.ods") == []


@pytest.mark.parametrize("state", ["s3", "s5"])
def test_a_new_pivot_table_is_ignored_with_its_output(state):
    task, book = PROJECT / "examples/calc-pivot-by-stand", "home/user/Desktop/ice_cream.xlsx"
    assert changes(task / "before" / book, task / "after" / state / book, "new pivots at sheet Summary") == []


def test_a_column_may_be_inserted():
    rows = [["Name", "New", "Note", "Count", "Twice"], ["b", 0, "x", 2, "=D2*2"], ["a", 0, "y", 1, "=D3*2"]]
    assert changes(xlsx(TABLE), xlsx(rows), "column New") == []
    rows[2][2] = "z"
    assert changes(xlsx(TABLE), xlsx(rows), "column New") == ['Data!C3 was "y", is now "z"']


def test_a_column_may_be_deleted_or_emptied():
    rows = [["Name", "Count", "Twice"], ["b", 2, "=B2*2"], ["a", 1, "=B3*2"]]
    assert changes(xlsx(TABLE), xlsx(rows), "column Note") == []
    assert changes(xlsx(TABLE), xlsx([[row[0], None, *row[2:]] for row in TABLE]), "column Note") == []
    assert changes(xlsx(TABLE), xlsx([row[:3] for row in TABLE]), "column Twice") == []
    rows[2][1] = 5
    assert changes(xlsx(TABLE), xlsx(rows), "column Note") == ["Data!B3 was 1, is now 5"]


def test_rows_may_be_sorted_whole_with_their_notes():
    old = xlsx(TABLE, setting("A2", comment=Comment("late", "Cook")))
    rows = [TABLE[0], ["a", "y", 1, "=C2*2"], ["b", "x", 2, "=C3*2"]]
    assert changes(old, xlsx(rows, setting("A3", comment=Comment("late", "Cook"))), "row order") == []
    assert changes(old, xlsx(rows), "row order") != []


@pytest.mark.parametrize("selector", ["column New", "E1:E3", "column Note"])
def test_ignoring_a_place_does_not_let_rows_move(selector):
    rows = [[*TABLE[0], "New"], ["a", "y", 1, "=C2*2", 0], ["b", "x", 2, "=C3*2", 0]]
    assert 'Data!A2 was "b", is now "a"' in changes(xlsx(TABLE), xlsx(rows), selector)


def test_filter_buttons_count_only_when_they_hide_rows():
    buttons = xlsx(TABLE, lambda sheet: setattr(sheet.auto_filter, "ref", "A1:D3"))
    filtered = edited(buttons, lambda sheet: setattr(sheet.row_dimensions[2], "hidden", True))
    assert changes(xlsx(TABLE), buttons) == []
    assert changes(xlsx(TABLE), filtered) == ["the rows Data!2:2 are now hidden"]
    assert changes(xlsx(TABLE), filtered, "filter") == []


def test_one_column_sorted_alone_tears_rows_apart():
    torn = [TABLE[0], ["a", "x", 2, "=C2*2"], ["b", "y", 1, "=C3*2"]]
    assert changes(xlsx(TABLE), xlsx(torn), "row order") != []


@pytest.mark.parametrize(("address", "is_kept"), [("D2", True), ("D3", True), ("D1", False)])
def test_what_stands_beside_a_sorted_table_may_move_or_stay(address, is_kept):
    old = xlsx([["Name", "Count"], ["b", 2], ["a", 1]], setting("D2", value="aside"))
    new = xlsx([["Name", "Count"], ["a", 1], ["b", 2]], setting(address, value="aside"))
    assert (changes(old, new, "row order") == []) == is_kept


def test_a_csv_is_compared_by_its_fields(tmp_path):
    def outcome(text):
        return judged(tmp_path, "unchanged(BOOK)", text, "book.csv", before=b"id,n\n007,1\n")

    assert outcome(b'\xef\xbb\xbf"id";"n"\r\n007;1\r\n\r\n').status == "pass"
    assert 'A2 was "007", is now "7"' in outcome(b"id,n\n7,1\n").reason
