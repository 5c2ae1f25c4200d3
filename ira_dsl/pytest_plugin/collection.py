"""A rule file as tests: one for each check and guard, all from one look at the target."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import pytest

from ira_dsl.api.rule_files import has_conditions
from ira_dsl.checkers.display import printable
from ira_dsl.engine.result import CheckResult, Result
from ira_dsl.outcomes import UsageError
from ira_dsl.pytest_plugin.judge import Judge, in_pytest_terms


class RuleFile(pytest.File):
    def collect(self) -> Iterator["Condition"]:
        try:
            if not has_conditions(self.path):
                return
            self.judge = Judge(self.config, self.path.parent)
            self.rules = self.judge.load(self.path)
        except UsageError as error:
            raise self.CollectError(in_pytest_terms(str(error))) from None
        program, seen = self.rules.program, Counter[str]()
        for index, condition in enumerate(program.conditions):
            seen[name := printable(condition.name)] += 1
            yield Condition.from_parent(
                self,
                name=name if seen[name] == 1 else f"{name} [{seen[name]}]",
                index=index,
                line=program.source.position(condition.statement.span.start)[0],
            )

    @cached_property
    def result(self) -> Result:
        return self.judge.run(self.rules)


class Condition(pytest.Item):
    parent: RuleFile

    def __init__(self, *, index: int, line: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._index, self._line = index, line

    def setup(self) -> None:
        """What goes wrong here is an error to pytest, and not a failure."""
        try:
            check = self.parent.result.checks[self._index]
        except UsageError as error:
            raise pytest.fail.Exception(in_pytest_terms(str(error)), pytrace=False) from None
        if check.status == "unknown":
            self._stop(check)

    def runtest(self) -> None:
        check = self.parent.result.checks[self._index]
        if check.status != "pass":
            self._stop(check)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"{self.path.name}: {self.name}"

    def _stop(self, check: CheckResult) -> NoReturn:
        source = check.diagnostic or f"{self.path.name}:{self._line}: {check.rule or 'no rule'}"
        trace = self.parent.result.trace
        heading = check.reason if check.status == "fail" else f"unknown: {check.reason}"
        lines = [
            *map(in_pytest_terms, [heading, *self.parent.result.notes]),
            "",
            *source.split("\n"),
            *([f"trace: {trace}"] if trace else []),
        ]
        pytest.fail("\n".join(map(printable, lines)), pytrace=False)
