"""Formulas as trees."""

from functools import lru_cache
from typing import NamedTuple

from ira_dsl.checkers.display import show
from ira_dsl.checkers.spreadsheets.formulas.tokens import Token, canonical, tokenize
from ira_dsl.checkers.spreadsheets.limits import FORMULA_DEPTH
from ira_dsl.outcomes import Unknown

_BINDING = dict.fromkeys(("=", "<>", "<", "<=", ">", ">="), 1) | {
    "&": 2,
    "+": 3,
    "-": 3,
    "*": 4,
    "/": 4,
    "^": 5,
}
_SIGN = 6
_END = Token("end", "")


class Node(NamedTuple):
    kind: str
    """A kind of token, or `list` for `{1,2}` and `(A1,B2)`. Operators are of the kind `function`."""

    text: str
    operands: tuple["Node", ...] = ()


@lru_cache(maxsize=1024)
def parse_formula(formula: str) -> Node:
    return _Parser(formula).whole()


class _Parser:
    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._unread = [_END, *reversed(list(tokenize(canonical(formula.removeprefix("=")))))]

    def whole(self) -> Node:
        items = self._items("", 0)
        return items[0] if len(items) == 1 else Node("list", "", items)

    def _items(self, closing: str, depth: int) -> tuple[Node, ...]:
        items = [] if closing and self._next_is(closing) else [self._expression(0, depth)]
        while self._next_is(",", ";"):
            self._unread.pop()
            items.append(self._expression(0, depth))
        if not self._next_is(closing):
            raise self._unsupported()
        self._unread.pop()
        return tuple(items)

    def _expression(self, binding: int, depth: int) -> Node:
        FORMULA_DEPTH.enforce(depth, "a formula")
        left = self._operand(depth + 1)
        while self._next_is("%") or _BINDING.get(self._unread[-1].text, 0) > binding:
            depth += 1
            FORMULA_DEPTH.enforce(depth, "a formula")
            sign = self._unread.pop().text
            if sign == "%":
                left = Node("function", "/", (left, Node("number", "100")))
            else:
                left = Node("function", sign, (left, self._expression(_BINDING[sign], depth)))
        return left

    def _operand(self, depth: int) -> Node:
        kind, text = self._unread.pop()
        if kind == "function":
            return Node(kind, text[:-1], self._items(")", depth))
        if text in ("(", "{"):
            items = self._items(")" if text == "(" else "}", depth)
            return items[0] if len(items) == 1 else Node("list", "", items)
        if text in ("-", "+"):
            operand = self._expression(_SIGN, depth)
            return operand if text == "+" else Node("function", "-", (Node("number", "0"), operand))
        if kind in ("text", "number", "reference", "name", "error"):
            return Node(kind, text)
        raise self._unsupported()

    def _next_is(self, *texts: str) -> bool:
        return self._unread[-1].text in texts

    def _unsupported(self) -> Unknown:
        return Unknown(f"the formula {show(self._formula)} uses syntax that is not evaluated here")
