"""Judging with the options of a pytest run and the project's settings."""

import re
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from ira_dsl.api.evaluation import evaluate
from ira_dsl.api.project import project_settings
from ira_dsl.api.recordings import capture
from ira_dsl.api.rule_files import overrides_for
from ira_dsl.api.rules import Rules, load, loads
from ira_dsl.api.targets import PathName, TargetLike, connect
from ira_dsl.engine.result import Result
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.pytest_plugin import OPTIONS
from ira_dsl.targets.base import Target
from ira_dsl.views.text import result_lines

_OPEN_TARGETS = pytest.StashKey[dict[str, Target]]()
_QUOTED_OR_OPTION = re.compile(r'"(?:[^"\\\n]|\\.)*+"|`[^`\n]*+`|(?<![\w-])--([a-z-]+)')


def in_pytest_terms(message: str) -> str:
    """Messages name the command's options, which are spelled otherwise here."""
    spellings = {name: f"--ira-{name}" for name in (*OPTIONS, "var")} | {"model": "IRA_MODEL"}
    return _QUOTED_OR_OPTION.sub(lambda each: spellings.get(each[1], each[0]), message)


class Judge:
    """The `ira` fixture. Rules are a `Rules`, their text, or a path from the test's folder."""

    def __init__(self, config: pytest.Config, folder: Path) -> None:
        self._config, self._folder = config, folder
        self._settings = project_settings(config.rootpath)
        given = config.getoption("ira_var")
        if any("=" not in each for each in given):
            raise UsageError("write --ira-var as NAME=VALUE")
        self._variables = dict(each.split("=", 1) for each in given)

    @property
    def target(self) -> Target:
        """That of `--ira-target`, or `local`. It stays connected for the whole run."""
        return self._connected(self._config.getoption("ira_target") or "local")

    def load(self, rules: Rules | PathName, **variables: object) -> Rules:
        if isinstance(rules, Rules):
            return rules
        options = self._chosen("strict", "libraries")
        if isinstance(rules, str) and not rules.endswith(".ira"):
            return loads(rules, variables=variables, **options)
        path = self._folder / rules
        return load(path, variables={**overrides_for(path, self._variables), **variables}, **options)

    def run(
        self,
        rules: Rules | PathName,
        target: TargetLike | None = None,
        before: TargetLike | None = None,
        **options: Any,
    ) -> Result:
        """Return the result, whether it passes or fails. `options` are those of `Rules.check`."""
        usual = self._chosen("reward", "unknown", "threshold", "unsaved", "wait")
        usual |= {"trace": not self._settings.get("no_trace"), "answer": self._config.getoption("ira_answer")}
        return self.load(rules).check(target or self.target, self._initial(before), **usual | options)

    def check(
        self,
        rules: Rules | PathName,
        target: TargetLike | None = None,
        before: TargetLike | None = None,
        **options: Any,
    ) -> Result:
        """Fail the test unless every condition passes. If none fails and one is unknown, raise `Unknown`."""
        __tracebackhide__ = True
        result = self.run(rules, target, before, **options)
        statuses = {each.status for each in result.checks}
        if statuses == {"pass"}:
            return result
        text = in_pytest_terms("\n".join([*result_lines(result, lambda text, **_: text), *result.notes]))
        raise AssertionError(text) if "fail" in statuses else Unknown(text)

    def capture(
        self,
        target: TargetLike | None = None,
        rules: Rules | PathName | None = None,
        *,
        keep: Sequence[str] = (),
    ) -> Target:
        """Record the state now, to pass as `before` once the test has acted."""
        return capture(target or self.target, self.load(rules) if rules else None, keep=keep)

    def value(
        self, expression: str, target: TargetLike | None = None, before: TargetLike | None = None
    ) -> Any:
        __tracebackhide__ = True
        try:
            return evaluate(expression, target or self.target, self._initial(before)).value
        except Unknown as unknown:
            raise Unknown(in_pytest_terms(str(unknown)), unknown.cause) from None

    def _chosen(self, *names: str) -> dict[str, Any]:
        return {name: self._settings[name] for name in names if name in self._settings}

    def _initial(self, given: TargetLike | None) -> TargetLike | None:
        address = self._config.getoption("ira_before")
        return given or (self._connected(address) if address else None)

    def _connected(self, address: str) -> Target:
        targets = self._config.stash.setdefault(_OPEN_TARGETS, {})
        if address not in targets:
            names = ("home", "identity", "known_hosts", "host_key")
            given = {name: value for name in names if (value := self._config.getoption(f"ira_{name}"))}
            # A test may have changed the working folder since the command was typed.
            with chdir(self._config.invocation_params.dir):
                targets[address] = connect(address, **self._chosen("home", "timeout") | given)
            self._config.add_cleanup(targets[address].close)
        return targets[address]
