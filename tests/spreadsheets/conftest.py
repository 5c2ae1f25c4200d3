"""One workbook with every feature, as openpyxl writes it and as LibreOffice saves it again."""

import io
from datetime import date, time

import openpyxl
import pytest
from openpyxl.chart import BarChart, LineChart, PieChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule, DataBarRule, FormulaRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from PIL import Image as Pixels

from tests.support.office import convert
from tests.support.requirements import PROJECT
from tests.support.spreadsheets import saved

ORDERS = [
    ["Item", "Day", "Count", "Price", "Total", "Stand"],
    ["Tea & milk", date(2025, 3, 9), 3, 2.5, "=C3*D3", "Pier"],
    ['"Rock" <cake>', date(2025, 3, 7), 25, 1200.125, "=C4*D4", "Park"],
    ["Bun", date(2025, 3, 8), -1, 0.1 + 0.2, '=IF(C5<0,"refund",C5*D5)', "Pier"],
    ["Pie", date(2025, 3, 1), 12, 4, "=C6*D6*Rate", "Park"],
]


def _look(sheet):
    sheet.merge_cells("A1:F1")
    sheet["A1"].alignment = Alignment(horizontal="center", vertical="top", wrap_text=True)
    sheet["A1"].font = Font(name="Arial", size=14, italic=True, underline="single", color="0000FF")
    for cell in sheet[2]:
        cell.font, cell.border = Font(bold=True), Border(bottom=Side("thin"))
    sheet["A3"].fill = PatternFill("solid", fgColor="00FF00")
    for row in range(3, 7):
        sheet[f"C{row}"].number_format, sheet[f"D{row}"].number_format = "0;[Red]-0", '"$"#,##0.00'
    sheet["A4"].comment, sheet["A6"].hyperlink = Comment("Stale", "Cook"), "https://example.org/pie"
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["F"].hidden = True
    sheet.freeze_panes, sheet.sheet_view.zoomScale, sheet.auto_filter.ref = "B3", 150, "A2:F6"
    sheet["C3"].protection = Protection(locked=False)
    sheet.print_area, sheet.print_title_rows, sheet.print_title_cols = "A1:E6", "1:2", "A:A"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def _rules(sheet):
    add = sheet.conditional_formatting.add
    add("C3:C6", CellIsRule("greaterThan", ["20"], fill=PatternFill(bgColor="FFFF00")))
    add("B3:B6", FormulaRule(["WEEKDAY($B3,2)>5"], font=Font(bold=True)))
    add("D3:D6", ColorScaleRule(start_type="min", start_color="FFFFFF", end_type="max", end_color="FF0000"))
    add("E3:E6", DataBarRule(start_type="min", end_type="max", color="0000FF"))
    add("F3:F6", FormulaRule(["ISNA(VLOOKUP(F3,$A$3:$A$6,1,0))"], font=Font(italic=True)))
    for cells, kind, first, second in [
        ("F3:F6", "list", '"Pier,Park"', None),
        ("A3:A6", "list", "'Odd ends'!$A$1:$A$2", None),
        ("C3:C6", "whole", "0", "99"),
    ]:
        rule = DataValidation(kind, formula1=first, formula2=second, showErrorMessage=True, sqref=cells)
        rule.error = f"Not a {kind}"
        sheet.add_data_validation(rule)


def _charts(sheet, data):
    bars, line, pie = BarChart(), LineChart(), PieChart()
    bars.type, bars.grouping, bars.overlap = "bar", "stacked", 100
    line.x_axis.title, line.y_axis.title, line.legend = "What", "How many", None
    line.x_axis.delete = line.y_axis.delete = False
    for place, (chart, last) in enumerate([(bars, 4), (line, 3), (pie, 3)]):
        chart.add_data(Reference(data, min_col=3, max_col=last, min_row=2, max_row=6), titles_from_data=True)
        chart.set_categories(Reference(data, min_col=1, min_row=3, max_row=6))
        chart.title = f"Chart {place}"
        sheet.add_chart(chart, f"A{20 * place + 1}")


def _shop() -> bytes:
    book = openpyxl.Workbook()
    orders = book.active
    orders.title = "Orders"
    for row in [["Orders in March"], *ORDERS]:
        orders.append(row)
    _look(orders)
    _rules(orders)
    _charts(book.create_sheet("Charts"), orders)
    odd = book.create_sheet("Odd ends")
    for row in [["Bun", True, 2], ["Pie", time(7, 40), "=1/0"], ["two\nlines", "007", "=SUM(Orders!C3:C6)"]]:
        odd.append(row)
    odd.sheet_state, odd.protection.sheet = "hidden", True
    Pixels.new("RGB", (8, 8), "red").save(picture := io.BytesIO(), "PNG")
    odd.add_image(Image(picture), "E2")
    book.defined_names["Rate"] = DefinedName("Rate", attr_text="'Odd ends'!$C$1")
    return saved(book)


@pytest.fixture(scope="session")
def shop(tmp_path_factory) -> dict[str, bytes]:
    """`written.xlsx` has no stored results. `sales.*` is the reference's, with a pivot table."""
    folder = tmp_path_factory.mktemp("shop")
    (folder / "shop.xlsx").write_bytes(_shop())
    sources = [folder / "shop.xlsx", PROJECT / "examples/reference/before/home/user/sales.xlsx"]
    copies = [*convert(sources, "xlsx", folder / "saved"), *convert(sources, "ods", folder / "saved")]
    return {"written.xlsx": sources[0].read_bytes()} | {file.name: file.read_bytes() for file in copies}
