"""Listing and pruning the default traces and the cached proposals."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from ira_dsl.api.rules import load
from ira_dsl.engine.housekeeping import PROPOSALS, TRACES, Bounds, Stored
from ira_dsl.engine.trace import read_trace
from ira_dsl.limits import MB
from ira_dsl.outcomes import UsageError

StoreName = Literal["traces", "cache"]

STORES = {"traces": TRACES, "cache": PROPOSALS}


def summaries(store: StoreName, files: list[Stored]) -> Iterator[str]:
    """Say in a line what each file is about."""
    for each in files:
        summary = "unreadable"
        with suppress(UsageError):
            if store == "cache":
                summary = load(each.path).task or ""
            else:
                run = read_trace(each.path).run
                summary = f"{run.result.verdict}: {run.result.task or run.rules.file}"
        yield summary


def prune(store: StoreName, *, days: float | None = None, megabytes: float | None = None) -> list[Stored]:
    """Remove what is older than `days` or does not fit in `megabytes`. The usual bounds hold as well."""
    usual = STORES[store].bounds
    size = usual.size if megabytes is None else min(usual.size, megabytes * MB)
    return STORES[store].prune(
        Bounds(size, usual.files, usual.days if days is None else min(usual.days, days))
    )
