"""Asks an OpenAI-compatible endpoint. Whatever goes wrong is `Unknown`: an outage is never a failure."""

import json
import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ira_dsl.engine.judging import Ledger
from ira_dsl.model import wire
from ira_dsl.model.messages import Message, Reply, Tool
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.archive import digest
from ira_dsl.targets.watchdog import watchdog

RETRY_PAUSES = (1.0, 2.0, 4.0)
LONGEST_PAUSE = 60.0
REPLY_TOKENS = 16_000

_PASSING_STATUSES = (408, 409, 429)


class _Passing(Exception):
    """A fault that may be gone on the next try."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.pause = pause


class _Dialect:
    """The API and parameters that one model takes, learnt from its refusals."""

    def __init__(self, api: str | None) -> None:
        self.is_fixed = api is not None
        self._speak(api or "chat")

    def _speak(self, api: str) -> None:
        self.api = api
        self.parameters: dict[str, Any] = {"temperature": 0}
        if api == "chat":
            self.parameters["max_completion_tokens"] = REPLY_TOKENS
        else:
            self.parameters |= {"max_output_tokens": REPLY_TOKENS, "include": ["reasoning.encrypted_content"]}

    def adapt(self, complaint: str) -> bool:
        """Return whether there is something else to try."""
        complaint = complaint.lower()
        if self.api == "chat" and not self.is_fixed and "responses" in complaint:
            self._speak("responses")
            return True
        named = next((name for name in self.parameters if name in complaint), None)
        if named is None and "max_tokens" in complaint:  # Servers also say so of its other names.
            named = next((name for name in self.parameters if name.startswith("max_")), None)
        self.parameters = {name: value for name, value in self.parameters.items() if name != named}
        return named is not None


_DIALECTS: dict[tuple[str | None, ...], _Dialect] = {}


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("IRA_MODEL_TIMEOUT") or 300)) <= threading.TIMEOUT_MAX:
            return seconds
    raise UsageError("IRA_MODEL_TIMEOUT must be a number of seconds")


class Client:
    """Every exchange, and its tokens, goes into `ledger`."""

    def __init__(self, model: str, ledger: Ledger) -> None:
        self.model, self.ledger = model, ledger
        self._base_url, self._key = (
            os.environ.get("OPENAI_BASE_URL") or None,
            os.environ.get("OPENAI_API_KEY"),
        )
        api = os.environ.get("IRA_MODEL_API") or None
        if api not in (None, "chat", "responses"):
            raise UsageError("IRA_MODEL_API must be chat or responses")
        self._dialect = _DIALECTS.setdefault((self._base_url, model, api), _Dialect(api))
        self._timeout = _timeout()

    def ask(
        self, messages: Sequence[Message], tools: Sequence[Tool] = (), *, deadline: float | None = None
    ) -> Reply:
        """Return a reply that has text or a call, or was cut off. `deadline` is by `time.monotonic`."""
        for pause in (*RETRY_PAUSES, None):
            try:
                return self._attempt(messages, tools, deadline)
            except _Passing as fault:
                wait = min(max(pause or 0, fault.pause), LONGEST_PAUSE)
                if pause is None or (deadline is not None and time.monotonic() + wait > deadline):
                    raise self._outage(messages, str(fault)) from None
                time.sleep(wait)
        raise AssertionError("the last try returns or raises")

    def _attempt(self, messages: Sequence[Message], tools: Sequence[Tool], deadline: float | None) -> Reply:
        text = self._post(messages, tools, deadline)
        try:
            reply = (wire.chat_reply if self._dialect.api == "chat" else wire.responses_reply)(
                json.loads(text)
            )
        except (*wire.MALFORMED, RecursionError):
            raise _Passing(f"its reply is malformed: {text[:120]!r}") from None
        self.ledger.model_calls += 1
        self.ledger.tokens += reply.usage.tokens
        self.ledger.cached_tokens += reply.usage.cached
        self._record(messages, reply=self._stored(reply.message), **reply.usage._asdict())
        if reply.refusal:
            raise self._outage(messages, f"it refused: {reply.refusal}")
        if not (reply.message.text.strip() or reply.message.calls or reply.is_cut_off):
            raise _Passing("its reply is empty")
        return reply

    def _post(self, messages: Sequence[Message], tools: Sequence[Tool], deadline: float | None) -> str:
        if not self._key and not self._base_url:
            raise self._outage(messages, "set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        import openai

        timeout = (
            self._timeout if deadline is None else max(1, min(self._timeout, deadline - time.monotonic()))
        )
        with openai.OpenAI(
            base_url=self._base_url, api_key=self._key or "none", max_retries=0, timeout=timeout
        ) as api:
            while True:
                is_chat = self._dialect.api == "chat"
                body = (wire.chat_request if is_chat else wire.responses_request)(messages, tools)
                body |= {"model": self.model, **self._dialect.parameters}
                try:
                    with watchdog(timeout, api.close):  # Gateways keep a stalled request alive with spaces.
                        path = "/chat/completions" if is_chat else "/responses"
                        return api.post(path, cast_to=str, body=body)
                except TimeoutError:
                    raise _Passing(f"its reply timed out after {timeout:g} s") from None
                except openai.APIStatusError as error:
                    complaint = f"it answered {error.status_code}: {error.response.text[:400]}"
                    if error.status_code in _PASSING_STATUSES or error.status_code >= 500:
                        raise _Passing(complaint, _retry_after(error.response.headers)) from None
                    if error.status_code not in (400, 404, 422) or not self._dialect.adapt(complaint):
                        raise self._outage(messages, complaint) from None
                except openai.OpenAIError as error:
                    raise _Passing(f"it could not be reached: {error.__cause__ or error}") from None

    def _outage(self, messages: Sequence[Message], why: str) -> Unknown:
        why = why.replace(self._key, "[key]") if self._key and len(self._key) > 4 else why
        self._record(messages, error=why)
        return Unknown(f"the model {self.model} gave no answer: {why}")

    def _record(self, messages: Sequence[Message], **outcome: Any) -> None:
        self.ledger.exchanges.append(
            {"model": self.model, "messages": list(map(self._stored, messages)), **outcome}
        )

    def _stored(self, message: Message) -> dict[str, Any]:
        images = {digest(image): image for image in message.images}
        self.ledger.attachments |= images
        calls = [call._asdict() for call in message.calls]
        return {"role": message.role, "text": message.text, "images": list(images), "calls": calls}


def _retry_after(headers: Any) -> float:
    with suppress(ValueError):
        return float(headers.get("retry-after") or 0)
    return 0
