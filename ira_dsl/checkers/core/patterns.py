"""Regular expressions."""

import math
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any

from ira_dsl.checkers.declare import Checked, builtin
from ira_dsl.checkers.display import show
from ira_dsl.checkers.effort import CHARACTERS_PER_STEP, TEXT_LENGTH, spend
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent, Unknown

PATTERN_TIME = Limit("the time of a regular expression", 2, "seconds")
PATTERN_SIZE = Limit("a regular expression with its counts written out", 20_000, "characters", "judge")

_PART = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]?|\{\s*(\d+)[\d\s,]*\}|."


def _unrolled_size(pattern: str) -> int:
    """`regex` writes a counted repeat out in memory, and nested counts multiply."""
    if re.search(r"\(\?(#|\w*x)", pattern):  # Comments could hide brackets, so every count may nest.
        counts = re.findall(r"\{(\d{1,12})", re.sub(r"\s", "", pattern))
        return math.prod(max(int(count), 1) for count in counts)
    sizes, last = [0], 0
    for part in re.finditer(_PART, pattern):
        if part[0] == "(":
            sizes.append(0)
            continue
        if part[1]:
            added = last * max(int(part[1][:12]) - 1, 0)
            last += added
        else:
            added = last = sizes.pop() + 1 if part[0] == ")" and len(sizes) > 1 else 1
        sizes[-1] += added
        if sizes[-1] > PATTERN_SIZE.most:
            break
    return sum(sizes)


@lru_cache(maxsize=64)
def _compiled(pattern: str) -> Any:
    """`regex`, unlike `re`, can time out."""
    import regex

    if max(len(pattern), _unrolled_size(pattern)) > PATTERN_SIZE.most:
        raise ValueError(str(PATTERN_SIZE.exceeded("it")))
    try:
        return regex.compile(pattern, cache_pattern=False)
    except Exception as error:  # Its parser raises more than `regex.error`.
        raise ValueError(f"mend the regular expression: {error}") from None


Pattern = Annotated[str, Checked("pattern", _compiled)]


def _matches_in(text: str, pattern: str) -> Iterator[Any]:
    spend()
    started = time.thread_time()
    try:
        # The time-out counts all threads, so the others are not invited to run at every match.
        for match in _compiled(pattern).finditer(text, timeout=PATTERN_TIME.most, concurrent=False):
            spend(1, however_long=True)
            yield match
    except (TimeoutError, MemoryError) as error:
        spend(however_long=True)
        if isinstance(error, TimeoutError) and time.thread_time() - started < PATTERN_TIME.most / 4:
            raise Unknown(f"the judge was too busy to match the pattern {show(pattern)}") from None
        raise PATTERN_TIME.exceeded(f"the pattern {show(pattern)}") from None
    spend(however_long=True)


@builtin('matches("Order 66", r"(?i)^order \\d+$")')
def matches(text: str, pattern: Pattern) -> bool:
    """Does the regular expression match anywhere in the text?"""
    return next(_matches_in(text, pattern), None) is not None


@builtin('find_all("a1 b22", r"\\d+") == ["1", "22"]')
def find_all(text: str, pattern: Pattern) -> list[Any]:
    """Every match; with one group in the pattern that group, with several a list of them."""
    found = []
    for match in _matches_in(text, pattern):
        groups = match.groups("") or (match[0],)
        spend(len(groups) + sum(map(len, groups)) // CHARACTERS_PER_STEP)
        found.append(groups if len(groups) > 1 else groups[0])
    return found


@builtin('substitute("a  b", r"\\s+", " ") == "a b"')
def substitute(text: str, pattern: Pattern, replacement: str) -> str:
    """The text with every match replaced; `\\1` stands for a group."""
    pieces, position, added = [], 0, 0
    references = replacement.count("\\")
    for match in _matches_in(text, pattern):
        added += len(replacement) + references * max(end - start for start, end in match.regs)
        TEXT_LENGTH.enforce(added, "the result")
        try:
            pieces += [
                text[position : match.start()],
                match.expand(replacement) if references else replacement,
            ]
        except Exception as error:  # As in `_compiled`.
            raise Absent(f"the replacement {show(replacement)} does not fit the pattern: {error}") from None
        position = match.end()
    return "".join([*pieces, text[position:]])
