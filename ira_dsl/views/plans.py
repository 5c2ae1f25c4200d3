"""A rule file's plans, for the terminal."""

from collections.abc import Iterator, Sequence

from ira_dsl.api.explaining import Plan
from ira_dsl.checkers.display import printable
from ira_dsl.views.text import Style, counted

_ROUTES = {
    "compiled": ("compiled: no model", "green"),
    "agent": ("agent: a model verifies it, anew for each verdict", "yellow"),
    "none": ("none: unknown, unless --model names a model to verify it", "red"),
}


def _rows(plan: Plan) -> Iterator[tuple[str, list[str]]]:
    if plan.route != "compiled":
        yield "why", (plan.diagnostic or "it has no rule").split("\n")
    else:
        yield "rule", [line.removeprefix("    ") for line in (plan.rule or "").split("\n")]
        more = ["and what these lead to; --target shows it"] if plan.reads_more else []
        yield "reads", plan.reads + more


def plan_lines(plans: Sequence[Plan], style: Style) -> Iterator[str]:
    for plan in plans:
        worth = f"{plan.share:.0%} of the reward" if plan.kind == "check" else "the reward is 0 if it fails"
        yield style(f"{plan.kind} {printable(plan.name)}", bold=True) + style(
            f" (line {plan.line}, {worth})", dim=True
        )
        route, color = _ROUTES[plan.route]
        yield f"  {style('route', dim=True)}  {style(route, fg=color)}"
        for label, lines in _rows(plan):
            for at, line in enumerate(lines):
                yield f"  {style((label if at == 0 else '').ljust(5), dim=True)}  {printable(line)}"
        yield ""
    yield f"{sum(plan.route == 'compiled' for plan in plans)} of {counted(len(plans), 'condition')} compiled"
