"""Compiled rules, and judging a target with them."""

import os
import time
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal

from ira_dsl.api.outputs import spare_inputs
from ira_dsl.api.targets import PathName, TargetLike, given_or_recorded, opened, opened_if_given
from ira_dsl.checkers.display import literal
from ira_dsl.compiler.diagnostics import Diagnostic, RuleFileError
from ira_dsl.compiler.modules import Libraries, make_source, read_source
from ira_dsl.compiler.program import Program
from ira_dsl.engine.conditions import compiled_conditions_pass
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.judging import Ledger, Verifier, reach_verdict
from ira_dsl.engine.result import Result
from ira_dsl.engine.score import RewardKind, Scoring, UnknownPolicy
from ira_dsl.engine.trace import keep_trace, trace_archive
from ira_dsl.grammar.syntax import Source
from ira_dsl.outcomes import UsageError, require_choice

Unsaved = Literal["disk", "memory"]

_PAUSE_BEFORE_RETRY = 0.25


def named_model(model: str | None) -> str | None:
    """A model is used only when one is named. A key in the environment is not consent."""
    return model or os.environ.get("IRA_MODEL") or None


class Rules:
    """A rule file, compiled once. It may be checked many times, from many threads."""

    def __init__(self, program: Program, *, strict: bool = False) -> None:
        self.program = program
        if program.fatal or (strict and program.diagnostics):
            raise RuleFileError(program.diagnostics)

    @property
    def task(self) -> str | None:
        return self.program.task

    @property
    def text(self) -> str:
        return self.program.source.text

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Why conditions did not compile, and so go to the agent."""
        return self.program.diagnostics

    def check(
        self,
        target: TargetLike = "local",
        before: TargetLike | None = None,
        *,
        answer: str | None = None,
        unsaved: Unsaved = "disk",
        reward: RewardKind = "weighted",
        unknown: UnknownPolicy = "null",
        threshold: float | None = None,
        wait: float = 0,
        trace: PathName | bool = True,
        model: str | None = None,
        allow_gui: bool = False,
        verifier: Verifier | None = None,
        ledger: Ledger | None = None,
    ) -> Result:
        """Judge `target`, reading it afresh. Only wrong usage raises; what cannot be seen is unknown.

        `wait` retries for that many seconds, until the compiled conditions pass. `trace` is a file, True
        for the default place, or False for none. `verifier` stands in for the agent, and `ledger` holds
        what was already spent on this verdict.
        """
        started, ledger = time.perf_counter(), ledger or Ledger()
        scoring = Scoring(reward, unknown, threshold)
        require_choice("unsaved", unsaved, Unsaved)
        if not 0 <= wait < float("inf"):
            raise UsageError(f"wait must be a number of seconds from 0, not {wait}")
        if not isinstance(trace, bool):
            spare_inputs(trace, [self.program.source.name, target, before])
        verifier = verifier or self._agent(named_model(model), allow_gui, ledger)
        with opened(target) as final, opened_if_given(before) as initial:
            initial, answer = given_or_recorded(final, initial, answer)
            while True:
                inspection = Inspection(final, initial, answer=answer, from_memory=unsaved == "memory")
                is_last_try = time.perf_counter() - started >= wait
                if is_last_try or compiled_conditions_pass(self.program, inspection):
                    break
                time.sleep(_PAUSE_BEFORE_RETRY)
            result = reach_verdict(self.program, inspection, scoring, verifier, ledger)
        if trace is not False:
            archive = trace_archive(self.program, inspection, scoring, ledger, result)
            keep_trace(archive, result, None if trace is True else Path(trace))
        return result

    def _agent(self, model: str | None, allow_gui: bool, ledger: Ledger) -> Verifier | None:
        if model is None or all(condition.term for condition in self.program.conditions):
            return None
        from ira_dsl.model.agent import Agent
        from ira_dsl.model.client import Client

        return Agent(Client(model, ledger), allow_gui=allow_gui)


RulesLike = Rules | PathName


def _spelled(name: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, date) and not isinstance(value, datetime):
        value = datetime(value.year, value.month, value.day)
    if not isinstance(value, int | float | datetime | timedelta | list | tuple | dict):
        raise UsageError(
            f"the variable `{name}` must be text, a number, a date, a list or a map, not {value!r:.60}"
        )
    return literal(value)


def spelled_variables(variables: Mapping[str, object]) -> dict[str, str]:
    """Write each value as `--var` would take it."""
    return {name: _spelled(name, value) for name, value in variables.items()}


def _compile(
    source: Source, folders: Sequence[PathName], variables: Mapping[str, object] | None, strict: bool
) -> Rules:
    libraries = Libraries([Path(folder) for folder in folders])
    return Rules(Program(source, libraries, spelled_variables(variables or {})), strict=strict)


def load(
    path: PathName,
    *,
    strict: bool = False,
    variables: Mapping[str, object] | None = None,
    libraries: Sequence[PathName] = (),
) -> Rules:
    """Compile a rule file. Raises `UsageError` if it is unusable or, with `strict`, has any error.

    `variables` override its lets. Libraries are looked for beside the file, and then in `libraries`.
    """
    return _compile(read_source(Path(path)), [Path(path).parent, *libraries], variables, strict)


def loads(
    text: str,
    *,
    name: str = "<rules>",
    strict: bool = False,
    variables: Mapping[str, object] | None = None,
    libraries: Sequence[PathName] = (),
) -> Rules:
    """Like `load`, from text."""
    return _compile(make_source(name, text), libraries, variables, strict)


def loaded(rules: RulesLike) -> Rules:
    return rules if isinstance(rules, Rules) else load(rules)
