"""One round trip: the order in which its requests are answered, and the form of an answer."""

from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

from .reply import Refusal, Reply

Asked = Tuple[str, Sequence[str]]
"""A request's kind and arguments."""

Answer = Tuple[Dict[str, Any], Optional[bytes], Optional[str], str]
"""The fields of an observation: facts, blob, problem and message."""

# `read` is first, so that `hash` and `stat` of its path describe the same bytes.
_FILE_KINDS = ("read", "stat", "hash", "glob", "tree")
SLOW_FILE_KINDS = ("hash", "glob", "tree")
# The screen as the agent left it; then pending writes reach the disk; input, which changes things, is last.
_ORDER = ("screenshot", "settle", "unsaved", *_FILE_KINDS, "any other", "input")


def in_order(requests: Sequence[Asked]) -> List[int]:
    kinds = [kind if kind in _ORDER else "any other" for kind, _ in requests]
    return sorted(range(len(requests)), key=lambda index: _ORDER.index(kinds[index]))


def answers(
    requests: Sequence[Asked], observe_file: Callable[..., Reply], observe_live: Callable[..., Reply]
) -> Iterator[Tuple[int, Answer]]:
    """Yield each request's index with its answer."""
    for index in in_order(requests):
        kind, args = requests[index]
        yield index, answer_of(observe_file if kind in _FILE_KINDS else observe_live, kind, *args)


def answer_of(handler: Callable[..., Reply], kind: str, *args: str) -> Answer:
    try:
        facts, blob = handler(kind, *args)
    except Refusal as refusal:
        return {}, None, refusal.problem, str(refusal)
    except Exception as error:
        return {}, None, "judge", f"the `{kind}` probe failed: {type(error).__name__}: {error}"
    return facts, blob, None, ""
