import click

import ira_dsl
from ira_dsl.cli import options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say, say_diagnostics, say_json
from ira_dsl.views.plans import plan_lines


@click.command()
@click.argument("rule_file", type=options.PATH, metavar="RULES")
@click.option("--target", type=options.PATH, metavar="T", help="Follow paths that depend on evidence there.")
@options.before_option
@options.format_option("text", "json")
@options.model_option
@options.loading_options
@options.connection_options
def explain(
    rule_file: str,
    target: str | None,
    before: str | None,
    format: str,
    model: str | None,
    loading: OptionGroup,
    connection: OptionGroup,
) -> None:
    """Show each condition's route, what it reads, and why it does not compile."""
    rules = ira_dsl.load(rule_file, **loading)
    final, initial = (options.open_if_given(each, connection) for each in (target, before))
    plans = ira_dsl.explain(rules, final, initial, model=model)
    shown = {plan.diagnostic for plan in plans}
    say_diagnostics(each for each in rules.diagnostics if str(each) not in shown)
    if format == "json":
        say_json({"task": rules.task, "conditions": [plan._asdict() for plan in plans]})
    else:
        say("\n".join(plan_lines(plans, click.style)))
