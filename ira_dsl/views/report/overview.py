"""Many runs: their totals, a row for each, and the filters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median
from typing import get_args
from xml.etree.ElementTree import Element

from ira_dsl.engine.result import Result, Verdict
from ira_dsl.views.report.markup import badge, percent, tag, tiles
from ira_dsl.views.report.run import reward_figure
from ira_dsl.views.report.sources import Run
from ira_dsl.views.text import counted


def bar(parts: Mapping[str, int], label: str) -> Element:
    """Parts of a whole, side by side. Each is named by the class that colours it."""
    total, start, pieces = max(1, sum(parts.values())), 0, []
    for name, count in parts.items():
        if count > 0:
            pieces.append(tag(f"rect.{name}", x=start, width=count, height=1))
            start += count
    return tag(
        "svg.bar", *pieces, viewBox=f"0 0 {total} 1", preserveAspectRatio="none", role="img", aria_label=label
    )


def legend(labels: Mapping[str, str]) -> Element:
    return tag("ul.legend", *(tag(f"li.{name}", label) for name, label in labels.items()))


def totals(results: Sequence[Result]) -> Element:
    counts = Counter(result.verdict for result in results)
    verdicts = {name: counts[name] for name in get_args(Verdict) if counts[name]}
    labels = {name: f"{count:,} {name}" for name, count in verdicts.items()}
    checks = [check for result in results for check in result.checks]
    rewards = [result.reward for result in results if result.reward is not None]
    compiled = sum(check.route == "compiled" and check.status != "unknown" for check in checks)
    figures = {
        "Success": percent(counts["success"], len(results)),
        "Mean reward": reward_figure(sum(rewards) / len(rewards) if rewards else None),
        "Settled without a model": percent(compiled, len(checks)),
        "Tokens": f"{sum(result.cost.tokens for result in results):,}",
        "Median seconds": f"{median(result.cost.seconds for result in results):.2f}",
    }
    return tag("section", tiles(figures), bar(verdicts, ", ".join(labels.values())), legend(labels))


def _choice(name: str, label: str, choices: Mapping[str, str]) -> Element:
    options = (tag("option", text, value=value) for value, text in {"": label, **choices}.items())
    return tag("select", *options, name=name, aria_label=label)


def filters(count: int) -> Element:
    return tag(
        "form.filters",
        tag(
            "input",
            type="search",
            name="words",
            placeholder="Search names, rules and reasons",
            aria_label="Search",
        ),
        _choice("verdict", "Any verdict", {each: each.capitalize() for each in get_args(Verdict)}),
        _choice("model", "Any route", {"no": "No model", "yes": "With a model"}),
        tag("output", counted(count, "run"), name="shown"),
    )


def row(run: Run, body: Element) -> Element:
    result, label = run.result, run.label
    marks = [label.app, "labelled right" if label.label else "labelled wrong"] if label else []
    if result.cost.model_calls:
        marks.append(counted(result.cost.tokens, "token"))
    where = [run.trace.recording.state.target] if run.trace and not label else []
    problem = [each.reason for each in result.checks if each.status != "pass"][:1]
    summary = tag(
        "summary",
        badge(result.verdict),
        tag("span.name", tag("b", run.name), tag("small", " · ".join([*problem, *where]))),
        tag("span.chips", *(tag("span.chip", mark) for mark in marks)),
        tag("span.reward", reward_figure(result.reward), title="Reward"),
    )
    uses_model = "yes" if result.cost.model_calls else "no"
    return tag("details.row", summary, body, data_verdict=result.verdict, data_model=uses_model)
