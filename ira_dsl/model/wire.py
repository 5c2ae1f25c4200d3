"""Conversations as the two OpenAI-compatible APIs spell them. A malformed reply raises one of `MALFORMED`."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ira_dsl.model.messages import Message, Reply, Tool, ToolCall, Usage, image_url

Json = dict[str, Any]

MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError, OverflowError)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "".join(part.get("text") or "" for part in value)
    if value is not None and not isinstance(value, str):
        raise TypeError("text was expected")
    return value or ""


def _usage(body: Json, asked: str, said: str) -> Usage:
    usage = body.get("usage") or {}
    cached = (usage.get(f"{asked}_details") or {}).get("cached_tokens") or 0
    return Usage(int(usage.get(asked) or 0) + int(usage.get(said) or 0), int(cached))


def _call(id: Any, function: Json) -> ToolCall:
    arguments = function.get("arguments") or "{}"
    return ToolCall(
        str(id or "call"),
        _text(function["name"]),
        arguments if isinstance(arguments, str) else json.dumps(arguments),
    )


def _chat_message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.text}
    if message.images:
        pictures = [{"type": "image_url", "image_url": {"url": image_url(image)}} for image in message.images]
        sent["content"] = [{"type": "text", "text": message.text}, *pictures]
    if message.calls:
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.calls
        ]
    return sent | ({"tool_call_id": message.answers} if message.answers else {})


def chat_request(messages: Sequence[Message], tools: Sequence[Tool]) -> Json:
    offered = [{"type": "function", "function": tool._asdict()} for tool in tools]
    return {"messages": list(map(_chat_message, messages))} | ({"tools": offered} if tools else {})


def chat_reply(body: Json) -> Reply:
    choice = body["choices"][0]
    said, finish = choice["message"], choice.get("finish_reason")
    calls = [_call(call.get("id"), call["function"]) for call in said.get("tool_calls") or []]
    refusal = _text(said.get("refusal")) or ("a content filter" if finish == "content_filter" else None)
    message = Message("assistant", _text(said.get("content")), calls=calls)
    return Reply(message, _usage(body, "prompt_tokens", "completion_tokens"), finish == "length", refusal)


def _responses_items(message: Message) -> Iterator[Json]:
    yield from message.reasoning
    if message.role == "tool":
        yield {"type": "function_call_output", "call_id": message.answers, "output": message.text}
    elif message.images:
        pictures = [
            {"type": "input_image", "image_url": image_url(each), "detail": "auto"} for each in message.images
        ]
        yield {"role": message.role, "content": [{"type": "input_text", "text": message.text}, *pictures]}
    elif message.text and message.role == "assistant":
        said = [{"type": "output_text", "text": message.text, "annotations": []}]
        yield {"type": "message", "role": "assistant", "content": said}
    elif message.text:
        yield {"role": message.role, "content": message.text}
    for call in message.calls:
        yield {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}


def responses_request(messages: Sequence[Message], tools: Sequence[Tool]) -> Json:
    """The provider would store the judged machine's files unless told not to."""
    offered = [{"type": "function", "strict": False, **tool._asdict()} for tool in tools]
    items = [item for message in messages for item in _responses_items(message)]
    return {"input": items, "store": False} | ({"tools": offered} if tools else {})


def responses_reply(body: Json) -> Reply:
    output = body["output"]
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    message = Message(
        "assistant",
        _text(parts),
        calls=[_call(item.get("call_id"), item) for item in output if item["type"] == "function_call"],
        reasoning=[item for item in output if item["type"] == "reasoning" and item.get("encrypted_content")],
    )
    stopped_by = (body.get("incomplete_details") or {}).get("reason")
    refusal = "".join(_text(part.get("refusal")) for part in parts)
    refusal = refusal or ("a content filter" if stopped_by == "content_filter" else "")
    usage = _usage(body, "input_tokens", "output_tokens")
    return Reply(message, usage, stopped_by == "max_output_tokens", refusal or None)
