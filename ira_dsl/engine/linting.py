"""All that can be said against a rule file: by the compiler, by lint and by trying it."""

from collections.abc import Sequence

from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.compiler.lint import static_findings
from ira_dsl.compiler.program import Program
from ira_dsl.engine.trial import needing_initial_state, trial_findings
from ira_dsl.targets.base import Target


def findings(
    program: Program,
    before: Target | None,
    right: Sequence[Target] = (),
    wrong: Sequence[Target] = (),
    *,
    never_before: bool = False,
) -> list[Diagnostic]:
    mistakes = (
        [] if program.fatal else [*static_findings(program), *trial_findings(program, before, right, wrong)]
    )
    mistakes += needing_initial_state(program) if never_before else ()
    found = [*program.diagnostics, *(Diagnostic.of(mistake, program.source) for mistake in mistakes)]
    return sorted(
        dict.fromkeys(found), key=lambda each: (each.file != program.source.name, each.line, each.column)
    )
