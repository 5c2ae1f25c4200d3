"""Finding what is wrong with rules before they score anything."""

from collections.abc import Sequence

from ira_dsl.api.rules import Rules
from ira_dsl.api.targets import TargetLike, all_opened, opened_if_given
from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.engine.linting import findings


def lint(
    rules: Rules,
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
        return findings(rules.program, initial, good, bad, never_before=never_before)
