"""One self-contained HTML page about a run, many runs, or a benchmark."""

import base64
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from ira_dsl.api.outputs import spare_inputs
from ira_dsl.api.targets import PathName
from ira_dsl.storage import write_text
from ira_dsl.version import __version__
from ira_dsl.views.report.benchmark import benchmark_section
from ira_dsl.views.report.markup import tag
from ira_dsl.views.report.overview import filters, row, totals
from ira_dsl.views.report.pictures import Pictures
from ira_dsl.views.report.run import run_body, run_header
from ira_dsl.views.report.sources import Sources
from ira_dsl.views.text import counted


def _inlined(name: str, file: str) -> tuple[Element, str]:
    """Return the element, and the only source of its kind that the page's policy allows."""
    element = Element(name)
    element.text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return element, f"'sha256-{base64.b64encode(hashlib.sha256(element.text.encode()).digest()).decode()}'"


def _page(title: str, *content: Element | None) -> str:
    style, style_source = _inlined("style", "style.css")
    script, script_source = _inlined("script", "filters.js")
    policy = (
        f"default-src 'none'; img-src data:; style-src {style_source}; script-src {script_source}; "
        "base-uri 'none'; form-action 'none'"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title} · ira-dsl"),
        style,
    )
    body = tag("body", tag("main", *content), tag("footer", f"Written by ira-dsl {__version__}"), script)
    return f"<!doctype html>\n{tostring(tag('html', head, body, lang='en'), 'unicode', method='html')}\n"


def _many(sources: Sources, pictures: Pictures) -> str:
    results, rows = [], []
    for run in sources.runs():
        results.append(run.result)
        rows.append(row(run, run_body(run, pictures)))
    benchmarks = list(map(benchmark_section, sources.benchmarks))
    title = "Benchmark" if benchmarks else counted(len(rows), "run")
    heading = "Where the judge and the labels disagree" if sources.only_disagreements else "Runs"
    listing = [tag("h2", heading), filters(len(rows)), tag("div.runs", *rows)] if rows else []
    summary = totals(results) if results and not sources.only_disagreements else None
    return _page(title, tag("h1", title), *benchmarks, summary, *listing)


def report(inputs: PathName | Sequence[PathName], output: PathName) -> list[str]:
    """Write the page, which only its owner may read. Return notes on what had to be left out.

    An input is a trace, a folder of traces, or the JSON output of `check`, `batch` or `bench`.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    sources, pictures = Sources([Path(each) for each in paths]), Pictures()
    spare_inputs(output, sources.files)
    if sources.count == 1 and not sources.benchmarks and (run := next(sources.runs(), None)):
        page = _page(run.result.verdict, run_header(run), run_body(run, pictures))
    else:
        page = _many(sources, pictures)
    write_text(Path(output), page, private=True)
    return sources.notes + pictures.notes
