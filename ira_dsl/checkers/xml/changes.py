"""What differs between two versions of an XML file, whatever its prefixes, quoting and indentation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from lxml import etree

from ira_dsl.checkers.display import literal, printable, show
from ira_dsl.checkers.formats import Difference, Selector
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.xml.document import document_of, select
from ira_dsl.limits import Limit

COMPARED_NODES = Limit("nodes of an XML file that is compared", 1_000_000, "nodes")

_OUTLINED_NAMES = 14


class _Version:
    def __init__(self, content: Content, ignore: Sequence[Selector]) -> None:
        self.root = document_of(content).root
        COMPARED_NODES.enforce(self.root.xpath("count(//*) + count(//@*)"), content.path)
        self.ignored: set[tuple[Any, str]] = set()
        self._steps: dict[Any, str] = {}
        if ignore:
            elements = list(self.root.iter())
            for selector in ignore:
                places = select(content, None, selector.place or "", "places").values
                self.ignored.update((elements[index], part) for index, part in places)

    def path(self, element: Any) -> str:
        """Return an XPath that selects just this element."""
        parent = element.getparent()
        if parent is None:
            return f"/{_name(element)}"
        if element not in self._steps:
            names = {child: _name(child) for child in parent.iterchildren("*")}
            totals, seen = Counter(names.values()), Counter[str]()
            for child, name in names.items():
                seen[name] += 1
                self._steps[child] = name if totals[name] == 1 else f"{name}[{seen[name]}]"
        return f"{self.path(parent)}/{self._steps[element]}"

    def children(self, element: Any) -> list[Any]:
        return [child for child in element.iterchildren("*") if (child, "") not in self.ignored]

    def attributes(self, element: Any) -> dict[str, str]:
        return {name: value for name, value in element.items() if (element, f"@{name}") not in self.ignored}

    def text(self, element: Any) -> list[str]:
        """Return the text between the children that count. Where all of it is blank, it is indentation."""
        if (element, "text()") in self.ignored:
            return []
        pieces = [[element.text or ""]]
        for child in element:
            if isinstance(child.tag, str) and (child, "") not in self.ignored:
                pieces.append([])
            pieces[-1].append(child.tail or "")
        texts = ["".join(piece) for piece in pieces]
        if not any(text.strip() for text in texts):
            return []
        texts[0] = texts[0].lstrip()
        texts[-1] = texts[-1].rstrip()
        return texts


def differences(old: Content, new: Content, ignore: Sequence[Selector]) -> Iterator[Difference]:
    was, now = _Version(old, ignore), _Version(new, ignore)

    def compare(before: Any, after: Any) -> Iterator[Difference]:
        if after is None:
            yield Difference(f"{printable(was.path(before))} is gone", was.path(before))
        elif before is None:
            yield Difference(f"{printable(now.path(after))} is new", now.path(after))
        elif before.tag != after.tag:
            yield Difference(printable(f"{was.path(before)} is now {after.tag}"))
        else:
            attributes = was.attributes(before), now.attributes(after)
            for name in attributes[0] | attributes[1]:
                if (values := [each.get(name) for each in attributes])[0] != values[1]:
                    yield _changed(new.path, f"{now.path(after)}/{_attribute_step(name)}", *values)
            if (texts := (was.text(before), now.text(after)))[0] != texts[1]:
                yield _changed(new.path, f"{now.path(after)}/text()", *map("".join, texts))
            for pair in zip_longest(was.children(before), now.children(after)):
                yield from compare(*pair)

    if (was.root, "") not in was.ignored or (now.root, "") not in now.ignored:
        yield from compare(was.root, now.root)


def outline(content: Content) -> str:
    root = document_of(content).root
    counts: Counter[str] = Counter()
    samples: dict[str, Any] = {}
    for element in islice(root.iter("*"), COMPARED_NODES.most):
        counts[element.tag] += 1
        samples.setdefault(element.tag, element)
    described = [
        _described(element, counts[tag]) for tag, element in islice(samples.items(), _OUTLINED_NAMES)
    ]
    return printable(f"XML: {'; '.join(described)}{'; …' if len(samples) > _OUTLINED_NAMES else ''}")


def _described(element: Any, count: int) -> str:
    attributes = [f"@{etree.QName(name).localname[:30]}" for name in islice(element.keys(), 4)]
    text = [literal(element.text.strip()[:30])] if (element.text or "").strip() else []
    return " ".join([_name(element)[:40], *([f"×{count}"] if count > 1 else []), *attributes, *text])


def _changed(file: str, place: str, before: str | None, after: str | None) -> Difference:
    shown = ["not there" if value is None else show(value) for value in (before, after)]
    condition = None
    if after and "'" not in after and len(after) <= 200 and after == " ".join(after.split()):
        test = f"normalize-space({place}) = '{after}'"
        condition = f"xml_match({literal(file)}, {literal(test)})"
    return Difference(f"{printable(place)} was {shown[0]}, is now {shown[1]}", place, condition)


def _name(element: Any) -> str:
    local = etree.QName(element).localname
    return f"{element.prefix}:{local}" if element.prefix else local


def _attribute_step(name: str) -> str:
    return f"@*[local-name() = '{etree.QName(name).localname}']" if name.startswith("{") else f"@{name}"
