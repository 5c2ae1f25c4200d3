"""A target on which the probe stays running between trips, at the other end of a `Link`."""

import json
import threading
import weakref
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol

from ira_dsl.evidence import FILE_KINDS, Observation, Request
from ira_dsl.limits import EVIDENCE_SIZE
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from ira_dsl.targets.base import Target
from ira_dsl.targets.replies import Cut, Fault, Replies, Stall


class Link(Protocol):
    """The standard streams of a probe that has just been started."""

    def send(self, data: bytes, seconds: float) -> None:
        """Raises `TimeoutError` after so many seconds, and another `OSError` if the link is closed."""

    def receive(self, seconds: float) -> bytes:
        """Return some output, or none at its end. Raises `TimeoutError` after so many seconds."""

    def is_open(self) -> bool: ...

    def last_words(self) -> str:
        """Return the end of the standard error of a probe that has ended."""

    def close(self) -> None: ...


class Conversation:
    """One probe, from its start to the first fault."""

    def __init__(self, link: Link, home: str | None, timeout: float) -> None:
        self.link, self._timeout = link, timeout
        self.close = weakref.finalize(self, link.close)
        self._opening = shipping.opening_message(home, EVIDENCE_SIZE)
        self._replies = Replies(link.receive, self._opening["mark"], timeout, EVIDENCE_SIZE)
        self._live_sources_sent = False

    def greet(self) -> str:
        """Start the probe, and return the target's `~`."""
        try:
            self._send(self._opening)
            return self._replies.home()
        except Cut:
            if last_words := self.link.last_words():
                raise Cut(shipping.failure_to_start(last_words)) from None
            raise

    def ask(self, requests: Sequence[Request]) -> list[Observation]:
        sources = {}
        if not self._live_sources_sent and any(request.kind not in FILE_KINDS for request in requests):
            sources, self._live_sources_sent = shipping.sources(live=True), True
        self._send({"requests": list(requests), "sources": sources})
        return self._replies.observations(requests)

    def _send(self, message: dict[str, Any]) -> None:
        try:
            self.link.send(json.dumps(message).encode() + b"\n", self._timeout)
        except TimeoutError:
            raise Stall(f"stalled: it took no request within {self._timeout:g} s") from None
        except OSError:
            raise Cut("closed the connection") from None


class ResidentTarget(Target):
    """Threads may share one; their trips take turns."""

    live = True

    def __init__(self, name: str, home: str | None, timeout: float) -> None:
        self.name = name
        self._home, self._timeout = home, timeout
        self._conversation: Conversation | None = None
        self._lock = threading.RLock()

    @abstractmethod
    def _open_link(self) -> Link:
        """Start `shipping.loader()` on the machine. Raises `Unknown`, with the cause."""

    def home(self) -> str:
        with self._lock:
            if self._home is None:
                self._trip([])
            assert self._home is not None
            return self._home

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        with self._lock:
            return self._trip(requests)

    def close(self) -> None:
        with self._lock:
            conversation, self._conversation = self._conversation, None
            if conversation is not None:
                conversation.close()

    def _trip(self, requests: Sequence[Request], *, may_repeat: bool = True) -> list[Observation]:
        if self._conversation is not None and not self._conversation.link.is_open():
            self.close()
        was_idle = self._conversation is not None
        try:
            return self._attempt(requests)
        except Fault as fault:
            # A connection dropped while idle, as when a VM is reverted, looks like a stall.
            worth_repeating = was_idle or not isinstance(fault, Stall)
            # Input may have been given already, and must not be given twice.
            if may_repeat and worth_repeating and all(request.kind != "input" for request in requests):
                return self._trip(requests, may_repeat=False)
            raise Unknown(f"{self.name} {fault}") from None

    def _attempt(self, requests: Sequence[Request]) -> list[Observation]:
        try:
            if self._conversation is None:
                self._conversation = Conversation(self._open_link(), self._home, self._timeout)
                self._home = self._conversation.greet()
            return self._conversation.ask(requests) if requests else []
        except BaseException:
            self.close()  # or what is left of this reply would be taken for the next one's
            raise
