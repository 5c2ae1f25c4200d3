"""Charts, each a small document inside the package."""

from typing import Any

from ira_dsl.checkers.office.odf_styles import TABLE, TEXT, Styles, attributes, color
from ira_dsl.checkers.office.odf_text import plain_text
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.spreadsheets.model import StoredChart, StoredSeries
from ira_dsl.checkers.spreadsheets.ods.notation import areas_in, references

CHART = "{urn:oasis:names:tc:opendocument:xmlns:chart:1.0}"

_TYPES = {"bar": "column", "circle": "pie", "ring": "donut", "filled-radar": "radar"}
_TYPES |= {name: name for name in ("line", "area", "scatter", "bubble", "radar", "stock", "surface")}


def read_chart(package: Package, part: str) -> StoredChart | None:
    """Return None for an embedded object of another kind."""
    chart = package.xml(part).find(f".//{CHART}chart") if part in package else None
    plot = None if chart is None else chart.find(f"{CHART}plot-area")
    if chart is None or plot is None:
        return None
    styles = Styles(package, part)
    look = styles.properties("chart", ("chart", plot.get(f"{CHART}style-name")))
    categories = attributes(plot.find(f"{CHART}axis/{CHART}categories")).get("cell-range-address")

    def type_of(element: Element) -> str:
        name = _TYPES.get(element.get(f"{CHART}class", "").rpartition(":")[2], "other")
        return "bar" if name == "column" and look.get("vertical") == "true" else name

    def series_of(element: Element) -> StoredSeries:
        own, domain = attributes(element), attributes(element.find(f"{CHART}domain"))
        paint = styles.properties("graphic", ("chart", own.get("style-name")))
        type = type_of(element if "class" in own and type_of(chart) != "donut" else chart)
        return StoredSeries(
            name=_source(chart, own.get("label-cell-address")),
            values=_source(chart, own.get("values-cell-range-address")),
            categories=_source(chart, domain.get("cell-range-address", categories)),
            type=type,
            color=color(paint.get("stroke-color" if type in ("line", "scatter") else "fill-color")),
        )

    series = tuple(map(series_of, plot.iterchildren(f"{CHART}series")))
    types = {each.type for each in series} or {type_of(chart)}
    stackings = (("percent", "percentage"), ("stacked", "stacked"))
    return StoredChart(
        type=types.pop() if len(types) == 1 else "combo",
        stacking=next((name for name, switch in stackings if look.get(switch) == "true"), "none"),
        title=_title(chart),
        x_title=_title(plot.find(f"{CHART}axis[@{CHART}dimension='x']")),
        y_title=_title(plot.find(f"{CHART}axis[@{CHART}dimension='y']")),
        legend=chart.find(f"{CHART}legend") is not None,
        series=series,
    )


def _title(holder: Element | None) -> str | None:
    lines = () if holder is None else holder.iterfind(f"{CHART}title/{TEXT}p")
    return "\n".join(map(plain_text, lines)) or None


def _source(chart: Element, addresses: str | None) -> str | tuple[Any, ...]:
    if addresses and not addresses.startswith("local-table."):
        return references(addresses)
    rows = chart.findall(f"{TABLE}table//{TABLE}table-row")
    areas = (area for _, area in areas_in(addresses))
    cells = (
        cell
        for area in areas
        for row in rows[area.top : area.bottom + 1]
        for cell in row[area.left : area.right + 1]
    )
    return tuple(
        float(number) if (number := attributes(cell).get("value")) else cell.findtext(f"{TEXT}p")
        for cell in cells
    )
