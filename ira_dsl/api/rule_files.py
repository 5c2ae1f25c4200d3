"""Finding the rule files in folders, and loading many at once."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ira_dsl.api.rules import Rules, load
from ira_dsl.compiler.modules import Libraries, Module, read_source
from ira_dsl.grammar.statements import split_statements
from ira_dsl.outcomes import UsageError


def has_conditions(path: Path) -> bool:
    """A file with none is a library."""
    statements, mistakes = split_statements(read_source(path))
    return bool(mistakes) or any(each.header.kind in ("check", "guard") for each in statements)


def rule_files(paths: Sequence[Path], *, with_libraries: bool = False) -> list[Path]:
    """Return the files, with each folder replaced by the rule files below it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        below = [each for each in sorted(path.rglob("*.ira")) if each.is_file()]
        visible = [each for each in below if not any(part[0] == "." for part in each.relative_to(path).parts)]
        if not (found := [each for each in visible if with_libraries or has_conditions(each)]):
            raise UsageError(f"there is no rule file in {path}")
        files += found
    return list(dict.fromkeys(files))


def overrides_for(path: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """Return those of `variables` for which the file has a let."""
    lets = Module(read_source(path), Libraries()).names("let") if variables else []
    return {name: value for name, value in variables.items() if name in lets}


def load_all(paths: Sequence[Path], *, variables: Mapping[str, str], **options: Any) -> dict[str, Rules]:
    """Load files and folders. A variable overrides the let in each file that has it, and must be in one."""
    own = {path: overrides_for(path, variables) for path in rule_files(paths)}
    unmatched = {name: variables[name] for name in variables.keys() - set().union(*own.values())}
    return {str(path): load(path, variables=own[path] | unmatched, **options) for path in own}
