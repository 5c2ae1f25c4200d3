"""From the conditions' statuses to a reward and a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ira_dsl.checkers.values import NUMBER_TOLERANCE
from ira_dsl.engine.result import CheckResult, Verdict
from ira_dsl.outcomes import UsageError, require_choice

RewardKind = Literal["weighted", "binary"]
UnknownPolicy = Literal["null", "zero", "skip"]


@dataclass(frozen=True)
class Scoring:
    reward: RewardKind = "weighted"
    unknown: UnknownPolicy = "null"
    threshold: float | None = None

    def __post_init__(self) -> None:
        require_choice("reward", self.reward, RewardKind)
        require_choice("unknown", self.unknown, UnknownPolicy)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"the threshold must be from 0 to 1, not {self.threshold}")

    def score(self, results: Sequence[CheckResult]) -> tuple[Verdict, float | None]:
        share = self._share(results)
        reward = share if share is None or self.reward == "weighted" else float(self._suffices(share))
        statuses = {result.status for result in results}
        if statuses == {"pass"} or (
            self.threshold is not None and share is not None and self._suffices(share)
        ):
            return "success", reward
        if "fail" not in statuses:
            return "undecided", reward
        some_passed = any(result.kind == "check" and result.status == "pass" for result in results)
        return ("partial" if (some_passed if reward is None else reward > 0) else "failure"), reward

    def _suffices(self, share: float) -> bool:
        return share == 1 or (self.threshold is not None and share > self.threshold + NUMBER_TOLERANCE)

    def _is_outage(self, result: CheckResult) -> bool:
        return result.status == "unknown" and result.cause != "target" and self.unknown != "zero"

    def _share(self, results: Sequence[CheckResult]) -> float | None:
        outages = [each for each in results if self._is_outage(each)]
        decided = [each for each in results if not self._is_outage(each)]
        if any(each.kind == "guard" and each.status != "pass" for each in decided):
            return 0.0
        checks = [each for each in decided if each.kind == "check"]
        if not checks or any(self.unknown == "null" or each.kind == "guard" for each in outages):
            return None
        return sum(each.weight for each in checks if each.status == "pass") / sum(
            each.weight for each in checks
        )
