"""A conversation with a model, whichever API carries it."""

import base64
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str
    """JSON, if the model wrote it well."""


class Tool(NamedTuple):
    name: str
    description: str
    parameters: dict[str, Any]


class Usage(NamedTuple):
    tokens: int
    cached: int


@dataclass
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    images: list[bytes] = field(default_factory=list)
    """Only a user's message can carry them."""

    calls: list[ToolCall] = field(default_factory=list)
    answers: str | None = None
    """The id of the call whose result this is."""

    reasoning: list[dict[str, Any]] = field(default_factory=list)
    """Opaque items that a reasoning model wants back with its next turn."""


class Reply(NamedTuple):
    message: Message
    usage: Usage
    is_cut_off: bool
    refusal: str | None


def image_url(image: bytes) -> str:
    kind = "jpeg" if image.startswith(b"\xff\xd8") else "png"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
