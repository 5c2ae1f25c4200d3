"""Asking a model for JSON of a given shape."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ira_dsl.model.client import Client
from ira_dsl.model.messages import Message
from ira_dsl.model.proposer.rulefile import last_block
from ira_dsl.outcomes import Unknown

Shape = TypeVar("Shape", bound=BaseModel)

MOST_REPAIRS = 1


def ask_for(shape: type[Shape], client: Client, messages: list[Message]) -> Shape:
    """Raises `Unknown`: a reply that cannot be read is never taken for a verdict."""
    for _ in range(1 + MOST_REPAIRS):
        reply = client.ask(messages).message
        try:
            return shape.model_validate_json(last_block(reply.text)[1])
        except ValidationError as error:
            flaw = "; ".join(f"{'.'.join(map(str, it['loc'])) or 'it'}: {it['msg']}" for it in error.errors())
        messages = [*messages, reply, Message("user", f"Send the ```json block again, mended: {flaw}")]
    raise Unknown(f"the model {client.model} did not answer in the form asked for ({flaw})")
