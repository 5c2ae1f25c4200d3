"""The contract that every source of evidence keeps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from ira_dsl.evidence import Observation, Request

DEFAULT_HOME = "/home/user"


class Target(ABC):
    """A machine, or something that stands for one. It connects on first use, and again after a fault."""

    name: str
    """How traces and messages call it. It holds no secret."""

    live: bool
    """Whether there are, or were when it was recorded, processes and a screen to look at."""

    @abstractmethod
    def home(self) -> str:
        """Return the absolute path of `~`. Raises `Unknown` if the target cannot be reached."""

    @abstractmethod
    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        """Answer each request afresh, in one round trip. Raises `Unknown` if the whole trip fails."""

    def note_on_home(self) -> str | None:
        """Say so if `~` is known not to exist, as it may have been put in the wrong place."""
        return None

    def close(self) -> None:  # noqa: B027 - most targets hold nothing open
        """Release the connection, and end whatever was started on the target."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
