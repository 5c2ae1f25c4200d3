"""A scripted OpenAI-compatible server on loopback. The `model` fixture points the product at one.

model.script("some text", call("evaluate", expression="..."), Raw(429, "slow down"))
model.otherwise = lambda request: "..."      # for when the script has run out
model.requests                               # the bodies that it was sent
"""

import json
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

TOKENS_ASKED, TOKENS_SAID, TOKENS_CACHED = 100, 10, 40


class Call(NamedTuple):
    tool: str
    arguments: str


class Raw(NamedTuple):
    """A reply as it stands. A body that is not text is sent as JSON."""

    status: int
    body: Any
    headers: tuple[tuple[str, str], ...] = ()
    seconds_per_byte: float = 0


def call(tool: str, /, **arguments: Any) -> Call:
    return Call(tool, json.dumps(arguments))


def rules_block(text: str) -> str:
    return f"```ira\n{text}\n```"


def _usage(asked: str, said: str) -> dict:
    return {asked: TOKENS_ASKED, said: TOKENS_SAID, f"{asked}_details": {"cached_tokens": TOKENS_CACHED}}


def chat_body(reply: str | Call, finish: str = "stop") -> dict:
    message: dict = {"role": "assistant", "content": reply}
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": reply.arguments}
        message |= {
            "content": "I look.",
            "tool_calls": [{"id": "c1", "type": "function", "function": function}],
        }
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return {"choices": [choice], "usage": _usage("prompt_tokens", "completion_tokens")}


def _responses_body(reply: str | Call) -> dict:
    if isinstance(reply, Call):
        item = {"type": "function_call", "call_id": "c1", "name": reply.tool, "arguments": reply.arguments}
    else:
        item = {"type": "message", "content": [{"type": "output_text", "text": reply}]}
    thought = {"type": "reasoning", "id": "r1", "summary": [], "encrypted_content": "sealed"}
    return {"output": [thought, item], "usage": _usage("input_tokens", "output_tokens")}


class ModelServer(ThreadingHTTPServer):
    """A reply is text, a `Call`, a `Raw`, or a function of the request that gives one of them."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests: list[dict] = []
        self.paths: list[str] = []
        self.replies: deque = deque()
        self.otherwise: Any = Raw(400, "the script has run out")

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/v1"

    def script(self, *replies: Any) -> None:
        self.replies.extend(replies)

    def sent(self, index: int = -1) -> str:
        """All the text of one Chat Completions request."""
        contents = [message["content"] for message in self.requests[index]["messages"]]
        return "\n".join(each if isinstance(each, str) else each[0]["text"] for each in contents)


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        reply = self.server.replies.popleft() if self.server.replies else self.server.otherwise
        reply = reply(request) if callable(reply) else reply
        if not isinstance(reply, Raw):
            reply = Raw(200, (_responses_body if self.path.endswith("/responses") else chat_body)(reply))
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for header in (
                ("Content-Type", "application/json"),
                ("Content-Length", len(body)),
                *reply.headers,
            ):
                self.send_header(*header)
            self.end_headers()
            for piece in (bytes([byte]) for byte in body) if reply.seconds_per_byte else [body]:
                self.wfile.write(piece)
                threading.Event().wait(reply.seconds_per_byte)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def running_model() -> Iterator[ModelServer]:
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
