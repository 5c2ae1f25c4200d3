"""Matching the items of two versions of a sequence, so that an insertion does not shift what follows."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import TypeAlias, TypeVar

Line = TypeVar("Line")
Pair: TypeAlias = tuple[int | None, int | None]
"""An index in the old and one in the new sequence; `None` where an item was inserted or deleted."""

# Stretches with more pairs than this are matched by position, which keeps the time linear.
_SEARCHED_PAIRS = 10_000
_ANCHOR_ROUNDS = 8
_LEAST_LIKENESS = 0.3


def _anchors(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range
) -> list[tuple[int, int]]:
    """Return the longest ascending chain of the items that occur equally often in both stretches."""
    counts = Counter(old[index] for index in left)
    places: dict[Hashable, list[int]] = {}
    for index in reversed(right):
        places.setdefault(new[index], []).append(index)
    even = {item for item, found in places.items() if len(found) == counts[item]}
    usable = {item for item in even if counts[item] == 1 and item} or even
    ends: list[int] = []
    chains: list[int] = []
    links: list[tuple[int, int, int]] = []
    for index in left:
        if old[index] in usable:
            other = places[old[index]].pop()
            size = bisect_left(ends, other)
            links.append((index, other, chains[size - 1] if size else -1))
            ends[size : size + 1], chains[size : size + 1] = [other], [len(links) - 1]
    chain, link = [], chains[-1] if chains else -1
    while link >= 0:
        index, other, link = links[link]
        chain.append((index, other))
    return chain[::-1]


def _common(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range, rounds: int
) -> Iterator[tuple[int, int]]:
    most = min(len(left), len(right))
    head = next((at for at in range(most) if old[left[at]] != new[right[at]]), most)
    tail = next((at for at in range(most - head) if old[left[~at]] != new[right[~at]]), most - head)
    yield from zip(left[:head], right[:head], strict=True)
    inner_left, inner_right = left[head : len(left) - tail], right[head : len(right) - tail]
    if inner_left and inner_right:
        yield from _common_within(old, new, inner_left, inner_right, rounds)
    yield from zip(left[len(left) - tail :], right[len(right) - tail :], strict=True)


def _common_within(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range, rounds: int
) -> Iterator[tuple[int, int]]:
    at, other_at = left.start, right.start
    anchors = _anchors(old, new, left, right) if rounds else []
    for index, other in anchors:
        if at < index and other_at < other:
            yield from _common(old, new, range(at, index), range(other_at, other), rounds - 1)
        yield index, other
        at, other_at = index + 1, other + 1
    if anchors:
        yield from _common(old, new, range(at, left.stop), range(other_at, right.stop), rounds - 1)
    elif len(left) * len(right) <= _SEARCHED_PAIRS:
        matcher = SequenceMatcher(None, old[at : left.stop], new[other_at : right.stop], autojunk=False)
        for index, other, size in matcher.get_matching_blocks():
            yield from ((at + index + step, other_at + other + step) for step in range(size))


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Yield the indices of equal items, in order. This is a patience diff."""
    return _common(old, new, range(len(old)), range(len(new)), _ANCHOR_ROUNDS)


def _likeness(old: frozenset[str], new: frozenset[str]) -> float:
    shared = len(old & new)
    return shared / (len(old) + len(new) - shared) + shared / min(len(old), len(new)) if shared else 0


def _edited(old: Sequence[str], new: Sequence[str], left: range, right: range) -> list[tuple[int, int]]:
    """Pair texts that share many words, the most alike first, keeping their order."""
    if not 1 < len(left) * len(right) <= _SEARCHED_PAIRS:
        return []
    old_words = {index: frozenset(old[index][:2000].casefold().split()) for index in left}
    new_words = {index: frozenset(new[index][:2000].casefold().split()) for index in right}
    scored = sorted(
        (-_likeness(old_words[one], new_words[other]), one, other) for one in left for other in right
    )
    chosen: list[tuple[int, int]] = []
    for score, one, other in scored:
        if -score >= 2 * _LEAST_LIKENESS and all((one - a) * (other - b) > 0 for a, b in chosen):
            chosen.append((one, other))
    return sorted(chosen)


def _gaps(
    matched: list[tuple[int, int]], left: range, right: range
) -> Iterator[tuple[range, range, Pair | None]]:
    """Yield the unmatched stretches before each match, with that match, and those after the last."""
    at, other_at = left.start, right.start
    for index, other in matched:
        yield range(at, index), range(other_at, other), (index, other)
        at, other_at = index + 1, other + 1
    yield range(at, left.stop), range(other_at, right.stop), None


def align(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Pair equal texts, then similar ones, then what is left between them by position."""
    if old == new:
        return [(index, index) for index in range(len(old))]
    pairs: list[Pair] = []
    for left, right, same in _gaps(list(common(old, new)), range(len(old)), range(len(new))):
        if left or right:
            for rest, other_rest, similar in _gaps(_edited(old, new, left, right), left, right):
                pairs += zip_longest(rest, other_rest)
                pairs += [similar] if similar else []
        if same:
            pairs.append(same)
    return pairs


def align_lines(old: Sequence[Line], new: Sequence[Line], text: Callable[[Line], str]) -> list[Pair]:
    """Pair a table's rows or columns: in place, unless some were added or removed."""
    if len(old) == len(new):
        return [(index, index) for index in range(len(old))]
    return align(list(map(text, old)), list(map(text, new)))
