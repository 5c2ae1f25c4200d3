"""What a chart on a slide shows, from the values stored with it."""

from ira_dsl.checkers.office.chart_titles import automatic_title
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.slides.pptx.elements import child, local, value
from ira_dsl.checkers.slides.shapes import Chart


def _stored(chart: Element, *holders: str) -> list[str]:
    found = chart.iter(*(f"{{*}}{name}" for name in holders))
    return [point.text for holder in found for point in holder.iter("{*}v") if point.text]


def _type(plot: Element) -> str:
    name = local(plot.tag).removesuffix("Chart").removesuffix("3D")
    return "column" if name == "bar" and value(child(plot, "barDir"), "val") != "bar" else name


def read_chart(root: Element, package: Package) -> Chart:
    types = {
        _type(plot)
        for plot in root.iterfind("{*}chart/{*}plotArea/{*}*")
        if local(plot.tag).endswith("Chart")
    }
    title = "".join(text.text or "" for text in root.iterfind("{*}chart/{*}title//{*}t"))
    if not title and (chart := root.find("{*}chart")) is not None:
        title = automatic_title(chart, package)
    labels = _stored(root, "cat", "tx")
    return Chart.of(" and ".join(sorted(types)), title, labels, _stored(root, "val", "yVal"))
