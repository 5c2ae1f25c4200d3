"""The one record of a verdict. Text, JSON, JUnit, HTML and traces are all views of it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ira_dsl.outcomes import Cause

Status = Literal["pass", "fail", "unknown"]
Route = Literal["compiled", "agent", "none"]
Verdict = Literal["success", "partial", "failure", "undecided"]

EXIT_CODES: dict[Verdict, int] = {"success": 0, "partial": 1, "failure": 1, "undecided": 3}


@dataclass
class Step:
    """One turn of the agent."""

    thought: str
    tool: str
    arguments: dict[str, Any]
    observation: str
    image: str | None = None
    """The SHA-256 of a picture that the tool showed. The trace holds it."""


@dataclass
class CheckResult:
    name: str
    kind: Literal["check", "guard"]
    status: Status
    route: Route
    reason: str = ""
    cause: Cause | None = None
    weight: float = 1
    line: int = 0
    rule: str | None = None
    diagnostic: str | None = None
    """Why the rule did not compile."""

    evidence: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    offered_rule: str | None = None
    """A rule with which, the agent says, this condition would need no model."""


@dataclass
class Cost:
    model_calls: int = 0
    tokens: int = 0
    cached_tokens: int = 0
    """Those of `tokens` that the provider read from its prompt cache."""

    round_trips: int = 0
    seconds: float = 0


@dataclass
class Result:
    verdict: Verdict
    reward: float | None
    checks: list[CheckResult]
    cost: Cost
    task: str | None = None
    trace: str | None = None
    notes: list[str] = field(default_factory=list)
    """What the user should know, though it changes no verdict."""

    def __bool__(self) -> bool:
        """True for a success alone, so that `assert rules.check(...)` tests something."""
        return self.verdict == "success"

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
