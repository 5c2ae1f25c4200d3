"""How an inquiry ends. A verdict must cite what was really seen, and a rule on offer must agree with it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from ira_dsl.compiler.diagnostics import RuleFileError
from ira_dsl.compiler.terms import Term
from ira_dsl.engine.conditions import gather_everything, value_in
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.engine.result import CheckResult
from ira_dsl.model.agent.tools import Arguments
from ira_dsl.model.agent.workbench import Sight, Workbench
from ira_dsl.outcomes import Absent, Unknown


class Conclude(Arguments):
    """Give the verdict. For pass and fail, `step` is the number of the observation that shows it, and
    `quote` is copied from its text; a picture needs none. For cannot_tell, it is the step that was blocked,
    if any. `rule` is an expression that would decide the
    condition on any machine, if one can."""

    verdict: Literal["pass", "fail", "cannot_tell"]
    reason: str
    step: int = 0
    quote: str = ""
    rule: str = ""

    def unsupported(self, sights: Mapping[int, Sight]) -> str | None:
        """Return what is wrong with the citation."""
        if self.verdict == "cannot_tell":
            return None
        sight = sights.get(self.step)
        if sight is None or not sight.is_evidence:
            return f"step {self.step} is no observation of the machine; cite one, or say cannot_tell"
        quote = " ".join(self.quote.split())
        if sight.picture is None and not (quote and quote in " ".join(sight.text.split())):
            return f"the quote is not in the observation of step {self.step}; copy it exactly"
        return None

    def citation(self, sights: Mapping[int, Sight]) -> str:
        return f"step {self.step}: {'a picture' if sights[self.step].picture else self.quote}"

    def flaw_in_rule(self, condition: CheckResult, bench: Workbench) -> str | None:
        """Trying the rule also puts its evidence into the trace, where `promote` needs it."""
        try:
            term = compile_expression(self.rule, bench.program.module)
            if term.type.kind != "bool" or not term.reads:
                return "it is not a truth value that is read from the machine"
            initially = compile_expression(f"before((\n{self.rule}\n))", bench.program.module)
            gather_everything([term, initially], bench.inspection)
            if _holds(term, bench) != (self.verdict == "pass"):
                return "it disagrees with your verdict"
        except (RuleFileError, Unknown) as error:
            return str(error)
        with suppress(Unknown):
            if _holds(initially, bench) == (condition.kind == "check"):
                return f"it {'passes' if condition.kind == 'check' else 'fails'} on the initial state"
        return None


def _holds(term: Term, bench: Workbench) -> bool:
    try:
        return value_in(bench.inspection, term) is True
    except Absent:
        return False
