"""Round trips, fresh evidence, and files that are not what they should be."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import ira_dsl
from ira_dsl.checkers.declare import BUILTINS
from tests.support.accounts import unprivileged_account
from tests.support.judging import judge, make_state
from tests.support.language import FILES, outcome
from tests.support.relay import Relay
from tests.support.sshd import running_sshd

CHAIN = {"first": "~/second", "second": "~/a.txt"}


@pytest.mark.parametrize(
    ("rule", "trips"),
    [
        ('file_exists("~/none") or file("~/a.txt").size == 11 or file_exists("~/b")', 1),
        ('(file("~/a.txt").text if file_exists("~/first") else file("~/b").text) != ""', 1),
        ('otherwise(file("~/none").text, file("~/a.txt").text) != ""', 1),
        ('all(line in file("~/a.txt").text + "~/second" for line in file("~/first").text.split())', 1),
        ('all(file(path).size > 0 for path in glob("~/*"))', 2),
        ('file(file(file("~/first").text).text).size == 11', 3),
    ],
)
def test_one_round_trip_for_each_level_of_paths(rule, trips, tmp_path):
    result = ira_dsl.loads(f'check "a": {rule}').check(make_state(tmp_path, FILES | CHAIN), trace=False)
    assert (result.verdict, result.cost.round_trips) == ("success", trips)


def test_twenty_checks_take_one_round_trip_over_ssh_and_replay_once_the_server_is_gone(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-kept-out-of-traces")
    monkeypatch.setenv("IRA_SSH_PASSWORD", "password-kept-out-of-traces")
    rules = ira_dsl.loads(
        "".join(
            f'check "a{n}": file("~/{n}.json").size > 0\ncheck "b{n}": config_eq("~/{n}.json", "k", 3)\n'
            for n in range(10)
        )
    )
    with unprivileged_account() as account, running_sshd(account) as server, Relay(server.port) as relay:
        for n in range(10):
            (account.home / f"{n}.json").write_text(f'{{"k": {n}}}')
        account.own(account.home)
        key = server.identity.read_text().splitlines()[2]
        with server.connect(relay.port) as machine:
            rules.check(machine, trace=False)
            exchanges = relay.connections[0].exchanges
            result = rules.check(machine, trace=tmp_path / "run.trace")
            assert relay.connections[0].exchanges - exchanges == result.cost.round_trips == 1
    assert result.reward == 11 / 20
    assert ira_dsl.replay(tmp_path / "run.trace").checks == result.checks
    stored = (tmp_path / "run.trace").read_bytes()
    assert b"1.json" in stored and b"kept-out-of-traces" not in stored and key.encode() not in stored


def test_every_call_reads_afresh_and_threads_share_rules(tmp_path):
    rules = ira_dsl.loads(
        'let n = int(file("~/n").text)\ncheck "a": sum(x for x in range(n) if x < 3000) % 2 == 1'
    )
    states = [make_state(tmp_path / str(n), {"n": str(n)}) for n in range(2000, 2016)]
    with ThreadPoolExecutor(8) as pool:
        rewards = list(pool.map(lambda state: rules.check(state, trace=False).reward, states))
    assert rewards == [0, 0, 1, 1] * 4
    with ira_dsl.connect(states[0]) as target:
        assert rules.check(target).reward == 0
        make_state(states[0], {"n": "2"})
        assert rules.check(target).reward == 1


def huge(path):
    with path.open("wb") as file:
        file.truncate(20 * 1024**3)


@pytest.mark.parametrize(
    ("plant", "expected"),
    [
        (os.mkfifo, "fail"),
        (os.mkdir, "fail"),
        (lambda path: path.symlink_to("/dev/zero"), "fail"),
        (lambda path: path.symlink_to(path.name), "fail"),
        (huge, "target"),
    ],
    ids=["pipe", "folder", "device", "loop", "20 GB"],
)
@pytest.mark.parametrize("rule", ['file("~/b.csv").text == "x"', 'cell_value("~/b.csv", "A1") == 1'])
def test_something_else_where_a_document_should_be(plant, expected, rule, tmp_path):
    plant(tmp_path / "b.csv")
    with ira_dsl.connect("local", home=str(tmp_path)) as target:
        for result in (judge(rule, target), judge(f"not {rule}", target)):
            assert outcome(result) == expected
            assert ("the limit on file size" in result.reason) == (plant is huge)


def test_a_fault_of_ours_is_no_verdict_and_costs_one_condition(tmp_path, monkeypatch):
    def faulty(path: str) -> bool:
        raise KeyError(path)

    monkeypatch.setitem(BUILTINS, "faulty", BUILTINS["len"]._replace(name="faulty", function=faulty))
    rules = ira_dsl.loads('check "a": not faulty(answer())\ncheck "b": answer() == ""')
    first, second = rules.check(tmp_path, answer="", trace=False).checks
    assert (first.status, first.cause, second.status) == ("unknown", "judge", "pass")


def test_a_settings_check_imports_no_heavy_library(tmp_path):
    program = (
        "import sys, ira_dsl\n"
        """assert ira_dsl.loads('check "a": config_eq("~/s.json", "n", 3)').check(sys.argv[1]).reward\n"""
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, make_state(tmp_path, FILES)], text=True)
    assert not {"lark", "pydantic", "paramiko", "openai", "openpyxl", "lxml", "numpy", "regex"} & {
        *loaded.split()
    }
