"""Asking a model for JSON of a given shape."""

import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ira_dsl.model.client import Client
from ira_dsl.model.messages import Message
from ira_dsl.outcomes import Unknown

Shape = TypeVar("Shape", bound=BaseModel)

MOST_REPAIRS = 1

_JSON_BLOCK = re.compile(r"^ *```(?:json)?\s*(\{.*?)(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)


def json_in(reply: str) -> str:
    """Return the last fenced object, or else the whole reply. What the model only thought is left out."""
    said = reply.rpartition("</think>")[2]
    blocks: list[str] = _JSON_BLOCK.findall(said)
    return blocks[-1] if blocks else said


def ask_for(shape: type[Shape], client: Client, messages: list[Message]) -> Shape:
    """Raises `Unknown`: a reply that cannot be read is never taken for a verdict."""
    for _ in range(1 + MOST_REPAIRS):
        reply = client.ask(messages).message
        try:
            return shape.model_validate_json(json_in(reply.text))
        except ValidationError as error:
            flaw = "; ".join(f"{'.'.join(map(str, it['loc'])) or 'it'}: {it['msg']}" for it in error.errors())
        messages = [*messages, reply, Message("user", f"Send the ```json block again, mended: {flaw}")]
    raise Unknown(f"the model {client.model} did not answer in the form asked for ({flaw})")
