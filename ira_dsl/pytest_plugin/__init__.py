"""Rule files as pytest tests, and the `ira` fixture. Every pytest run loads this, so it imports no more."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ira_dsl.outcomes import Unknown

if TYPE_CHECKING:
    from ira_dsl.pytest_plugin.judge import Judge

OPTIONS = {
    "target": ("T", "Collect .ira files, and judge this target with them."),
    "before": ("T", "The initial state."),
    "answer": ("TEXT", "The judged agent's last message."),
    "home": ("PATH", "Where ~ is on the target."),
    "identity": ("FILE", "The private key for SSH."),
    "known-hosts": ("FILE", "Known SSH host keys."),
    "host-key": ("SHA256:...", "Accept only this SSH host key."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ira-dsl")
    for name, (metavar, help) in OPTIONS.items():
        group.addoption(f"--ira-{name}", metavar=metavar, help=help)
    group.addoption("--ira-var", action="append", default=[], metavar="NAME=VALUE", help="Override a let.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Rules that merely lie in a project are not its tests, until a target or the file itself is named."""
    if file_path.suffix != ".ira":
        return None
    if parent.config.getoption("ira_target") is None and not parent.session.isinitpath(file_path):
        return None
    from ira_dsl.pytest_plugin.collection import RuleFile

    return RuleFile.from_parent(parent, path=file_path)


@pytest.fixture
def ira(request: pytest.FixtureRequest) -> Judge:
    """Checks rules from a Python test: `ira.check("task.ira")`."""
    from ira_dsl.pytest_plugin.judge import Judge

    return Judge(request.config, request.path.parent)


# The newer `wrapper` would break every run on an old pluggy.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    """Unknown from the fixture is an error. Not even `xfail` may turn it into a result."""
    report = (yield).get_result()
    if (
        call.excinfo
        and isinstance(call.excinfo.value, Unknown)
        and "ira" in getattr(item, "fixturenames", ())
    ):
        report.outcome = "failed"
        vars(report).pop("wasxfail", None)
        vars(report)["ira_unknown"] = True


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, str] | None:
    return ("error", "E", "ERROR") if getattr(report, "ira_unknown", False) else None
