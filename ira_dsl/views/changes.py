"""A comparison of two states, for the terminal."""

from collections.abc import Iterator

from ira_dsl.api.changes import Comparison
from ira_dsl.checkers.display import printable
from ira_dsl.views.text import Style, counted

_SHOWN_DIFFERENCES = 10
_COLORS = {"added": "green", "copied": "green", "removed": "red", "changed": "yellow", "moved": "cyan"}


def change_lines(comparison: Comparison, style: Style, *, everything: bool = False) -> Iterator[str]:
    for change in comparison.changes:
        path = f"{change.origin} -> {change.path}" if change.origin else change.path
        yield f"{style(f'{change.kind:7}', fg=_COLORS[change.kind], bold=True)} {printable(path)}"
        details = [each.message for each in change.differences]
        if not details and change.summary:
            details = [change.summary]
        shown = details if everything else details[:_SHOWN_DIFFERENCES]
        yield from (f"        {printable(line)}" for line in shown)
        if len(shown) < len(details):
            yield style(f"        and {len(details) - len(shown):,} more; see --all", dim=True)
    if everything:
        yield from (style(f"ignored {printable(path)}", dim=True) for path in comparison.noise)
    left_out = {"only re-saved or bookkeeping": comparison.noise, "not compared": comparison.unread}
    extras = [f"{len(paths):,} {why}" for why, paths in left_out.items() if paths]
    yield f"{counted(len(comparison.changes), 'file')} changed" + (
        f" ({', '.join(extras)})" if extras else ""
    )
