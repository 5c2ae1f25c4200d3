from pathlib import Path
from typing import Any

import click

from ira_dsl.cli import bulk, options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.training.evaluation.corpus import measure, read_corpus
from ira_dsl.training.jobs import Evaluator
from ira_dsl.training.pool import Pool


@click.command()
@click.argument("corpus", type=options.PATH_OBJECT)
@click.option(
    "--rules",
    type=options.PATH_OBJECT,
    metavar="DIR",
    help="Holds <task id>.ira for each task. Default: the task's own task.ira, or else a proposal.",
)
@bulk.measuring_options
@bulk.pool_options
def bench(
    corpus: Path,
    rules: Path | None,
    evaluator: Evaluator,
    format: str,
    traces: str | bool,
    scoring: OptionGroup,
    pooling: OptionGroup,
    **settings: Any,
) -> None:
    """Measure a judge on a corpus of labelled final states. Undecided counts as wrong."""
    cases = read_corpus(corpus, rules, evaluator)
    pool = Pool(evaluator=evaluator, traces=traces, **scoring, **pooling, **settings)
    with pool, bulk.Progress("states") as progress:
        report = measure(cases, pool, lambda done: progress.step(done, len(cases)))
    bulk.say_report(report.to_json(), format)
