import json
import time

import pytest

from ira_dsl.engine.judging import Ledger
from ira_dsl.model.client import Client
from ira_dsl.model.messages import Message, Tool
from ira_dsl.outcomes import Unknown
from tests.support.model_server import Raw, call, chat_body
from tests.support.sshd import free_port

HELLO = [Message("system", "Be brief."), Message("user", "Hello", [b"\x89PNG"])]
TOOLS = [Tool("look", "Look.", {"type": "object"})]


def ask(messages=HELLO, **options):
    return Client("m", Ledger()).ask(messages, TOOLS, **options)


@pytest.mark.parametrize(("api", "path"), [("chat", "/v1/chat/completions"), ("responses", "/v1/responses")])
def test_both_apis_carry_calls_and_count_tokens(model, monkeypatch, api, path):
    monkeypatch.setenv("IRA_MODEL_API", api)
    model.script(call("look", at="it"), "Done.")
    client = Client("m", Ledger())
    first = client.ask(HELLO, TOOLS).message
    assert first.calls == [("c1", "look", '{"at": "it"}')]
    assert client.ask([*HELLO, first, Message("tool", "seen", answers="c1")], TOOLS).message.text == "Done."
    assert (client.ledger.model_calls, client.ledger.tokens, client.ledger.cached_tokens) == (2, 220, 80)
    assert model.paths == [path] * 2
    assert "data:image/png;base64,iVBORw==" in json.dumps(model.requests[0])


def test_a_model_that_needs_responses_gets_it_and_nothing_is_stored(model):
    model.script(Raw(400, "Function tools are not supported here. Use /v1/responses."), call("look"), "Done.")
    ask([*HELLO, ask().message])
    assert model.paths[1:] == ["/v1/responses"] * 2
    assert model.requests[-1]["store"] is False
    assert "sealed" in json.dumps(model.requests[-1]["input"])


def test_refused_parameters_are_dropped_and_stay_so(model):
    model.script(Raw(400, "Unsupported value: 'temperature'"), Raw(400, "max_tokens is too large"), "a", "b")
    assert [ask().message.text, ask().message.text] == ["a", "b"]
    assert model.requests[0]["temperature"] == 0
    assert set(model.requests[-1]) == {"model", "messages", "tools"}


@pytest.mark.parametrize(
    "fault",
    [Raw(429, ""), Raw(500, ""), Raw(200, "<html>"), Raw(200, {"choices": []}), Raw(200, "null"), " \n"],
)
def test_a_passing_fault_is_tried_again_three_times(model, fault):
    model.script(fault, fault, fault, "ok")
    assert ask().message.text == "ok"
    model.otherwise = fault
    with pytest.raises(Unknown, match="gave no answer"):
        ask()
    assert len(model.requests) == 8


def test_pauses_grow_and_heed_the_server(model, monkeypatch):
    pauses = []
    monkeypatch.setattr("ira_dsl.model.client.RETRY_PAUSES", (1, 2, 4))
    monkeypatch.setattr("ira_dsl.model.client.time.sleep", pauses.append)
    model.script(Raw(503, ""), Raw(429, "", (("Retry-After", "9"),)), Raw(503, ""), "ok")
    ask()
    assert pauses == [1, 9, 4]


def test_no_pause_runs_past_the_deadline(model):
    model.script(Raw(429, "", (("Retry-After", "50"),)), "ok")
    with pytest.raises(Unknown, match="429"):
        ask(deadline=time.monotonic() + 40)


def test_a_refusal_is_not_tried_again(model):
    model.otherwise = Raw(200, chat_body("", finish="content_filter"))
    with pytest.raises(Unknown, match="refused"):
        ask()
    assert len(model.requests) == 1


def test_a_cut_off_reply_says_so(model):
    model.script(Raw(200, chat_body("", finish="length")))
    assert ask().is_cut_off


def test_the_key_is_in_no_message_or_record(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    model.script(Raw(401, "Incorrect API key: sk-very-secret"))
    client = Client("m", Ledger())
    with pytest.raises(Unknown, match="401") as raised:
        client.ask(HELLO)
    assert "very-secret" not in f"{raised.value} {client.ledger}"


def test_a_server_that_is_not_there_is_an_outage(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    with pytest.raises(Unknown, match="could not be reached"):
        ask()


def test_with_no_endpoint_the_message_says_what_to_set():
    with pytest.raises(Unknown, match="OPENAI_API_KEY"):
        ask()


def test_a_reply_that_trickles_in_is_given_up(model, monkeypatch):
    monkeypatch.setenv("IRA_MODEL_TIMEOUT", "0.3")
    model.otherwise = Raw(200, " " * 3000, seconds_per_byte=0.02)
    with pytest.raises(Unknown, match="timed out"):
        ask()


def test_an_impossible_token_count_is_malformed(model):
    model.script(Raw(200, chat_body("no") | {"usage": {"prompt_tokens": float("inf")}}), "ok")
    assert ask().message.text == "ok"
