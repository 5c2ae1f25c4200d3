"""Finding what is wrong with rules before they score anything."""

from collections.abc import Sequence
from pathlib import Path

from ira_dsl.api.rule_files import has_conditions
from ira_dsl.api.rules import RulesLike, loaded
from ira_dsl.api.targets import PathName, TargetLike, all_opened, opened_if_given
from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.compiler.modules import Libraries, Module, read_source
from ira_dsl.compiler.program import Program
from ira_dsl.engine.linting import findings


def lint(
    rules: RulesLike,
    before: TargetLike | None = None,
    *,
    right: Sequence[TargetLike] = (),
    wrong: Sequence[TargetLike] = (),
    never_before: bool = False,
) -> list[Diagnostic]:
    """Try the rules on the initial state, and on final states that are known to be right or wrong.

    `never_before` says that they will be checked with no initial state.
    """
    with opened_if_given(before) as initial, all_opened(right) as good, all_opened(wrong) as bad:
        return findings(loaded(rules).program, initial, good, bad, never_before=never_before)


def is_library(path: Path, *, was_named: bool) -> bool:
    """A file that was named, and has only lets, is more likely a task that lost its checks."""
    if has_conditions(path):
        return False
    return not was_named or bool(Module(read_source(path), Libraries()).names("rule"))


def library_findings(path: Path, folders: Sequence[PathName] = ()) -> list[Diagnostic]:
    program = Program(read_source(path), Libraries([path.parent, *map(Path, folders)]))
    return [each for each in program.diagnostics if each not in program.fatal]
