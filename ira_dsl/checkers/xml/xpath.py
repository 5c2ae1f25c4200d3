"""XPath 1.0 as text: checking it, and fitting its names to a document's namespaces."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

FUNCTIONS = frozenset(
    {"boolean", "false", "lang", "not", "true", "ceiling", "floor", "number", "round", "sum"}
    | {"count", "id", "last", "local-name", "name", "namespace-uri", "position"}
    | {"concat", "contains", "normalize-space", "starts-with", "string", "string-length", "translate"}
    | {"substring", "substring-after", "substring-before"}
)
_NODE_TYPES = frozenset({"comment", "node", "processing-instruction", "text"})

_NAME = r"[^\W\d][\w.\-\u00b7\u0300-\u036f]*+"
_TOKEN = re.compile(
    rf"""'[^']*+'|"[^"]*+"|(?P<name>{_NAME}(?::(?:{_NAME}|\*))?|\*)(?=\s*+(?P<next>\(|::)?)"""
    r"|\d++\.?\d*+|\.\d++|\.\.|//|::|[!<>]=|\S"
)
_ENDS_OPERAND = re.compile(r"""['")\].\d]""")


class Token(NamedTuple):
    text: str
    role: str
    """`element` or `attribute` for a name test, `function`, `axis`, `root` where a path starts, or empty."""


@lru_cache(maxsize=256)
def tokens_of(xpath: str) -> tuple[Token, ...]:
    return tuple(_tokens(xpath))


def _tokens(xpath: str) -> Iterator[Token]:
    """After an operand, `*` and names such as `div` are operators (XPath 1.0, section 3.7)."""
    after_operand, axis = False, "child"
    for match in _TOKEN.finditer(xpath):
        text, role = match[0], ""
        if match["name"] and not after_operand:
            tested = "attribute" if axis in ("attribute", "namespace") else "element"
            role = {"(": "function", "::": "axis"}.get(match["next"], tested)
        elif text in ("/", "//") and not after_operand:
            role = "root"
        after_operand = role in ("element", "attribute") or bool(_ENDS_OPERAND.match(text))
        if text != "::":
            axis = text if role == "axis" else "attribute" if text == "@" else "child"
        yield Token(text, role)


def validate_xpath(xpath: str) -> None:
    """libxml2 finds an unknown function or variable only when it gets there, so they are looked for here."""
    for token in tokens_of(xpath):
        if token.text == "$":
            raise ValueError("an XPath has no variables; put the value in with an f-string")
        if token.role == "function" and token.text not in FUNCTIONS | _NODE_TYPES:
            raise ValueError(f"XPath 1.0 has no function {token.text}; it has {', '.join(sorted(FUNCTIONS))}")
    if sum({"(": 1, ")": -1}.get(token.text, 0) for token in tokens_of(xpath)):
        raise ValueError("the XPath's parentheses do not match")
    try:
        etree.XPath(xpath, regexp=False)
        etree.XPath(fitted(xpath, {}), regexp=False)(etree.Element("empty"))
    except etree.XPathError as error:
        raise ValueError(f"it is not XPath 1.0: {error}") from None


def fitted(xpath: str, bindings: Mapping[str, set[str]]) -> str:
    """Make each name match what is spelled so in a document with these namespaces for each prefix.

    XPath has no default namespace, and one namespace for each prefix. Elsewhere we test `name()`.
    """
    return " ".join(_fitted_name(token, bindings) for token in tokens_of(xpath))


def _fitted_name(token: Token, bindings: Mapping[str, set[str]]) -> str:
    if token.role not in ("element", "attribute") or token.text == "*":
        return token.text
    prefix, _, name = token.text.rpartition(":")
    if prefix:
        is_plain = prefix == "xml" or len(bindings.get(prefix, ())) == 1
    else:
        is_plain = token.role == "attribute" or "" not in bindings
    if is_plain:
        return token.text
    return f"*[starts-with(name(), '{prefix}:')]" if name == "*" else f"*[name() = '{token.text}']"


def degree(xpath: str) -> int:
    """Bound the cost of an XPath as a power of the number of nodes.

    Every sweep over the document can be repeated for each node of another. Merging or comparing two sets
    of nodes is quadratic even with no sweep.
    """
    sweeps = [
        token
        for token in tokens_of(xpath)
        if token.role in ("root", "axis") or token.text in ("//", "..", "id")
    ]
    return max(len(sweeps), 1) + 1
