"""Refusing an output that would destroy an input."""

import os
from collections.abc import Iterable

from ira_dsl.api.targets import PathName, TargetLike
from ira_dsl.outcomes import UsageError
from ira_dsl.targets.base import Target


def spare_inputs(output: PathName, inputs: Iterable[TargetLike | None], *, is_rules: bool = False) -> None:
    """Raise `UsageError` if `output` is an input under any name or, unless it `is_rules`, a rule file."""
    if not os.path.isfile(output):
        return
    for each in filter(None, inputs):
        name = each.name if isinstance(each, Target) else each
        if (
            name != "local"
            and os.path.isfile(name := os.path.expanduser(name))
            and os.path.samefile(name, output)
        ):
            raise UsageError(f"writing {output} would overwrite the input {name}; write to another file")
    if not is_rules and any(
        name.lower().endswith(".ira") for name in (str(output), os.path.realpath(output))
    ):
        raise UsageError(f"writing {output} would overwrite a rule file; write to another file")
