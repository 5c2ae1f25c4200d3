"""The model-written rules are a large sample of what users keep. They must go on working."""

import json

import pytest
from click.testing import CliRunner

import ira_dsl
from ira_dsl.cli import cli
from tests.support.requirements import PROJECT, require_programs, shared_files

RULES = PROJECT / "benchmarks/rules"
LEAST_ACCURACY = {"made": 0.97, "real": 0.90}


def test_every_condition_compiles():
    programs = [ira_dsl.load(path, strict=True).program for path in RULES.glob("*.ira")]
    assert len(programs) == 130
    assert all(condition.term for program in programs for condition in program.conditions)


@pytest.mark.parametrize("corpus", shared_files("corpus/[mr]*"), ids=lambda corpus: corpus.name)
def test_they_are_right_on_the_corpus(corpus):
    require_programs("soffice")
    command = ["bench", str(corpus), f"--rules={RULES}", "--format=json", "--no-trace", "--workers=1"]
    counts = json.loads(CliRunner().invoke(cli, command).stdout)
    right, wrong = counts["tp"] + counts["tn"], counts["fp"] + counts["fn"] + counts["undecided"]
    assert right / (right + wrong) >= LEAST_ACCURACY[corpus.name]
