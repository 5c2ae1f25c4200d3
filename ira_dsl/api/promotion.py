"""Turning what the agent found into rules, so that the next run needs no model."""

import difflib
import textwrap
from pathlib import Path
from typing import NamedTuple

from ira_dsl.api.rules import RulesLike, loaded
from ira_dsl.api.targets import PathName
from ira_dsl.checkers.display import literal
from ira_dsl.compiler.modules import Libraries, make_source
from ira_dsl.compiler.program import Condition, Program
from ira_dsl.engine.conditions import settle_compiled
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.result import CheckResult
from ira_dsl.engine.trace import Trace, read_trace
from ira_dsl.grammar.formatter import format_source
from ira_dsl.outcomes import UsageError


class Promotion(NamedTuple):
    file: Path
    old: str
    new: str
    promoted: list[str]
    """The names of the conditions that have a rule in `new`."""

    refusals: list[str]

    @property
    def diff(self) -> str:
        old, new = (text.splitlines() for text in (self.old, self.new))
        return "\n".join(difflib.unified_diff(old, new, str(self.file), str(self.file), lineterm=""))


def promote(trace: PathName, rules: RulesLike | None = None) -> Promotion:
    """Test the rules that the agent offered on the trace's evidence. No file is changed.

    `rules` is the rule file as it is now; by default it is read from where the trace says it was.
    """
    recorded = read_trace(Path(trace))
    stored = recorded.run.rules
    if rules is None and not Path(stored.file).is_file():
        raise UsageError(f"the trace's rule file {stored.file} is not here; name it with --rules")
    original = loaded(rules or stored.file).program.source
    program = Program(original, Libraries(recorded=stored.libraries), stored.variables)
    promoted, refusals = [], []
    for settled in (each for each in recorded.run.result.checks if each.route == "agent"):
        try:
            program = _with_offered_rule(program, settled, recorded)
            promoted.append(settled.name)
        except UsageError as refusal:
            refusals.append(f"{literal(settled.name)}: {refusal}")
    return Promotion(Path(original.name), original.text, program.source.text, promoted, refusals)


def _with_offered_rule(program: Program, settled: CheckResult, trace: Trace) -> Program:
    if not settled.offered_rule:
        raise UsageError("the agent offered no rule")
    waiting = [(each.kind, each.name, each.term) for each in program.conditions]
    if (settled.kind, settled.name, None) not in waiting:
        raise UsageError("the file has no such condition that lacks a working rule")
    at = waiting.index((settled.kind, settled.name, None))
    text = _rewritten(program, program.conditions[at], settled.offered_rule)
    changed = Program(make_source(program.source.name, text), program.module.libraries, program.variables)
    if changed.fatal or not changed.conditions[at].term:
        raise UsageError("the rule does not compile in this file")
    recording, initial = trace.recording, trace.recording.initial
    inspection = Inspection(
        recording, initial, answer=recording.answer, from_memory=trace.run.unsaved_from_memory
    )
    result = settle_compiled(changed, inspection)[at]
    if result.status != settled.status:
        raise UsageError(
            f"the agent said {settled.status}, but the rule gives {result.status}. {result.reason}"
        )
    untouched = settle_compiled(changed, Inspection(initial, initial))[at].status if initial else "unknown"
    if untouched == ("pass" if settled.kind == "check" else "fail"):
        raise UsageError(f"the rule gives {untouched} on the initial state")
    return changed


def _rewritten(program: Program, condition: Condition, rule: str) -> str:
    """The rest of the file stays as it is. Indented, the rule cannot start a statement of its own."""
    header = f"{condition.kind} {literal(condition.name)}"
    if condition.kind == "check":
        header += f" weight {condition.weight}"  # The formatter drops a weight of 1.
    body = textwrap.indent(make_source("", rule).text, "    ", lambda _: True)
    statement = format_source(make_source("", f"{header}:\n{body}"))
    start, end = condition.statement.span
    return program.source.text[:start] + statement.rstrip() + program.source.text[end:]
