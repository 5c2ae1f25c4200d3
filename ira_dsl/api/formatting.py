"""Rule files in their canonical form."""

from pathlib import Path

from ira_dsl.compiler.diagnostics import Diagnostic, RuleFileError
from ira_dsl.compiler.modules import read_source
from ira_dsl.grammar.formatter import format_source
from ira_dsl.grammar.syntax import Mistake
from ira_dsl.outcomes import UsageError
from ira_dsl.storage import write_text


def format_file(path: Path, *, write: bool = True) -> bool:
    """Return whether the file was not canonical. That form is UTF-8 with no BOM, and its lines end in LF."""
    if path.exists() and not path.is_file():
        raise UsageError(f"cannot format {path}: it is not a regular file")
    source = read_source(path)
    try:
        formatted = format_source(source)
    except Mistake as mistake:
        raise RuleFileError([Diagnostic.of(mistake, source)]) from None
    try:
        differs = formatted.encode() != path.read_bytes()
        if differs and write:
            write_text(path, formatted)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return differs
