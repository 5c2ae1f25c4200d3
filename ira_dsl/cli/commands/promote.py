import click

import ira_dsl
from ira_dsl.checkers.display import printable
from ira_dsl.cli.output import say, say_notes
from ira_dsl.storage import write_text
from ira_dsl.views.text import counted

_COLORS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@click.argument("trace")
@click.option("--rules", "rule_file", metavar="FILE", help="The rule file. Default: the one in the trace.")
@click.option("--write", is_flag=True, help="Make the change.")
def promote(trace: str, rule_file: str | None, write: bool) -> None:
    """Test the rules that the agent offered in a trace, and show them as a change to the rule file.

    Exits with 1 if there is nothing to promote.
    """
    promotion = ira_dsl.promote(trace, rule_file)
    say_notes(promotion.refusals)
    if not promotion.promoted:
        say("nothing to promote", err=True)
        raise click.exceptions.Exit(1)
    for line in promotion.diff.split("\n"):
        say(click.style("\t".join(map(printable, line.split("\t"))), fg=_COLORS.get(line[:1])))
    rules = counted(len(promotion.promoted), "rule")
    if write:
        write_text(promotion.file, promotion.new)
    say(
        f"wrote {rules}" if write else f"{rules} held on the recorded evidence; --write makes the change",
        err=True,
    )
