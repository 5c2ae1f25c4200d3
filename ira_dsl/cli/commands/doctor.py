from itertools import groupby

import click

import ira_dsl
from ira_dsl.checkers.display import printable
from ira_dsl.cli import UNDECIDED, options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say, say_json


@click.command()
@options.target_option
@options.format_option("text", "json")
@options.model_option
@options.connection_options
def doctor(target: str, format: str, model: str | None, connection: OptionGroup) -> None:
    """Say what can be read on a target, and how to get the rest.

    Exits with 3 if not even its files can be read.
    """
    abilities = ira_dsl.doctor(options.open_for_command(target, connection), model=model)
    if format == "json":
        say_json({"abilities": [each._asdict() for each in abilities]})
    else:
        for side, group in groupby(abilities, lambda each: each.side):
            say(click.style(f"On the {side}", bold=True))
            for each in group:
                mark = click.style("yes", fg="green") if each.works else click.style("no ", fg="yellow")
                say(f"  {mark} {each.name:18} {printable(each.detail)}")
    raise click.exceptions.Exit(
        0 if any(each.name == "files" and each.works for each in abilities) else UNDECIDED
    )
