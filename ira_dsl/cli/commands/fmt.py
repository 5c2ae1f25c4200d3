from pathlib import Path

import click

from ira_dsl.api.formatting import format_file
from ira_dsl.api.rule_files import rule_files
from ira_dsl.checkers.display import printable
from ira_dsl.cli import WRONG_USAGE, options
from ira_dsl.cli.output import complain, say
from ira_dsl.outcomes import UsageError
from ira_dsl.views.text import counted


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=options.PATH_OBJECT)
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
def fmt(paths: tuple[Path, ...], check: bool) -> None:
    """Rewrite rule files, or all those in a folder, in the canonical form.

    Comments are kept, and so is an expression that does not parse. A file with a broken statement header is
    left alone, and the exit code is 2.
    """
    verb = "would be reformatted" if check else "reformatted"
    changed = unchanged = refused = 0
    for path in rule_files(paths, with_libraries=True):
        try:
            differs = format_file(path, write=not check)
        except UsageError as error:
            complain(error)
            refused += 1
            continue
        if differs:
            say(f"{printable(str(path))} {verb}")
            changed += 1
        else:
            unchanged += 1
    say(f"{counted(changed, 'file')} {verb}, {unchanged:,} already formatted")
    raise click.exceptions.Exit(WRONG_USAGE if refused else int(check and changed > 0))
