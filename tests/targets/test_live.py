"""Live requests: their order, their isolation, and that they leave nothing running."""

import ast
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ira_dsl.evidence import Request
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from ira_dsl.targets.address import open_target
from tests.support.relay import Relay
from tests.support.waiting import wait_until


@pytest.fixture(params=["local", "ssh", "osworld"])
def target(request, unruly_probes):
    if request.param == "ssh":
        target = request.getfixturevalue("server").connect(timeout=10)
    else:
        target = open_target(
            "local" if request.param == "local" else request.getfixturevalue("guest").address
        )
    with target:
        yield target


@pytest.fixture
def record(account) -> Path:
    """A file that the target's account can write."""
    folder = Path(tempfile.mkdtemp(dir=account.folder))
    account.own(folder)
    return folder / "record"


def misbehave(*args) -> Request:
    return Request("misbehave", tuple(map(str, args)))


def running(record: Path) -> list[bool]:
    """Whether each is still running: two that the module started, the module, and the probe."""

    def is_running(pid: str) -> bool:
        try:
            return ") Z " not in Path("/proc", pid, "stat").read_text()
        except OSError:
            return False

    return [is_running(pid) for pid in record.read_text().split()]


def test_facts_and_blobs_arrive(target):
    target.gather([Request("stat", ("/",))])
    echo, empty = target.gather([misbehave("echo", "é\udcff", "'"), misbehave("empty_blob")])
    assert (echo.facts, echo.blob) == ({"args": ["é\udcff", "'"]}, b"\0\xff" * 100_000)
    assert empty.blob == b""


def test_a_failure_costs_only_its_own_request(target):
    expected = {
        misbehave("refuse", "absent"): ("absent", "refused"),
        misbehave("refuse", "target"): ("target", "refused"),
        misbehave("divide_by_zero"): ("judge", "the `misbehave` probe failed: ZeroDivisionError"),
        misbehave("not_json"): ("judge", "the `misbehave` probe failed: TypeError"),
        misbehave("crash"): ("judge", "the `misbehave` probe crashed"),
        Request("nonsense"): ("judge", "`nonsense` is no kind of evidence"),
        Request("..files"): ("judge", "`..files` is no kind of evidence"),
        misbehave("empty_blob"): (None, ""),
    }
    for (problem, message), observation in zip(expected.values(), target.gather(list(expected)), strict=True):
        assert (observation.problem, observation.message[: len(message)]) == (problem, message)


def test_the_order_within_a_trip(target, record):
    kinds = ["input", "append", "unsaved", "settle", "screenshot"]
    requests = [Request(kind, (str(record), kind + " ")) for kind in kinds]
    read, *_ = target.gather([Request("read", (str(record),)), *requests])
    assert read.blob == b"screenshot settle unsaved "
    assert record.read_text() == "screenshot settle unsaved append input "


def test_the_environment_is_clean_and_stays_so(target, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    monkeypatch.setenv("PYTHONPATH", "/planted")
    _, later = target.gather([misbehave("change_environment")] * 2)
    assert not {"CHANGED", "OPENAI_API_KEY", "PYTHONPATH"} & set(later.facts["environment"])
    assert later.facts["environment"]["HOME"] == target.home()
    assert all(folder.startswith("/usr/") for folder in later.facts["path"])
    assert any(folder.endswith("-packages") for folder in later.facts["path"])


def test_nothing_outlives_its_request_and_the_probe_ends_with_the_target(target, record):
    target.gather([misbehave("leave_processes", record)])
    assert running(record)[:3] == [False] * 3
    target.close()
    wait_until(lambda: not any(running(record)), "the processes to end", 15)


def test_a_module_that_hangs_is_ended_at_its_deadline_and_may_tidy_up(target, record):
    hung, after = target.gather([Request("impatient", ("hang", str(record))), misbehave("empty_blob")])
    assert (hung.problem, hung.message) == ("judge", "the `impatient` probe gave no answer within 0.7 s")
    assert after.problem is None
    assert running(record)[:3] == [False] * 3
    assert record.with_suffix(".tidied").exists()


@pytest.mark.parametrize("kind", ["local", "ssh"])
def test_nothing_is_left_when_the_judge_is_killed(kind, server, unruly_probes, record):
    address, options = ("local", {}) if kind == "local" else (server.address, server.options)
    program = f"""
from pathlib import Path, PosixPath
from ira_dsl.evidence import Request
from ira_dsl.targets import address, shipping
shipping.PROBE = {shipping.PROBE!r}
address.open_target({address!r}, **{options!r}).gather([{misbehave("hang", record)!r}])
"""
    with subprocess.Popen([sys.executable, "-c", program]) as judge:
        wait_until(record.exists, "the record", 15)
        assert all(running(record))
        judge.kill()
    wait_until(lambda: not any(running(record)), "the processes to end", 15)


def test_input_is_never_given_twice(server, unruly_probes, record):
    with Relay(server.port) as relay, server.connect(relay.port) as target:
        target.gather([misbehave("empty_blob")])
        relay.cut(after=1)
        with pytest.raises(Unknown, match="closed the connection"):
            target.gather([Request("input", (str(record), "click"))])
        assert len(relay.connections) == 1


def test_live_modules_cost_no_trip_of_their_own(guest, unruly_probes):
    guest.commands.clear()
    open_target(guest.address).gather([misbehave("empty_blob"), Request("stat", ("/",))])
    assert len(guest.commands) == 1


def test_the_probe_is_python_3_8_and_imports_nothing_of_the_judges():
    for name, text in (shipping.sources(live=False) | shipping.sources(live=True)).items():
        for node in ast.walk(ast.parse(text, name, feature_version=(3, 8))):
            assert not (isinstance(node, ast.Import | ast.ImportFrom) and " ira_dsl" in ast.unparse(node)), (
                name
            )
