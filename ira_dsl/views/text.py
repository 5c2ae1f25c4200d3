"""A result for the terminal."""

from collections.abc import Callable, Iterator

from ira_dsl.checkers.display import printable
from ira_dsl.engine.result import Cost, Result

Style = Callable[..., str]

_COLORS = {
    **dict.fromkeys(("pass", "success"), "green"),
    **dict.fromkeys(("fail", "failure", "partial"), "red"),
    **dict.fromkeys(("unknown", "undecided"), "yellow"),
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def size_text(size: int) -> str:
    for unit, scale in (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return counted(size, "byte")


def reward_text(reward: float | None) -> str:
    return "no reward" if reward is None else f"reward {round(reward, 4):g}"


def spending_text(model_calls: int, tokens: int) -> str:
    return f"{counted(model_calls, 'model call')}, {counted(tokens, 'token')}"


def cost_text(cost: Cost) -> str:
    model = spending_text(cost.model_calls, cost.tokens) if cost.model_calls else "no model"
    trips = counted(cost.round_trips, "round trip")
    return f"{model}, {trips}, {cost.seconds:.2f} s"


def result_lines(result: Result, style: Style) -> Iterator[str]:
    """`style` takes text and `click.style`'s keywords. Nothing from the target can act on the terminal."""
    said = ""
    for check in result.checks:
        marks = [mark for mark in (check.kind, check.route) if mark in ("guard", "agent")]
        status = style(f"{check.status.upper():7}", fg=_COLORS[check.status], bold=True)
        yield f"{status} {printable(check.name)}" + (
            style(f" ({', '.join(marks)})", dim=True) if marks else ""
        )
        if check.reason:
            yield f"        {'as above' if check.reason == said else printable(check.reason)}"
        said = check.reason
    verdict = style(result.verdict, fg=_COLORS[result.verdict], bold=True)
    yield f"\n{verdict}, {reward_text(result.reward)} " + style(f"({cost_text(result.cost)})", dim=True)
    if result.trace:
        yield style(f"trace: {printable(result.trace)}", dim=True)
