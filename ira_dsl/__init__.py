"""Judge whether a GUI agent really finished a desktop task.

Names are imported on first use, so that a command or a test run pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ira_dsl.version import __version__ as __version__

if TYPE_CHECKING:
    from ira_dsl.api.changes import diff as diff
    from ira_dsl.api.diagnosis import doctor as doctor
    from ira_dsl.api.evaluation import evaluate as evaluate
    from ira_dsl.api.explaining import explain as explain
    from ira_dsl.api.linting import lint as lint
    from ira_dsl.api.promotion import promote as promote
    from ira_dsl.api.proposals import Proposal as Proposal
    from ira_dsl.api.proposals import judge as judge
    from ira_dsl.api.proposals import propose as propose
    from ira_dsl.api.recordings import capture as capture
    from ira_dsl.api.recordings import replay as replay
    from ira_dsl.api.recordings import snapshot as snapshot
    from ira_dsl.api.rules import Rules as Rules
    from ira_dsl.api.rules import load as load
    from ira_dsl.api.rules import loads as loads
    from ira_dsl.api.targets import connect as connect
    from ira_dsl.compiler.diagnostics import Diagnostic as Diagnostic
    from ira_dsl.compiler.diagnostics import RuleFileError as RuleFileError
    from ira_dsl.engine.inspection import Baseline as Baseline
    from ira_dsl.engine.result import CheckResult as CheckResult
    from ira_dsl.engine.result import Result as Result
    from ira_dsl.outcomes import Absent as Absent
    from ira_dsl.outcomes import Unknown as Unknown
    from ira_dsl.outcomes import UsageError as UsageError
    from ira_dsl.targets.base import Target as Target
    from ira_dsl.views.report import report as report

_EXPORTS = {
    "api.changes": ("diff",),
    "api.diagnosis": ("doctor",),
    "api.evaluation": ("evaluate",),
    "api.explaining": ("explain",),
    "api.linting": ("lint",),
    "api.promotion": ("promote",),
    "api.proposals": ("Proposal", "judge", "propose"),
    "api.recordings": ("capture", "replay", "snapshot"),
    "api.rules": ("Rules", "load", "loads"),
    "api.targets": ("connect",),
    "compiler.diagnostics": ("Diagnostic", "RuleFileError"),
    "engine.inspection": ("Baseline",),
    "engine.result": ("CheckResult", "Result"),
    "outcomes": ("Absent", "Unknown", "UsageError"),
    "targets.base": ("Target",),
    "views.report": ("report",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'ira_dsl' has no attribute {name!r}")
    return getattr(import_module(f"ira_dsl.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
