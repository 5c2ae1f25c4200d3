"""One verdict, from compiled rules to the result."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ira_dsl.compiler.program import Program
from ira_dsl.engine.conditions import settle_compiled
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.result import CheckResult, Cost, Result
from ira_dsl.engine.score import Scoring


@dataclass
class Ledger:
    """Every exchange with a model that went into one verdict, and what it cost."""

    model_calls: int = 0
    tokens: int = 0
    cached_tokens: int = 0
    exchanges: list[dict[str, Any]] = field(default_factory=list)
    attachments: dict[str, bytes] = field(default_factory=dict)
    """Pictures by SHA-256, which is how exchanges and steps refer to them."""

    started: float = field(default_factory=time.perf_counter)


class Verifier(Protocol):
    """Settles the conditions that have no compiled rule. It never raises for an outage."""

    def __call__(
        self, program: Program, conditions: Sequence[CheckResult], inspection: Inspection, /
    ) -> list[CheckResult]: ...


def reach_verdict(
    program: Program,
    inspection: Inspection,
    scoring: Scoring,
    verifier: Verifier | None,
    ledger: Ledger,
) -> Result:
    results = settle_compiled(program, inspection)
    left = [at for at, result in enumerate(results) if result.route == "none"]
    if left and verifier:
        for at, result in zip(left, verifier(program, [results[at] for at in left], inspection), strict=True):
            results[at] = result
    seconds = round(time.perf_counter() - ledger.started, 4)
    cost = Cost(ledger.model_calls, ledger.tokens, ledger.cached_tokens, inspection.round_trips, seconds)
    failed_on = {line for result in results if result.status == "fail" for line in result.evidence}
    notes = inspection.notes_on_homes(failed_on) if failed_on else []
    return Result(*scoring.score(results), results, cost, program.task, notes=notes)
