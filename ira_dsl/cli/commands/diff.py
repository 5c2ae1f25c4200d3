from pathlib import Path

import click

import ira_dsl
from ira_dsl.cli import UNDECIDED, options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say, say_json, say_notes
from ira_dsl.storage import write_text
from ira_dsl.views.changes import change_lines
from ira_dsl.views.text import counted


@click.command()
@click.argument("before", type=options.PATH)
@click.argument("after", type=options.PATH)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Draft rules into this file."
)
@click.option("--task", metavar="TEXT", help="The instruction, for the head of the drafted rules.")
@click.option("--path", "paths", multiple=True, help="Compare only this file or folder. May be repeated.")
@click.option("--all", "everything", is_flag=True, help="List every difference, and the files left out.")
@options.format_option("text", "json")
@options.connection_options
def diff(
    before: str,
    after: str,
    output: Path | None,
    task: str | None,
    paths: tuple[str, ...],
    everything: bool,
    format: str,
    connection: OptionGroup,
) -> None:
    """Say what changed between two states, and with -o draft rules from that.

    Each state is given like a target. Exits with 3 if something could not be compared.
    """
    options.spare_other_paths("output", is_rules=True)
    initial, final = (options.open_for_command(each, connection) for each in (before, after))
    comparison = ira_dsl.diff(initial, final, paths=paths, draft=output is not None, task=task)
    if format == "json":
        changes = [
            {"path": each.path, "kind": each.kind, "origin": each.origin, "summary": each.summary}
            | {"differences": [difference._asdict() for difference in each.differences]}
            for each in comparison.changes
        ]
        say_json({"changes": changes, "noise": comparison.noise, "unread": comparison.unread})
    else:
        say("\n".join(change_lines(comparison, click.style, everything=everything)))
    say_notes([*comparison.unread, *comparison.notes])
    if output and comparison.rules:
        write_text(output, comparison.rules.text)
        say(
            f"drafted {counted(len(comparison.rules.program.conditions), 'condition')}; review them", err=True
        )
    raise click.exceptions.Exit(UNDECIDED if comparison.unread else 0)
