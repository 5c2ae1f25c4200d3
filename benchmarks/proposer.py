"""Has a model propose rules for every task of a corpus, and reports what compiled and what it cost.

python -m benchmarks.proposer --model NAME CORPUS OUTPUT_FOLDER

The corpus is a folder of tasks, or a file of OSWorld task definitions, of which 60 feasible ones are
taken at even steps. `ira-dsl bench` then measures how often the rules are right.
"""

import json
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click

import ira_dsl
from ira_dsl.grammar.statements import split_statements

SAMPLED_DEFINITIONS = 60


class Task(NamedTuple):
    id: str
    instruction: str
    before: Path | None


def tasks_in(corpus: Path) -> list[Task]:
    if corpus.is_dir():
        files = sorted(corpus.glob("*/task.json"))
        return [
            Task(each.parent.name, json.loads(each.read_bytes())["instruction"], each.parent / "before")
            for each in files
        ]
    definitions = map(json.loads, corpus.read_bytes().splitlines())
    feasible = [each for each in definitions if each["evaluator"]["func"] != "infeasible"]
    sample = [feasible[step * len(feasible) // SAMPLED_DEFINITIONS] for step in range(SAMPLED_DEFINITIONS)]
    return [Task(each["id"], each["instruction"] + set_up_of(each), None) for each in sample]


def set_up_of(definition: dict) -> str:
    """Definitions come without files, so the model is told only what their first screen would show."""
    facts = []
    for step in definition.get("config", []):
        given = step["parameters"]
        facts += [f"there is {each['path']}" for each in given.get("files", [])]
        facts += [f"a tab shows {url}" for url in given.get("urls_to_open", [])]
        if step["type"] == "open":
            facts.append(f"{given['path']} is open")
    return f" (The application is {definition['app']}{''.join(f'; {fact}' for fact in facts)}.)"


def without_task_line(rules: ira_dsl.Rules) -> str:
    statements, _ = split_statements(rules.program.source)
    return rules.text[statements[0].span.end :].lstrip()


@click.command()
@click.option("--model", required=True)
@click.option(
    "--no-task-line", is_flag=True, help="Leave out the instructions, if their wording is not ours."
)
@click.option("--at-once", default=8, help="How many requests may be open.")
@click.argument("corpus", type=click.Path(path_type=Path, exists=True))
@click.argument("output", type=click.Path(path_type=Path))
def main(model: str, no_task_line: bool, at_once: int, corpus: Path, output: Path) -> None:
    def propose(task: Task) -> ira_dsl.Proposal:
        proposal = ira_dsl.propose(task.instruction, task.before, model=model)
        text = without_task_line(proposal.rules) if no_task_line else proposal.rules.text
        (output / f"{task.id}.ira").write_text(text, encoding="utf-8")
        return proposal

    output.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(at_once) as pool:
        proposals = list(pool.map(propose, tasks_in(corpus)))
    compiled = [[bool(each.term) for each in it.rules.program.conditions] for it in proposals]
    tokens = [each.ledger.tokens for each in proposals]
    print(f"{sum(map(sum, compiled))} of {sum(map(len, compiled))} conditions compiled")
    print(f"{sum(map(all, compiled))} of {len(compiled)} tasks need no agent")
    print(f"{sum(each.ledger.model_calls == 1 for each in proposals)} took one model call")
    print(f"tokens: median {statistics.median(tokens):,.0f}, mean {statistics.mean(tokens):,.0f}")


if __name__ == "__main__":
    main()
