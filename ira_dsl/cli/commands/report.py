import click

import ira_dsl
from ira_dsl.cli import options
from ira_dsl.cli.output import say_notes


@click.command()
@click.argument("inputs", nargs=-1, required=True, type=options.PATH, metavar="TRACE...")
@click.option("-o", "--output", default="report.html", show_default=True, type=click.Path(dir_okay=False))
def report(inputs: tuple[str, ...], output: str) -> None:
    """Write one self-contained HTML page about a run, many runs, or a benchmark.

    It takes traces, folders of traces, and the JSON output of check, batch and bench.
    """
    say_notes(ira_dsl.report(inputs, output))
