"""A chart with no title of its own reads as LibreOffice draws it, in a workbook or on a slide."""

import pptx
import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.artifacts import replaced
from tests.support.judging import assert_passes, make_state
from tests.support.office import convert
from tests.support.spreadsheets import changes, first_sheet


def test_saving_a_workbook_adds_no_title(tmp_path):
    with xlsxwriter.Workbook(old := tmp_path / "old.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Qty", 1, 2])
        for row, (kind, count, deleted) in enumerate(
            [("column", 1, False), ("column", 1, True), ("column", 2, False), ("pie", 1, False)]
        ):
            chart = book.add_chart({"type": kind})
            for _ in range(count):
                chart.add_series({"name": "=Sheet1!$A$1", "values": "=Sheet1!$A$2:$A$3"})
            chart.set_title({"none": deleted})
            sheet.insert_chart(20 * row, 3, chart)
    (later := tmp_path / "later.xlsx").write_bytes(
        replaced(old.read_bytes(), "docProps/app.xml", ">12.", ">16.")
    )
    assert [chart.title for chart in first_sheet(old).charts] == ["Qty", None, None, "Qty"]
    for file, saved in zip([old, later], convert([old, later], "xlsx", tmp_path / "saved"), strict=True):
        assert changes(file, saved) == []


def test_saving_a_deck_adds_no_title(tmp_path):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["a", "b"]
    data.add_series("Qty", [1, 2])
    for kind in (XL_CHART_TYPE.COLUMN_CLUSTERED, XL_CHART_TYPE.PIE, XL_CHART_TYPE.LINE):
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 4_000_000, 3_000_000, data)
    old, new = (make_state(tmp_path / name, {}) for name in ("old", "new"))
    deck.save(old / "home/user/a.pptx")
    convert([old / "home/user/a.pptx"], "pptx", new / "home/user")
    assert_passes('unchanged("~/a.pptx")', new, old)
