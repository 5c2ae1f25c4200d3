from pathlib import Path

import click

from ira_dsl.cli import bulk, options
from ira_dsl.cli.options import OptionGroup
from ira_dsl.cli.output import say, say_notes
from ira_dsl.training.batch import run_batch
from ira_dsl.training.jobs import Evaluator
from ira_dsl.training.pool import Pool
from ira_dsl.views.text import counted


@click.command()
@click.argument("jobs", type=options.PATH_OBJECT)
@click.option(
    "-o", "--output", type=options.PATH_OBJECT, required=True, metavar="FILE", help="The results, one a line."
)
@click.option("--retry", is_flag=True, help="Judge again the jobs whose reward is null.")
@bulk.pool_options
@bulk.evaluator_option
@bulk.traces_options
@options.loading_options
@options.scoring_options
@options.judging_options
@options.connection_options
def batch(
    jobs: Path,
    output: Path,
    retry: bool,
    pooling: OptionGroup,
    evaluator: Evaluator,
    traces: str | bool,
    loading: OptionGroup,
    scoring: OptionGroup,
    judging: OptionGroup,
    connection: OptionGroup,
) -> None:
    """Judge a file of jobs, one JSON object a line. Run again, it does what is left.

    A job is {"id", "rules" or "instruction", "target", "before"}. One that cannot be judged, or with --strict
    does not compile, gets a null reward. The exit code is 0 once every job has its result.
    """
    options.spare_other_paths("output")
    pool = Pool(evaluator=evaluator, traces=traces, **pooling, **loading, **scoring, **judging, **connection)
    with pool, bulk.Progress("jobs") as progress:
        tally = run_batch(
            jobs, output, pool, retry=retry, progress=lambda it: progress.step(it.verdicts.total(), it.total)
        )
    counts = [f"{count:,} {verdict}" for verdict, count in tally.verdicts.most_common()]
    earlier = f" ({tally.earlier:,} from an earlier run)" if tally.earlier else ""
    say(", ".join([f"{counted(tally.verdicts.total(), 'result')}{earlier}", *counts]), err=True)
    if tally.without_reward:
        first = (tally.first_error or "").partition("\n")[0]
        say_notes([f"no reward for {counted(tally.without_reward, 'job')}, see `error`; the first: {first}"])
