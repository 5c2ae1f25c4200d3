"""The protocol, against llama.cpp. `make test-model` sets it up. Nothing here needs a good answer."""

import os
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

import ira_dsl
from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.trace import read_trace
from ira_dsl.model.agent.tools import ReadFile
from ira_dsl.model.client import Client
from ira_dsl.model.messages import Message
from tests.support.judging import make_state
from tests.support.reference import AFTER
from tests.support.sshd import free_port
from tests.support.waiting import wait_until

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def server():
    folder, port = Path(os.environ["IRA_TEST_MODEL_FOLDER"]), free_port()
    command = [folder / "llama/bin/llama-server", "--jinja", "--ctx-size", "8192", "--port", str(port)]
    command += ["--model", folder / "model.gguf", "--mmproj", folder / "mmproj.gguf", "--parallel", "1"]

    def is_ready():
        assert process.poll() is None, f"see {log.name}"
        with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
            return True
        return False

    with (folder / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            wait_until(is_ready, "llama-server")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


@pytest.fixture(autouse=True, params=["chat", "responses"])
def endpoint(request, server, monkeypatch, private_environment):
    monkeypatch.setenv("OPENAI_BASE_URL", server)
    monkeypatch.setenv("IRA_MODEL_API", request.param)
    monkeypatch.setenv("IRA_AGENT_STEPS", "3")
    monkeypatch.setattr("ira_dsl.model.client.REPLY_TOKENS", 200)  # This model can ramble without end.


def test_the_proposer_is_answered_and_nonsense_is_no_success(tmp_path):
    state = make_state(tmp_path / "state", {"note.txt": "Hello"})
    picture = AFTER / "home/user/photo.png"
    result = ira_dsl.judge("Write Goodbye in note.txt.", state, state, model="m", screenshots=[picture])
    assert result.verdict != "success"
    exchanges = read_trace(Path(result.trace)).run.exchanges
    assert exchanges and all("reply" in each for each in exchanges), exchanges[-1]
    assert result.cost.tokens > 1000


def test_the_agent_takes_steps_and_its_history_is_accepted(tmp_path):
    state = make_state(tmp_path / "state", {"note.txt": "Hello"})
    result = ira_dsl.loads('check "~/note.txt says Goodbye"').check(state, model="m")
    (check,) = result.checks
    assert check.route == "agent" and check.steps, check.reason
    assert "gave no answer" not in check.reason
    assert result.cost.model_calls == len(check.steps)


def test_a_tool_call_and_its_result_make_the_round_trip():
    client, tools = Client("m", Ledger()), [ReadFile.described("read_file")]
    messages = [Message("user", "Call the tool read_file with the path note.txt.")]
    called = client.ask(messages, tools).message
    assert [call.name for call in called.calls] == ["read_file"]
    client.ask([*messages, called, Message("tool", "Hello", answers=called.calls[0].id)], tools)
    assert client.ledger.model_calls == 2
