"""`unchanged` follows inserted and deleted rows and moved columns, and still finds damage among them."""

import random

import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation

from tests.support.spreadsheets import changes, edited, xlsx

HEADERS = ("Name", "Count", "Price", "Cost")
ITEMS = [1, 2, 3, 4, 5]


def orders(items, headers=HEADERS, top=1):
    """A table with all that refers to rows and columns, wherever `items` and `headers` put them."""
    name, count, price, cost = ("ABCDE"[headers.index(header)] for header in HEADERS)
    first, last = top + 1, top + len(items)

    def fill(sheet):
        for column, header in enumerate(headers, 1):
            sheet.cell(top, column, header).font = Font(bold=True)
        for row, item in enumerate(items, first):
            sheet[f"{name}{row}"], sheet[f"{count}{row}"] = f"Item {item}", item * 10
            sheet[f"{price}{row}"], sheet[f"{cost}{row}"] = item + 0.5, f"={count}{row}*{price}{row}"
            sheet[f"{price}{row}"].number_format = "0.00"
            sheet[f"{name}{row}"].comment = Comment(f"About {item}", "Cook")
        sheet[f"{name}{last + 1}"], sheet[f"{cost}{last + 1}"] = "Total", f"=SUM({cost}{first}:{cost}{last})"
        sheet.merge_cells(None, last + 1, len(headers) + 2, last + 1, len(headers) + 3)
        counts = f"{count}{first}:{count}{last}"
        sheet.conditional_formatting.add(counts, FormulaRule([f"{price}{first}>2"], font=Font(italic=True)))
        sheet.add_data_validation(DataValidation("whole", formula1="0", formula2="999", sqref=counts))
        sheet.auto_filter.ref = f"A{top}:D{last}"
        sheet.add_chart(chart := BarChart())
        chart.add_data(Reference(range_string=f"Data!{counts}"))
        sums = sheet.parent.create_sheet("Sums")
        sums["A1"], sums["A2"] = "All", f"=Data!{cost}{last + 1}"
        sheet.parent.defined_names["Counts"] = DefinedName("Counts", attr_text=f"Data!{counts}")

    return xlsx([], fill)


@pytest.mark.parametrize(
    ("new", "ignore"),
    [
        ({"items": [1, 2, 9, 3, 4, 5]}, ["new rows at 4:4"]),
        ({"items": [8, *ITEMS, 9]}, ["new rows"]),
        ({"items": ITEMS, "top": 3}, ["new rows"]),
        ({"items": [2, 4]}, ["removed rows"]),
        ({"items": [1, 3, 4, 5]}, ["removed rows at 3:3"]),
        ({"items": [2, 3, 4, 9, 5]}, ["new rows", "removed rows"]),
        ({"items": [5, 3, 1]}, ["removed rows", "row order"]),
        ({"items": ITEMS, "headers": ("Cost", "Price", "Name", "Count")}, ["column order"]),
        ({"items": [1, 5], "headers": ("Count", "Name", "Price", "Cost")}, ["column order", "removed rows"]),
        (
            {"items": ITEMS, "headers": ("Price", "New", "Name", "Count", "Cost")},
            ["column order", "column New"],
        ),
    ],
)
def test_a_shift_needs_each_of_its_selectors(new, ignore):
    old, new = orders(ITEMS), orders(**new)
    assert changes(old, new, *ignore) == []
    for left_out in ignore:
        # Without formulas, a difference needs no recalculation.
        others = [each for each in ignore if each != left_out]
        assert changes(old, new, "value at column Cost", "sheet Sums", *others) != []


@pytest.mark.parametrize(
    ("items", "selector", "message"),
    [
        ([1, 2, 9, 3, 4, 5], "new rows at 7:9", "the rows Data!4:4 are new"),
        ([1, 2, 9, 3, 4, 5], "removed rows", "the rows Data!4:4 are new"),
        ([1, 4, 5], "new rows", "the rows Data!3:4 were removed"),
    ],
)
def test_rows_that_may_not_come_or_go_are_named(items, selector, message):
    assert changes(orders(ITEMS), orders(items), selector) == [message]


def test_a_row_typed_over_another_is_not_new():
    assert changes(orders(ITEMS), orders([1, 2, 9, 4, 5]), "new rows")[0].startswith('Data!A4 was "Item 3"')


def test_a_total_that_loses_an_old_row_is_a_change():
    def total(formula):
        table = [["Count"], [1], [2], [3]]
        return changes(xlsx([*table, ["=SUM(A2:A4)"]]), xlsx([*table, [4], [formula]]), "new rows")

    assert total("=SUM(A2:A5)") == total("=SUM(A2:A4)") == []
    assert total("=SUM(A3:A5)") == ["Data!A6 was =SUM(A2:A4), is now =SUM(A3:A5)"]


def test_a_running_total_may_be_filled_down_again():
    def ledger(amounts):
        return xlsx(
            [["In", "So far"], [0, 0], *([n, f"=B{at}+A{at + 1}"] for at, n in enumerate(amounts, 2))]
        )

    assert changes(ledger([1, 2, 3]), ledger([1, 3]), "removed rows") == []


def test_headers_moved_without_their_columns_are_a_change():
    old, new = xlsx([["A", "B"], [1, 2]]), xlsx([["B", "A"], [1, 2]])
    assert changes(old, new, "column order") == ["Data!A2 was 2, is now 1", "Data!B2 was 1, is now 2"]


@pytest.mark.parametrize("seed", range(12))
def test_one_edit_among_any_shifts_is_found_alone(seed):
    chance = random.Random(seed)
    items, headers = sorted(chance.sample(range(12), 7)), tuple(chance.sample(HEADERS, 4))
    old, new = orders(list(range(12))), orders(items, headers)
    cell = f"{'ABCD'[headers.index('Price')]}{chance.randrange(2, 9)}"
    damaged = edited(new, lambda sheet: setattr(sheet[cell], "value", -1))
    assert changes(old, new, "removed rows", "column order") == []
    (message,) = changes(old, damaged, "removed rows", "column order")
    assert message.startswith(f"Data!{cell} was")
