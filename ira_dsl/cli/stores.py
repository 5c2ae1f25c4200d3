"""What `ira-dsl traces` and `ira-dsl cache` have in common."""

import time
from textwrap import shorten

import click

from ira_dsl.api import housekeeping
from ira_dsl.checkers.display import printable
from ira_dsl.cli import options
from ira_dsl.cli.output import say, say_json
from ira_dsl.engine.housekeeping import Stored
from ira_dsl.views.text import counted, size_text


def store_commands(store: housekeeping.StoreName, noun: str, help: str) -> click.Group:
    group = click.Group(store, help=help)

    def total(files: list[Stored]) -> str:
        return f"{counted(len(files), noun)}, {size_text(sum(each.size for each in files))}"

    @group.command("list", help=f"List the newest {noun}s.")
    @click.option("-n", "--limit", type=click.IntRange(0), default=20, show_default=True, metavar="COUNT")
    @options.format_option("text", "json")
    def list_files(limit: int, format: str) -> None:
        files, folder = housekeeping.STORES[store].files(), housekeeping.STORES[store].folder()
        rows = zip(files, housekeeping.summaries(store, files[:limit]), strict=False)
        if format == "json":
            listed = [each._asdict() | {"path": str(each.path), "summary": text} for each, text in rows]
            say_json({"folder": str(folder), "count": len(files), "files": listed})
            return
        for each, summary in rows:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.used))
            say(f"{when} {size_text(each.size):>9}  {printable(shorten(summary, 80, placeholder='…'))}")
            say(click.style(f"{'':28}{printable(str(each.path))}", dim=True))
        say(f"{total(files)} in {printable(str(folder))}")

    @group.command(help=f"Remove old {noun}s. With no option, those past the usual bounds.")
    @click.option("--older-than", "days", type=click.FloatRange(0), metavar="DAYS")
    @click.option("--max-size", type=click.FloatRange(0), metavar="MB", help="Keep the newest that fit.")
    @click.option("--all", "everything", is_flag=True)
    def prune(days: float | None, max_size: float | None, everything: bool) -> None:
        # Not even an empty file fits in less than nothing.
        removed = housekeeping.prune(store, days=days, megabytes=-1 if everything else max_size)
        say(f"removed {total(removed)}")

    return group
