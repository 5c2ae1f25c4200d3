"""DrawingML charts."""

from typing import Any

from ira_dsl.checkers.office.chart_titles import automatic_title
from ira_dsl.checkers.office.package import Element, Package, Relationship, local_name
from ira_dsl.checkers.spreadsheets.model import StoredChart, StoredSeries
from ira_dsl.checkers.spreadsheets.xlsx.attributes import child_value
from ira_dsl.checkers.spreadsheets.xlsx.styles import Styles

_TYPES = {"doughnut": "donut", "ofPie": "pie"}
_STACKING = {"stacked": "stacked", "percentStacked": "percent"}
_FILLS = ("{*}spPr/{*}solidFill", "{*}spPr/{*}ln/{*}solidFill")


def read_chart(package: Package, found: Relationship, styles: Styles) -> StoredChart:
    chart = package.xml(found.target).find("{*}chart")
    # Treemaps, waterfalls and the like have a format of their own.
    if chart is None or found.kind != "chart":
        return StoredChart("other", "none", None, None, None, False, ())
    plots = [plot for plot in chart.iterfind("{*}plotArea/{*}*") if local_name(plot).endswith("Chart")]
    series = tuple(_series(each, _type(plot), styles) for plot in plots for each in plot.iterfind("{*}ser"))
    types = {each.type for each in series} or set(map(_type, plots)) or {"other"}
    title = _title(chart) or automatic_title(chart, package)
    x_title, y_title = _axis_titles(chart, plots[0]) if plots else (None, None)
    return StoredChart(
        type=types.pop() if len(types) == 1 else "combo",
        stacking=_STACKING.get(child_value(chart, "{*}plotArea/*/{*}grouping") or "", "none"),
        title=title or None,
        x_title=x_title,
        y_title=y_title,
        legend=chart.find("{*}legend") is not None,
        series=series,
    )


def _type(plot: Element) -> str:
    name = local_name(plot).removesuffix("Chart").removesuffix("3D")
    return "column" if name == "bar" and child_value(plot, "{*}barDir") != "bar" else _TYPES.get(name, name)


def _title(holder: Element) -> str | None:
    title = holder.find("{*}title")
    if title is None:
        return None
    paragraphs = title.iterfind("{*}tx/{*}rich/{*}p")
    lines = ["".join(text.text or "" for text in paragraph.iter("{*}t")) for paragraph in paragraphs]
    return "\n".join(lines or (value.text or "" for value in title.iter("{*}v")))


def _axis_titles(chart: Element, plot: Element) -> tuple[str | None, str | None]:
    """A plot lists its category axis first, whichever way it is drawn."""
    axes = (axis for axis in chart.iterfind("{*}plotArea/{*}*") if local_name(axis).endswith("Ax"))
    titles = {child_value(axis, "{*}axId"): _title(axis) or None for axis in axes}
    used = [titles.get(axis.get("val")) for axis in plot.iterfind("{*}axId")] + [None, None]
    return used[0], used[1]


def _series(series: Element, type: str, styles: Styles) -> StoredSeries:
    fill = next((fill for path in _FILLS for fill in series.iterfind(path)), None)
    return StoredSeries(
        name=_source(series, "tx"),
        values=_source(series, "val", "yVal"),
        categories=_source(series, "cat", "xVal"),
        type=type,
        color=None if fill is None else styles.theme.drawing_color(fill),
    )


def _source(series: Element, *names: str) -> str | tuple[Any, ...]:
    holder = next(series.iterchildren(*(f"{{*}}{name}" for name in names)), None)
    if holder is None:
        return ()
    formula = holder.findtext("*/{*}f") or ""
    # LibreOffice puts a word such as `label 0` here when the chart has a table of its own.
    if "!" in formula and "[" not in formula:
        return formula
    numeric = any(local_name(child).startswith("num") for child in holder)
    return tuple(float(value.text) if numeric else value.text for value in holder.iter("{*}v") if value.text)
