import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import ira_dsl
from ira_dsl.cli import cli
from ira_dsl.model.reference import topics_text
from ira_dsl.model.relevance import topics_for
from tests.support.judging import make_state
from tests.support.model_server import Raw, chat_body, rules_block

TASK = 'Set the "price" of tea in prices.csv to 5.'
CHECK = 'check "tea costs 5": cell_value("~/shop/prices.csv", "B2") == 5\n'
GUARD = 'guard "the rest is kept": unchanged("~/shop/prices.csv", ignore=["B2"])\n'
GOOD = rules_block(CHECK + GUARD)


def shop(root, tea, coffee=4):
    files = {"shop/prices.csv": f"item,price\ntea,{tea}\ncoffee,{coffee}\n", "shop/diary.txt": "very private"}
    return make_state(root, files)


@pytest.fixture
def before(tmp_path):
    return shop(tmp_path / "before", 3)


@pytest.fixture
def after(tmp_path):
    return shop(tmp_path / "after", 5)


def test_propose_writes_a_tidy_file_from_a_small_briefing(model, before, tmp_path):
    model.script("Here it is:\n" + rules_block(f'task "mine"\n{CHECK}{GUARD}'))
    output = tmp_path / "task.ira"
    ran = CliRunner().invoke(cli, ["propose", TASK, f"--before={before}", f"-o{output}", "--model=m"])
    assert ran.exit_code == 0, ran.output
    assert ira_dsl.load(output, strict=True).task == TASK
    assert '\n\ncheck "tea costs 5":\n    cell_value(' in output.read_text()
    assert "coffee" in model.sent() and "## spreadsheets" in model.sent()
    assert "very private" not in model.sent() and "## slides" not in model.sent()


@pytest.mark.parametrize(
    ("draft", "complaint"),
    [
        (rules_block(CHECK.replace("cell_value", "cel_value") + GUARD), "E202"),
        (rules_block(CHECK.replace("== 5", "== 3") + GUARD), "E310"),
        (rules_block(CHECK + 'guard "g": file_exists("~/nothing")'), "E311"),
        (rules_block(CHECK), "W303"),
        (rules_block('check "c": gui_visible(name="5")'), "W302"),
        (rules_block('check "c": vlc.setting("qt-max-volum") == 200'), "qt-max-volume"),
        ("I would rather not.", "E102"),
        (Raw(200, chat_body("```ira\ncheck", finish="length")), "cut off"),
    ],
)
def test_what_is_wrong_goes_back(model, before, draft, complaint):
    model.script(draft, GOOD)
    proposal = ira_dsl.propose(TASK, before, model="m")
    assert complaint in model.requests[1]["messages"][-1]["content"]
    assert (proposal.diagnostics, proposal.ledger.model_calls) == ([], 2)


def test_rules_must_agree_with_known_states(model, before, after, tmp_path):
    loose, strict = GUARD.replace('"B2"', '"B2:B3"'), CHECK.replace("== 5", "== 6")
    model.script(rules_block(CHECK + loose), rules_block(strict + GUARD), GOOD)
    proposal = ira_dsl.propose(TASK, before, model="m", right=[after], wrong=[shop(tmp_path / "wrong", 5, 9)])
    assert "E315" in model.sent(1) and "E314" in model.sent(2)
    assert proposal.diagnostics == []


def test_repairs_are_bounded_and_doing_nothing_never_pays(model, before):
    model.otherwise = rules_block(CHECK + 'check "it is there": file_exists("~/shop")\n' + GUARD)
    proposal = ira_dsl.propose(TASK, before, model="m")
    assert len(model.requests) == 3
    assert "was made a guard" in proposal.notes[0]
    assert proposal.rules.check(before, before).reward == 0


@pytest.mark.parametrize("rule", ['file_exists("~/nothing")', '(\n    not file_exists("~/shop/*.csv"))'])
def test_a_rule_that_stays_wrong_is_left_to_the_agent(model, before, rule):
    model.otherwise = rules_block(f'{CHECK}guard "g": {rule}\n{GUARD}')
    conditions = ira_dsl.propose(TASK, before, model="m").rules.program.conditions
    assert [bool(each.term) for each in conditions] == [True, False, True]


def test_only_judge_must_do_without_an_initial_state_that_is_not_given(model, after):
    model.script(GOOD, GOOD, rules_block(CHECK), rules_block(CHECK))
    assert ira_dsl.propose(TASK, model="m").diagnostics == []
    assert ira_dsl.judge(TASK, after, model="m").verdict == "success"
    assert "E316" in model.sent(2)


@pytest.mark.parametrize("files", [{}, {".config/vlc/vlcrc": ""}])
def test_the_model_is_told_when_an_application_has_written_no_settings(model, tmp_path, files):
    model.script(rules_block('check "louder": vlc.setting("qt-max-volume") == 200'))
    ira_dsl.propose("Let VLC go up to 200%.", make_state(tmp_path, files), model="m")
    assert ("vlc has no settings file yet" in model.sent()) == (not files)


def test_the_model_can_ask(model, before):
    questions = 'topic pdf\nsettings vlc maximum volume\n~/shop/diary.txt\nsheet("~/shop/prices.csv").name'
    model.script(f"```ask\n{questions}\n```", GOOD)
    ira_dsl.propose(TASK, before, model="m")
    answers = model.requests[1]["messages"][-1]["content"]
    assert all(each in answers for each in ("## pdf", "qt-max-volume", "very private", '"prices"'))


def test_a_topic_brings_the_records_that_an_earlier_one_only_named():
    assert ".looks_like(other: image)" in topics_text(["images"], already=["media"])


def test_a_task_that_cannot_be_done_is_judged_by_the_answer(model, before):
    model.script(rules_block('check "it gives up": gave_up()'))
    verdicts = [
        ira_dsl.judge("Fly.", before, before, model="m", answer=it).verdict for it in ("FAIL", "DONE")
    ]
    assert verdicts == ["success", "failure"]


def test_a_second_judge_makes_no_call_and_the_final_state_is_never_shown(model, before, after, tmp_path):
    model.script(GOOD)
    first = ira_dsl.judge(TASK, shop(tmp_path / "other", 987654), before, model="m")
    second = ira_dsl.judge(TASK, after, before, model="m")
    assert (first.verdict, first.cost.model_calls) == ("failure", 1)
    assert (second.verdict, second.cost.model_calls) == ("success", 0)
    assert "987654" not in model.sent()


def test_the_cache_tells_apart_what_a_proposal_was_made_from(model, before, after, tmp_path):
    model.otherwise = GOOD
    ira_dsl.judge(TASK, after, before, model="m")
    ira_dsl.judge(TASK + " Now.", after, before, model="m")
    ira_dsl.judge(TASK, after, shop(tmp_path / "dearer", 4), model="m")
    ira_dsl.judge(TASK, after, before, model="other")
    ira_dsl.judge(TASK, after, before, model="m", final_screenshot=b"\x89PNG")
    assert len(model.requests) == 5


def test_an_outage_is_undecided_and_is_not_cached(model, before, after):
    model.script(*[Raw(500, "down")] * 4, GOOD)
    results = [ira_dsl.judge(TASK, after, before, model="m") for _ in range(2)]
    assert [(each.verdict, each.reward) for each in results] == [("undecided", None), ("success", 1)]


def test_many_processes_make_one_proposal(model, before, after):
    model.otherwise = GOOD
    command = [sys.executable, "-m", "ira_dsl", "judge", TASK, "--model=m", "--format=json"]
    command += [f"--target={after}", f"--before={before}"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    assert [json.loads(each.communicate()[0])["verdict"] for each in processes] == ["success"] * 4
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("instruction", "paths", "topics"),
    [
        ("Make the heading bold.", ["/home/user/a.docx"], {"documents"}),
        ("Stop VLC from resizing to the video.", [], {"vlc"}),
        ("Export ~/chrome/talk.odp as a PDF.", [], {"slides", "pdf"}),
        ("Make Carlito the default font in Writer.", [], {"libreoffice"}),
        ("Put my initials in LibreOffice.", [], {"libreoffice"}),
        ("Have VLC open my films by default.", [], {"vlc", "system"}),
    ],
)
def test_only_the_topics_of_a_task_are_shown(instruction, paths, topics):
    assert set(topics_for(instruction, paths)) == topics


@pytest.mark.parametrize(
    "reply",
    [
        CHECK + GUARD,
        f"Here are the rules:\n\n{CHECK}{GUARD}\nHope this helps!",
        f'<think>\ncheck "a draft": 1\n</think>\n{CHECK}{GUARD}',
        f"{GOOD}\nRun them:\n```sh\nira-dsl check task.ira\n```",
        f"```python\n{CHECK}{GUARD}```",
    ],
    ids=["bare", "among sentences", "after thoughts", "before another block", "mislabelled"],
)
def test_rules_are_found_in_a_reply_without_a_repair(model, before, reply):
    model.script(reply)
    conditions = ira_dsl.propose(TASK, before, model="m").rules.program.conditions
    assert [each.name for each in conditions if each.term] == ["tea costs 5", "the rest is kept"]
