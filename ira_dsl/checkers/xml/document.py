"""Running an XPath on a document, within a time limit."""

import math
from functools import cached_property
from typing import Any, Literal, NamedTuple

from lxml import etree

from ira_dsl.checkers.office.package import XML_TREE_SIZE, Package, parse_xml
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.xml.xpath import degree, fitted
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent, Unknown

XPATH_TEXT = Limit("text selected by an XPath", 64 * MB, "bytes")

# libxml2 cannot be interrupted. What may take more steps than this runs in a process that can be ended.
_STEPS_IN_PROCESS = 10**9

Wanted = Literal["count", "texts", "places"]


class Selection(NamedTuple):
    holds: bool
    nodes: int | None
    """How many it selects; None for an XPath that gives a number, a text or a truth value."""

    values: list[Any]


class Document:
    def __init__(self, data: bytes, subject: str) -> None:
        XML_TREE_SIZE.enforce(len(data), subject)
        self.data = data
        self.subject = subject

    @cached_property
    def root(self) -> Any:
        return parse_xml(self.data, self.subject)

    @cached_property
    def bindings(self) -> dict[str, set[str]]:
        bindings: dict[str, set[str]] = {}
        declarations: Any = etree.iterwalk(self.root, events=("start-ns",))
        for _, (prefix, namespace) in declarations:
            bindings.setdefault(prefix or "", set()).add(namespace)
        return bindings

    @cached_property
    def size(self) -> int:
        """About the number of nodes, or more where long texts make each step slow."""
        if b"<!ENTITY" in self.data.replace(b"\0", b""):
            return _STEPS_IN_PROCESS
        return self.data.count(b"<") + self.data.count(b"=") + len(self.data) // 256

    def select(self, xpath: str, wanted: Wanted) -> Selection:
        namespaces = {prefix: min(names) for prefix, names in self.bindings.items() if prefix}
        try:
            query = etree.XPath(
                fitted(xpath, self.bindings),
                namespaces=namespaces,
                regexp=False,
                smart_strings=wanted == "places",
            )
            found = query(self.root)
        except etree.XPathError as error:
            raise Unknown(f"{xpath} cannot be evaluated on {self.subject}: {error}") from None
        if isinstance(found, list):
            values = (
                self._texts(found) if wanted == "texts" else self._places(found) if wanted == "places" else []
            )
            return Selection(bool(found), len(found), values)
        if wanted == "places":
            raise Unknown(f"{xpath} gives a value, not a place in {self.subject}")
        if isinstance(found, float) and math.isnan(found):
            raise Absent(f"{xpath} is not a number in {self.subject}")
        return Selection(bool(found), None, [found])

    def _texts(self, nodes: list[Any]) -> list[str]:
        texts, length = [], 0
        for node in nodes:
            texts.append(_text(node))
            length += len(texts[-1])
            XPATH_TEXT.enforce(length, self.subject)
        return texts

    def _places(self, nodes: list[Any]) -> list[tuple[int, str]]:
        """Name each node by an element's index in the document, and `@name`, `text()` or nothing."""
        indices = {element: index for index, element in enumerate(self.root.iter())}
        places = []
        for node in nodes:
            if isinstance(node, etree._ElementUnicodeResult):
                owner: Any = node.getparent()
                part = f"@{node.attrname}" if node.is_attribute else "text()"
                places.append((indices[owner.getparent() if node.is_tail else owner], part))
            elif node in indices:
                places.append((indices[node], ""))
        return places


def select(content: Content, part: str | None, xpath: str, wanted: Wanted) -> Selection:
    document = document_of(content, part)
    if document.size ** degree(xpath) <= _STEPS_IN_PROCESS:
        return document.select(xpath, wanted)
    from ira_dsl.checkers.files.isolation import isolated

    return isolated(
        f"{xpath} on {document.subject}", _select_in, document.data, document.subject, xpath, wanted
    )


def _select_in(data: bytes, subject: str, xpath: str, wanted: Wanted) -> Selection:
    return Document(data, subject).select(xpath, wanted)


def document_of(content: Content, part: str | None = None) -> Document:
    documents = content.parse(_no_documents)
    if part not in documents:
        documents[part] = _whole_file(content) if part is None else _member(content, part.lstrip("/"))
    return documents[part]


def _no_documents(content: Content) -> dict[str | None, Document]:
    return {}


def _whole_file(content: Content) -> Document:
    if content.data.startswith(b"PK\x03\x04"):
        raise Absent(f"{content.path} is a zip file, not XML; name one of its members with part=")
    return Document(content.data, content.path)


def _member(content: Content, part: str) -> Document:
    package, subject = content.parse(Package), f"{part} in {content.path}"
    XML_TREE_SIZE.enforce(package.info(part).file_size, subject)
    return Document(package.read(part), subject)


def _text(node: Any) -> str:
    if isinstance(node, str):
        return node
    if isinstance(node, tuple):
        return str(node[1])
    return "".join(node.itertext()) if len(node) else node.text or ""
