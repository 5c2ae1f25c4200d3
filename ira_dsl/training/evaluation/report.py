"""The report on a judge: agreement with the labels, what it cost, and where the two disagree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from ira_dsl.checkers.display import printable
from ira_dsl.training.evaluation.metrics import Confusion

Json = dict[str, Any]


class Labelled(NamedTuple):
    """What is known of a state, and is kept from its judge."""

    id: str
    label: bool
    app: str
    kind: str
    why: str | None = None


class Report:
    def __init__(self) -> None:
        self.overall = Confusion()
        self._by_app: dict[str, Confusion] = defaultdict(Confusion)
        self._by_kind: dict[str, Confusion] = defaultdict(Confusion)
        self._spent: dict[str, list[float]] = {"tokens": [], "model_calls": [], "steps": [], "seconds": []}
        self._tools, self._routes = Counter[str](), Counter[str]()
        self._disagreements: list[Json] = []

    def add(self, state: Labelled, result: Mapping[str, Any]) -> None:
        """`result` is in its JSON form."""
        verdict, checks = result["verdict"], result["checks"]
        for confusion in (self.overall, self._by_app[state.app], self._by_kind[state.kind]):
            confusion.add(state.label, verdict)
        tools = [step["tool"] for check in checks for step in check["steps"]]
        self._tools.update(tools)
        self._routes.update(check["route"] for check in checks)
        for name, amounts in self._spent.items():
            amounts.append(len(tools) if name == "steps" else result["cost"][name])
        if verdict == "undecided" or (verdict == "success") != state.label:
            reasons = [f"{each['name']}: {each['reason']}" for each in checks if each["status"] != "pass"]
            found = {name: result[name] for name in ("verdict", "reward", "trace")}
            self._disagreements.append(
                state._asdict() | found | {"reasons": reasons if checks else [result["error"]]}
            )

    def to_json(self) -> Json:
        return self.overall.to_json() | {
            "by_app": {name: each.to_json() for name, each in sorted(self._by_app.items())},
            "by_kind": {name: each.to_json() for name, each in sorted(self._by_kind.items())},
            **{name: _summary(amounts) for name, amounts in self._spent.items()},
            "tools": dict(sorted(self._tools.items())),
            "routes": dict(sorted(self._routes.items())),
            "disagreements": sorted(self._disagreements, key=lambda each: each["id"]),
        }


def _summary(amounts: Sequence[float]) -> Json:
    return {"median": median(amounts or [0]), "mean": fmean(amounts or [0]), "total": sum(amounts)}


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _row(name: str, figures: Json) -> list[str]:
    counts = [str(figures[each]) for each in ("total", "tp", "fp", "tn", "fn", "undecided")]
    interval = "-".join(f"{100 * end:.1f}" for end in figures["interval"] or ()) or "-"
    shares = [_percent(figures[each]) for each in ("precision", "recall", "f1")]
    kappa = "-" if figures["kappa"] is None else f"{figures['kappa']:.2f}"
    return [printable(name), *counts, _percent(figures["accuracy"]), interval, *shares, kappa]


def _table(report: Json) -> Iterator[str]:
    counts = ["", "states", "tp", "fp", "tn", "fn", "undecided"]
    heading = [*counts, "accuracy", "95% CI", "precision", "recall", "F1", "kappa"]
    groups = [[_row(*each) for each in report[by].items()] for by in ("by_app", "by_kind")]
    groups.append([_row("all", report)])
    groups[0].insert(0, heading)
    widths = [max(len(row[at]) for rows in groups for row in rows) for at in range(len(heading))]
    for rows in groups:
        for name, *cells in rows:
            yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        yield ""


def report_lines(report: Json) -> Iterator[str]:
    for each in report["disagreements"]:
        label = "labelled right" if each["label"] else "labelled wrong"
        why = f" ({each['why']})" if each["why"] else ""
        yield printable(f"{each['id']}: {each['verdict']}, {label}{why}")
        yield from (f"    {printable(line)}" for reason in each["reasons"] for line in reason.splitlines())
        yield f"    trace: {printable(each['trace'])}\n" if each["trace"] else ""
    for each in report.get("dropped", ()):
        yield printable(f"{each['id']}: dropped, as {each['why']}") + "\n"
    yield from _table(report)
    for name in ("tokens", "steps", "seconds"):
        median, mean = (round(report[name][each], 3) for each in ("median", "mean"))
        yield f"{name} for each state: median {median:,g}, mean {mean:,g}"
    for name, title in (("routes", "conditions by route"), ("tools", "tool calls")):
        counts = ", ".join(f"{printable(each)} {count:,}" for each, count in report[name].items())
        yield f"{title}: {counts or 'none'}"
