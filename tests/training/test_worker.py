"""What a worker keeps must save work, and never change a result."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ira_dsl
from ira_dsl.checkers.core.patterns import PATTERN_TIME
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.training import caches
from ira_dsl.training.jobs import Job, Settings
from ira_dsl.training.worker import Worker
from tests.support.judging import make_state
from tests.support.model_server import rules_block
from tests.support.rollouts import RULES, count, job


@pytest.fixture
def judge(task):
    worker = Worker()
    return lambda fields, **options: worker.judge(Job.of(fields, task), Settings.of(traces=False, **options))


def rewrite(path, text):
    """With the same time, so that only the bytes tell."""
    status = path.stat()
    path.write_text(text)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_rules_are_compiled_once_and_the_initial_state_parsed_once(judge, monkeypatch):
    compiled, read = [], []
    program, init = caches.Program, Content.__init__
    monkeypatch.setattr(caches, "Program", lambda *given: compiled.append(1) or program(*given))
    monkeypatch.setattr(Content, "__init__", lambda self, *given: read.append(given[1]) or init(self, *given))
    assert [judge(job(state)).reward for state in ("right", "half", "right")] == [1, 0.5, 1]
    assert (len(compiled), read.count(b'{"count": 1}')) == (1, 1)


def test_a_changed_initial_state_is_seen(judge, task):
    assert judge(job()).reward == 1
    rewrite(task / "before/home/user/app.json", '{"count": 7}')
    assert judge(job()).reward == 0.5
    rewrite(task / "before/home/user/app.json", '{"count": 1}')
    assert judge(job()).reward == 1
    (task / "before/home/user/app.json").unlink()
    assert judge(job()).reward == 0.5


def test_a_replaced_snapshot_is_seen(judge, task):
    for number, reward in [(1, 1), (5, 0.5)]:
        ira_dsl.snapshot(make_state(task / "before", count(number)), task / "first", keep=["~/*"])
        assert judge(job(before="first")).reward == reward


def test_changed_rules_libraries_and_variables_are_seen(judge, task):
    (task / "task.ira").write_text('let name = "note"\ncheck "it is there": own.has(name)\n')
    assert judge(job()).cause == "rules"
    (task / "own.ira").write_text('rule has(name: text) = file_exists(f"~/{name}.txt")\n')
    assert judge(job()).reward == 1
    assert judge(job(variables={"name": "other"})).reward == 0
    rewrite(task / "own.ira", 'rule has(name: text) = file_exists(f"~/{name}.doc")\n')
    assert judge(job()).reward == 0
    rewrite(task / "task.ira", 'let name = "note"\ncheck "it is not":not own.has(name)\n')
    assert judge(job()).reward == 1


@pytest.mark.parametrize("cause", ["judge", "target"])
def test_a_readers_refusal_of_the_initial_state_is_not_remembered(judge, monkeypatch, cause):
    parse, worn = Content.parse, []

    def refusing(self, parser):
        if any(self is each for each in worn):
            raise Unknown("worn out", cause)
        if self.data == b'{"count": 1}':
            seen.append(self)
        return parse(self, parser)

    seen = []
    monkeypatch.setattr(Content, "parse", refusing)
    assert judge(job()).reward == 1
    worn += seen
    assert [judge(job()).reward for _ in range(2)] == [None if cause == "judge" else 1, 1]


def test_other_threads_do_not_use_up_a_patterns_time(judge, task, monkeypatch):
    monkeypatch.setattr(PATTERN_TIME, "most", 0.4)
    make_state(task / "after/right", {"note.txt": ("word" + " " * 5000) * 600})
    fields = job(rules='check "a": len(find_all(file("~/note.txt").text, r"\\w+")) == 600')
    assert judge(fields).reward == 1
    done = threading.Event()

    def burn():
        while not done.is_set():
            sum(range(1000))

    with ThreadPoolExecutor(4) as others:
        for _ in range(4):
            others.submit(burn)
        reward = judge(fields).reward
        done.set()
    assert reward in (1, None)


def test_what_is_kept_is_bounded():
    recent = caches.Recent(10)
    for key in range(100):
        recent.put(key, str(key), 3)
        recent.get(0)
    assert recent.drain() == ["98", "99", "0"]


@pytest.mark.parametrize("unknown", ["null", "zero", "skip"])
@pytest.mark.parametrize(
    ("fields", "cause", "words"),
    [
        ({"rules": "gone.ira"}, "rules", "cannot read the rule file"),
        ({"rules": 'guard "a": file_exists("a")\n'}, "rules", "no check"),
        ({"target": "gone"}, "job", "no folder or file"),
        ({"before": "task.ira"}, "job", "not a snapshot"),
        ({"target": "ftp://vm"}, "job", "no kind of target"),
        ({"rules": None, "instruction": "Add one."}, "job", "needs a model"),
    ],
)
def test_a_job_that_cannot_be_judged_never_scores(judge, fields, cause, words, unknown):
    result = judge(job(**fields), unknown=unknown)
    assert (result.verdict, result.reward, result.cause) == ("undecided", None, cause)
    assert words in result.error


def test_an_outage_says_what_could_not_be_seen(judge):
    result = judge(job(before=None))
    assert (result.reward, result.cause) == (None, "judge") and "no initial state" in result.error


def test_strict_refuses_rules_that_do_not_compile(judge):
    broken = job("idle", rules=RULES + 'guard "a": file_exists("~/note.txt")\ncheck "b": file_exits("b")\n')
    assert judge(broken).reward == 0
    refused = judge(broken, strict=True)
    assert (refused.reward, refused.cause) == (None, "rules") and "file_exists" in refused.error


def test_an_instruction_is_proposed_for_once(judge, model):
    model.otherwise = rules_block(RULES)
    results = [judge(job(each, rules=None, instruction="Add one."), model="m") for each in ("right", "half")]
    assert [each.reward for each in results] == [1, 0.5]
    assert [each.cost.model_calls for each in results] == [len(model.requests), 0]


def test_a_model_outage_is_no_failure(judge, model):
    result = judge(job(rules=None, instruction="Add one."), model="m", unknown="zero")
    assert (result.reward, result.cause) == (None, "judge") and "gave no answer" in result.error


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"target": None}, "no `target`"),
        ({"target": ""}, "`target` must be text"),
        ({"rules": None}, "neither `rules` nor"),
        ({"befor": "x"}, "did you mean `before`"),
        ({"colour": 1}, "`metadata`"),
        ({"timeout": "3"}, "a number"),
        ({"accept_new_host_key": "false"}, "true or false"),
        ({"variables": {"a": None}}, "must be text, a number"),
        ({"id": True}, "whole number"),
    ],
)
def test_fields_are_checked(fields, words):
    with pytest.raises(UsageError, match=words):
        Job.of(job() | fields)
