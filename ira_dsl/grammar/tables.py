"""The parser's tables, which lark builds from `ira.lark`.

Importing lark takes longer than a whole check, so they are shipped in `tables.json`. After a change to the
grammar they are built on every start, until `python -m ira_dsl.grammar.tables` has stored them again.
"""

import json
import zlib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

GRAMMAR = Path(__file__).with_name("ira.lark")
STORED = Path(__file__).with_name("tables.json")

END, OTHERWISE = "$END", "$ELSE"


class Tables(NamedTuple):
    checksum: int
    patterns: dict[str, str]
    """The regular expression of each named terminal. Every other terminal is called as it is spelled."""

    rules: list[list[Any]]
    """What each reduces to, from how many symbols, and its method of `Builder` if it makes a node."""

    starts: dict[str, int]
    states: list[dict[str, int]]
    """For each symbol the next state, or `~n` to reduce by rule n."""


def _checksum() -> int:
    return zlib.crc32(GRAMMAR.read_text(encoding="utf-8").encode())


def build() -> Tables:
    """lark numbers states differently in each run, so they are numbered here in the order reached."""
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    starts = ["header", "expression"]
    lark = Lark(GRAMMAR.read_text(encoding="utf-8"), parser="lalr", start=starts, keep_all_tokens=True)
    table = lark.parser.parser._parse_table
    spelled = {each.name: each.pattern.value for each in lark.terminals if each.pattern.type == "str"}
    reached = [table.start_states[start] for start in starts]
    rules: list[Any] = []

    def number(item: Any, known: list[Any]) -> int:
        if item not in known:
            known.append(item)
        return known.index(item)

    def reduction(rule: Any) -> list[Any]:
        name, length = str(rule.origin.name), len(rule.expansion)
        makes_no_node = name.startswith("_") or (rule.options.expand1 and length == 1)
        return [name, length, rule.alias or (None if makes_no_node else name)]

    states = []
    for state in reached:
        row = {
            spelled.get(symbol, str(symbol)): (
                number(argument, reached) if action is Shift else ~number(reduction(argument), rules)
            )
            for symbol, (action, argument) in sorted(table.states[state].items())
        }
        for usual, _ in Counter(action for action in row.values() if action < 0).most_common(1):
            row = {symbol: action for symbol, action in row.items() if action != usual} | {OTHERWISE: usual}
        states.append(row)
    patterns = {each.name: each.pattern.to_regexp() for each in lark.terminals if each.name not in spelled}
    return Tables(_checksum(), patterns, rules, {start: at for at, start in enumerate(starts)}, states)


@cache
def load() -> Tables:
    stored = Tables(**json.loads(STORED.read_bytes()))
    return stored if stored.checksum == _checksum() else build()


if __name__ == "__main__":
    STORED.write_text(json.dumps(build()._asdict(), separators=(",", ":")) + "\n", encoding="utf-8")
