from pathlib import Path

import click

import ira_dsl
from ira_dsl.api.linting import is_library, library_findings
from ira_dsl.api.rule_files import rule_files
from ira_dsl.api.rules import load
from ira_dsl.cli import WRONG_USAGE, options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say, say_diagnostics, say_json
from ira_dsl.compiler.diagnostics import Diagnostic, RuleFileError
from ira_dsl.views.text import counted


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="RULES...", type=options.PATH_OBJECT)
@options.before_option
@options.known_states_options
@options.format_option("text", "json")
@click.option("--strict", is_flag=True, help="Exit with 1 for warnings too.")
@options.library_option
@options.connection_options
def lint(
    paths: tuple[Path, ...],
    before: str | None,
    known: OptionGroup,
    format: str,
    strict: bool,
    libraries: tuple[str, ...],
    connection: OptionGroup,
) -> None:
    """Find what is wrong with rule files and libraries, and with --before try them on the initial state.

    Exits with 1 if there is an error, and with 2 if a file cannot be used at all.
    """
    initial, states = options.open_if_given(before, connection), options.open_known(known, connection)
    found: list[Diagnostic] = []
    is_unusable = False
    for path in rule_files(paths, with_libraries=True):
        if is_library(path, was_named=path in paths):
            found += library_findings(path, libraries)
            continue
        try:
            found += ira_dsl.lint(load(path, libraries=libraries), initial, **states)
        except RuleFileError as error:
            found += error.diagnostics
            is_unusable = True
    errors = sum(each.severity == "error" for each in found)
    if format == "json":
        say_json({"diagnostics": [each._asdict() for each in found]})
    else:
        say_diagnostics(found, err=False)
        say(f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}")
    raise click.exceptions.Exit(WRONG_USAGE if is_unusable else int(bool(errors or (strict and found))))
