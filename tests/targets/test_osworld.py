import json
import time

import pytest

from ira_dsl.evidence import Request
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from ira_dsl.targets.address import open_target
from tests.support.relay import Relay
from tests.support.sshd import free_port

ROOT = [Request("stat", ("/",))]


def test_a_trip_is_one_request_and_ignores_proxies(guest, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    guest.commands.clear()
    target = open_target(guest.address)
    assert [observation.facts["kind"] for observation in target.gather(ROOT * 20)] == ["folder"] * 20
    assert target.home().startswith("/")
    assert len(guest.commands) == 1


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (404, b"<html>", "does not answer as OSWorld's guest server does"),
        (302, b"", "HTTP 302"),
        (200, b"[" * 100_000, "does not answer as"),
        (200, b'{"output": null}', "does not answer as"),
        (200, '{"output": "é"}'.encode(), "garbled"),
        (200, b'{"output": "", "error": "Killed"}', "Killed"),
        (
            500,
            b'{"status": "error", "message": "Command timed out after 120 seconds"}',
            "timed out after 120",
        ),
    ],
    ids=range(7),
)
def test_a_wrong_response_is_an_outage(guest, monkeypatch, status, body, message):
    monkeypatch.setattr(guest, "respond", lambda command: (status, body))
    with pytest.raises(Unknown, match=message) as error:
        open_target(guest.address).gather(ROOT)
    assert error.value.cause == "judge"


def test_output_that_stops_short(guest, monkeypatch):
    def respond(command, whole=guest.respond):
        output = json.loads(whole(command)[1])["output"]
        return 200, json.dumps({"output": output[: len(output) // 8 * 4]}).encode()

    monkeypatch.setattr(guest, "respond", respond)
    with pytest.raises(Unknown, match="before it had answered"):
        open_target(guest.address).gather(ROOT * 5)


def test_no_python(guest, monkeypatch):
    monkeypatch.setattr(shipping, "PYTHON", "/usr/bin/python3-missing")
    with pytest.raises(Unknown, match=r"needs /usr/bin/python3.*No such file"):
        open_target(guest.address).home()


def test_nobody_listens():
    with pytest.raises(Unknown, match=r"cannot be reached.*refused"):
        open_target(f"osworld://127.0.0.1:{free_port()}").home()


@pytest.mark.parametrize(("fault", "message"), [("cut", "no whole HTTP response"), ("stall", "stalled")])
def test_a_fault_in_the_middle_of_a_response(guest, fault, message):
    with Relay(guest.server_port) as relay:
        getattr(relay, fault)(after=300, always=True)
        started = time.monotonic()
        with pytest.raises(Unknown, match=message):
            open_target(f"osworld://127.0.0.1:{relay.port}", timeout=2).gather(ROOT * 5)
        assert time.monotonic() - started < 8
