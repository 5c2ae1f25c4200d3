import click

import ira_dsl
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import finish_with


@click.command()
@click.argument("instruction")
@options.target_option
@options.before_option
@options.screenshot_option
@click.option(
    "--final-screenshot",
    type=options.PATH,
    metavar="PNG",
    help="The last screen. The rules then serve this rollout alone.",
)
@options.format_option("text", "json", "junit")
@options.trace_options
@options.scoring_options
@options.judging_options
@options.connection_options
def judge(
    instruction: str,
    target: str,
    before: str | None,
    screenshots: tuple[str, ...],
    final_screenshot: str | None,
    format: str,
    trace: str | bool,
    scoring: OptionGroup,
    judging: OptionGroup,
    connection: OptionGroup,
) -> None:
    """Propose rules for an instruction, or take them from the cache, and judge a target with them."""
    result = ira_dsl.judge(
        instruction,
        options.open_for_command(target, connection),
        options.open_if_given(before, connection),
        screenshots=screenshots,
        final_screenshot=final_screenshot,
        trace=trace,
        **scoring,
        **judging,
    )
    finish_with({instruction: result}, format)
