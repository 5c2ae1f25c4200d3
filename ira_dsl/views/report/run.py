"""One run: its conditions with their results, the evidence, the agent's steps and the cost."""

import json
from collections.abc import Iterator, Mapping
from textwrap import dedent
from xml.etree.ElementTree import Element

from ira_dsl.engine.result import CheckResult, Step
from ira_dsl.engine.trace import Trace
from ira_dsl.evidence import Observation, worth_listing
from ira_dsl.targets.archive import digest
from ira_dsl.views.report.markup import badge, folded, rule_code, table, tag, tiles
from ira_dsl.views.report.pictures import Pictures
from ira_dsl.views.report.sources import Run
from ira_dsl.views.text import counted, size_text

_LISTED_EVIDENCE, _SHOWN_PICTURES = 300, 12
_ROUTES = {"compiled": "no model", "agent": "by the agent", "none": "not verified"}
_REASONS = {"pass": "Found", "fail": "Found", "unknown": "Why"}


def reward_figure(reward: float | None) -> str:
    return "none" if reward is None else f"{round(reward, 3):g}"


def run_header(run: Run) -> Element:
    return tag("header", badge(run.result.verdict), tag("h1", run.name))


def _step(step: Step, blobs: Mapping[str, bytes], pictures: Pictures) -> Element:
    arguments = ", ".join(
        f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in step.arguments.items()
    )
    return tag(
        "li",
        tag("p.thought", step.thought) if step.thought else None,
        tag("code.call", tag("b", step.tool), f"({arguments})"),
        tag("pre.seen", step.observation) if step.observation else None,
        pictures.figure(blobs.get(step.image or ""), f"What {step.tool} showed"),
    )


def _condition(check: CheckResult, blobs: Mapping[str, bytes], pictures: Pictures) -> Element:
    marks = ["guard"] if check.kind == "guard" else []
    if check.weight != 1:
        marks.append(f"weight {check.weight:g}")
    chips = (tag("span.chip", mark) for mark in (*marks, _ROUTES[check.route]))
    steps = [_step(step, blobs, pictures) for step in check.steps]
    return tag(
        f"article.condition.{check.status}",
        tag("div.title", badge(check.status), tag("h3", check.name), tag("span.chips", *chips)),
        tag("p.reason", tag("b", _REASONS[check.status]), tag("span", check.reason))
        if check.reason
        else None,
        rule_code(dedent(f"    {check.rule}")) if check.rule and not check.diagnostic else None,
        tag("pre.diagnostic", check.diagnostic) if check.diagnostic else None,
        tag("ul.evidence", *(tag("li", line) for line in check.evidence)) if check.evidence else None,
        folded(f"The agent's {counted(len(steps), 'step')}", tag("ol.steps", *steps)) if steps else None,
        folded("A rule that would need no model", rule_code(check.offered_rule))
        if check.offered_rule
        else None,
    )


def _outcome(seen: Observation) -> str:
    if seen.problem:
        return seen.message
    if seen.blob is not None:
        return f"{size_text(len(seen.blob))}, SHA-256 {digest(seen.blob)[:12]}"
    lists = (
        f"{name}: {len(value):,}" for name, value in seen.facts.items() if isinstance(value, list | dict)
    )
    return ", ".join(lists) or str(seen.facts.get("kind", "answered"))


def _observations(trace: Trace) -> Iterator[tuple[str, str, Observation]]:
    for name, recording in (("initial", trace.recording.initial), ("final", trace.recording)):
        known = recording.state.observations if recording else {}
        for request in worth_listing(known):
            yield name, str(request), known[request]


def _exchanges(trace: Trace) -> Element | None:
    """Each request repeats the conversation so far, so a message is shown only the first time."""
    shown, items = set(), []
    for exchange in trace.run.exchanges:
        stored = [
            *exchange.get("messages", ()),
            exchange.get("reply"),
            {"role": "error", "text": exchange.get("error")},
        ]
        for message in (each for each in stored if isinstance(each, dict) and each.get("text")):
            if (key := (str(message.get("role")), str(message["text"]))) not in shown:
                shown.add(key)
                items.append(tag("li", tag("b", key[0]), tag("pre.seen", key[1])))
    title = f"{counted(len(trace.run.exchanges), 'exchange')} with a model"
    return folded(title, tag("ol.steps", *items)) if items else None


def _from_trace(trace: Trace, pictures: Pictures) -> Iterator[Element | None]:
    observed, figures = list(_observations(trace)), list[Element]()
    in_steps = {step.image for check in trace.run.result.checks for step in check.steps}
    blobs = {
        digest(seen.blob): f"{state}: {what.removeprefix('read ')}"
        for state, what, seen in observed
        if seen.blob
    }
    for name, caption in (
        blobs | {name: "shown to the model" for name in trace.archive.blobs if name not in blobs}
    ).items():
        if name not in in_steps and len(figures) < _SHOWN_PICTURES:
            figure = pictures.figure(trace.archive.blobs[name], caption)
            if figure is not None:
                figures.append(figure)
    if figures:
        yield tag("div.gallery", *figures)
    if trace.recording.answer is not None:
        yield tag("p.reason", tag("b", "Answer"), tag("span", str(trace.recording.answer)))
    rows = [(state, tag("code", what), _outcome(seen)) for state, what, seen in observed[:_LISTED_EVIDENCE]]
    more = (
        tag("p", f"and {len(observed) - len(rows):,} more in the trace")
        if len(observed) > len(rows)
        else None
    )
    yield folded(f"Evidence ({len(observed):,})", table(("State", "Request", "Outcome"), rows), more)
    yield folded(f"Rules: {trace.run.rules.file}", rule_code(trace.run.rules.text))
    yield _exchanges(trace)
    created = str(trace.archive.manifest.get("created", "")).replace("T", " ").replace("Z", " UTC")
    yield tag("p.origin", f"{trace.recording.state.target} · {created} · {trace.recording.name}")


def run_body(run: Run, pictures: Pictures) -> Element:
    result, cost = run.result, run.result.cost
    figures = {
        "Reward": reward_figure(result.reward),
        "Passed": f"{sum(each.status == 'pass' for each in result.checks)} of {len(result.checks)}",
        "Model calls": f"{cost.model_calls:,}",
        "Tokens": f"{cost.tokens:,}",
        "Round trips": f"{cost.round_trips:,}",
        "Seconds": f"{cost.seconds:.2f}",
    }
    blobs = run.trace.archive.blobs if run.trace else {}
    return tag(
        "section.run",
        tag("p.task", result.task) if result.task and result.task != run.name else None,
        tag("p.reason", tag("b", "Label"), tag("span", run.label.why))
        if run.label and run.label.why
        else None,
        tiles(figures) if result.checks else None,
        *(_condition(check, blobs, pictures) for check in result.checks),
        *(tag("p.reason", tag("b", "Note"), tag("span", note)) for note in result.notes),
        *(_from_trace(run.trace, pictures) if run.trace else [tag("p.origin", "Its trace is not at hand.")]),
    )
