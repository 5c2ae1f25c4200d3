"""What a chart on an OpenDocument slide shows, from the table that it carries."""

from ira_dsl.checkers.office.odf_styles import OFFICE, TABLE, TEXT, attributes
from ira_dsl.checkers.office.odf_text import plain_text
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.slides.shapes import Chart

_TYPES = {"circle": "pie", "ring": "doughnut", "bar": "column"}


def read_chart(root: Element) -> Chart | None:
    """Return `None` for an embedded document that is no chart."""
    chart = root.find(f"{OFFICE}body/{OFFICE}chart/*")
    if chart is None:
        return None
    kind = attributes(chart).get("class", "").rpartition(":")[2]
    sideways = any(attributes(each).get("vertical") == "true" for each in root.iter("{*}chart-properties"))
    title = "".join(map(plain_text, chart.iterfind(f"{{*}}title/{TEXT}p")))
    by_column = sorted(
        (cell for row in chart.iter(f"{TABLE}table-row") for cell in enumerate(row)), key=lambda cell: cell[0]
    )
    labels = (cell.findtext(f"{TEXT}p") or "" for _, cell in by_column if not cell.get(f"{OFFICE}value"))
    values = (cell.get(f"{OFFICE}value", "") for _, cell in by_column)
    return Chart.of(kind if sideways else _TYPES.get(kind, kind), title, labels, values)
