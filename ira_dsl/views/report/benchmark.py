"""A judge against labels: the figures, the confusion matrix, and a chart by application."""

from xml.etree.ElementTree import Element

from ira_dsl.views.report.markup import percent, tag, tiles
from ira_dsl.views.report.overview import bar, legend
from ira_dsl.views.report.sources import Benchmark, Figures

_PARTS = {
    "success": "agrees",
    "failure": "false success",
    "partial": "false failure",
    "undecided": "undecided",
}


def _matrix(benchmark: Benchmark) -> Element:
    undecided = [each.label for each in benchmark.disagreements if each.verdict == "undecided"]
    rows = {
        "right": {"success": benchmark.tp, "partial": benchmark.fn, "undecided": undecided.count(True)},
        "wrong": {"failure": benchmark.fp, "success": benchmark.tn, "undecided": undecided.count(False)},
    }
    heads = (tag("th", each, scope="col") for each in ("Success", "Not success", "Undecided"))
    body = (
        tag(
            "tr",
            tag("th", f"Labelled {label}", scope="row"),
            *(tag(f"td.{color if count else 'empty'}", f"{count:,}") for color, count in cells.items()),
        )
        for label, cells in rows.items()
    )
    return tag("table.matrix", tag("thead", tag("tr", tag("td"), *heads)), tag("tbody", *body))


def _application(name: str, figures: Figures) -> Element:
    right = figures.tp + figures.tn
    parts = dict(zip(_PARTS, (right, figures.fp, figures.fn, figures.undecided), strict=True))
    label = ", ".join(f"{count} {_PARTS[part]}" for part, count in parts.items())
    return tag(
        "li", tag("span", name), bar(parts, label), tag("span.count", f"{right:,} of {figures.total:,}")
    )


def benchmark_section(benchmark: Benchmark) -> Element:
    shares = {"Accuracy": benchmark.accuracy, "Precision": benchmark.precision, "Recall": benchmark.recall}
    figures = {name: "–" if share is None else percent(share) for name, share in shares.items()} | {
        "Settled without a model": percent(
            benchmark.routes.get("compiled", 0), sum(benchmark.routes.values())
        ),
        "Median tokens": f"{benchmark.tokens.get('median', 0):,.0f}",
        "Median seconds": f"{benchmark.seconds.get('median', 0):.2f}",
    }
    interval = " to ".join(map(percent, benchmark.interval or ())) or "not defined"
    chart = tag("ul.chart", *(_application(*each) for each in benchmark.by_app.items()))
    return tag(
        "section",
        tag(
            "p.task",
            f"{benchmark.total:,} states. Undecided counts as wrong. 95% interval: {interval}.",
        ),
        tiles(figures),
        tag(
            "div.panels",
            tag("div.panel", tag("h2", "Verdicts against labels"), _matrix(benchmark)),
            tag("div.panel", tag("h2", "By application"), chart, legend(_PARTS)),
        ),
    )
