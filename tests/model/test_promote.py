import pytest
from click.testing import CliRunner

import ira_dsl
from ira_dsl.cli import cli
from tests.support.judging import make_state
from tests.support.model_server import call, rules_block

RULES = """# kept
let   note = "~/note.txt"
check "the note is polite" weight 2  # why
guard "home": file_exists("~")
"""
RULE = "'Please'  in file(note).text"


def settle(model, rule=RULE):
    conclusion = call("conclude", verdict="pass", reason="r", step=1, quote="Please", rule=rule)
    model.script(call("read_file", path="~/note.txt"), conclusion)


@pytest.fixture
def states(tmp_path):
    return make_state(tmp_path / "a", {"note.txt": "Please."}), make_state(tmp_path / "b", {"note.txt": ""})


@pytest.fixture
def file(tmp_path):
    (tmp_path / "task.ira").write_text(RULES)
    return tmp_path / "task.ira"


def test_a_promoted_rule_makes_the_next_run_free(model, states, file):
    settle(model)
    trace = ira_dsl.load(file).check(*states, model="m").trace
    shown = CliRunner().invoke(cli, ["promote", trace])
    assert (shown.exit_code, file.read_text()) == (0, RULES)
    assert '+    "Please" in file(note).text  # why\n' in shown.stdout

    assert CliRunner().invoke(cli, ["promote", trace, "--write"]).exit_code == 0
    assert file.read_text() == RULES.replace("weight 2", 'weight 2:\n    "Please" in file(note).text')
    again = ira_dsl.load(file).check(*states, model="m")
    assert (again.verdict, again.cost.model_calls) == ("success", 0)
    assert CliRunner().invoke(cli, ["promote", trace]).exit_code == 1


def test_a_rule_is_tested_against_the_file_as_it_is_now(model, states, file):
    settle(model)
    trace = ira_dsl.load(file).check(*states, model="m").trace
    file.write_text(RULES.replace("note.txt", "other.txt"))
    promotion = ira_dsl.promote(trace)
    assert promotion.new == promotion.old
    assert "the agent said pass, but the rule gives unknown" in promotion.refusals[0]


def test_without_an_offer_or_a_file_nothing_is_promoted(model, states, file):
    settle(model, rule="")
    trace = ira_dsl.load(file).check(*states, model="m").trace
    assert ira_dsl.promote(trace).refusals == ['"the note is polite": the agent offered no rule']
    file.unlink()
    with pytest.raises(ira_dsl.UsageError, match="name it with --rules"):
        ira_dsl.promote(trace)


def test_a_cached_proposal_can_be_promoted(model, states):
    model.script(rules_block(RULES))
    settle(model)
    trace = ira_dsl.judge("Be polite.", *states, model="m").trace
    assert CliRunner().invoke(cli, ["promote", trace, "--write"]).exit_code == 0
    again = ira_dsl.judge("Be polite.", *states, model="m")
    assert (again.verdict, again.cost.model_calls) == ("success", 0)
