"""Walking one application's accessibility tree, a level at a time.

Only plain calls on single elements are made. `Cache.GetItems`, which libatspi and pyatspi use, crashes
LibreOffice, and `Collection.GetMatches` hangs it in a spreadsheet.
"""

import math
import time
from typing import Any, Dict, Iterator, List, Sequence, Set, Tuple

from ._dbus import Bus, BusError, NoReply, get_property
from ._dbus_wire import Call

MOST_ELEMENTS = 20_000
MOST_CHILDREN = 2_000
LONGEST_TEXT = 1_000_000

Reference = Tuple[str, str]
"""An element's bus name and object path."""

ATSPI = "org.a11y.atspi."
ACCESSIBLE = ATSPI + "Accessible"
_NULL = "/org/a11y/atspi/null"
_SHOWING = 1 << 25
_TABLE, _DOCUMENT_SPREADSHEET = 55, 92
_SCREEN_COORDINATES = 0
_ELEMENTS_AT_A_TIME = 200


class Node:
    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.facts: Dict[str, Any] = {}
        self.children: List[Node] = []
        self.parent_role = 0

    def method(self, interface: str, member: str, signature: str = "", *args: Any) -> Call:
        return Call(*self.reference, ATSPI + interface, member, signature, args)

    def attribute(self, interface: str, name: str) -> Call:
        return get_property(*self.reference, ATSPI + interface, name)

    def showing(self) -> Iterator[Dict[str, Any]]:
        """The facts of this element and of all below it, in the tree's order."""
        stack = [self]
        while stack:
            node = stack.pop()
            if node.facts:
                yield node.facts
                stack += reversed(node.children)


class Walk:
    """`gaps` says what was left unread: `busy`, `elements`, `children`, `grid` or `silent`."""

    def __init__(self, bus: Bus, end: float, room: int) -> None:
        self._bus, self._end, self.room = bus, end, room
        self._seen: Set[Reference] = set()
        self.gaps: Set[str] = set()
        self.name = ""

    def windows(self, application: Reference) -> List[Node]:
        root = Node(application)
        try:
            calls = [root.attribute("Accessible", "Name"), root.method("Accessible", "GetChildren")]
            name, children = self._ask(calls)
            self.name = name or ""
            queue = self._adopt(root, children or [])[:]
            while queue:
                batch, queue = queue[:_ELEMENTS_AT_A_TIME], queue[_ELEMENTS_AT_A_TIME:]
                queue += self._read(self._only_showing(batch))
        except NoReply:
            self.gaps.add("busy")
        return [window for window in root.children if window.facts]

    def _ask(self, calls: Sequence[Call]) -> List[Any]:
        """An error gives None: the element has just gone, or lacks the feature."""
        if time.monotonic() > self._end:
            raise NoReply
        return [None if isinstance(reply, BusError) else reply for reply in self._bus.call_all(calls)]

    def _ask_each(self, wanted: Sequence[Dict[str, Call]]) -> List[Dict[str, Any]]:
        replies = iter(self._ask([call for calls in wanted for call in calls.values()]))
        answered = [{key: next(replies) for key in calls} for calls in wanted]
        return [{key: value for key, value in each.items() if value is not None} for each in answered]

    def _only_showing(self, nodes: List[Node]) -> List[Tuple[Node, int]]:
        replies = self._ask([node.method("Accessible", "GetState") for node in nodes])
        states = [sum(word << 32 * place for place, word in enumerate(words or ())) for words in replies]
        showing = [(node, bits) for node, bits in zip(nodes, states) if bits & _SHOWING]
        if len(showing) > self.room:
            self.gaps.add("elements")
            del showing[self.room :]
        self.room -= len(showing)
        return showing

    def _read(self, showing: List[Tuple[Node, int]]) -> List[Node]:
        """Fill in the elements' facts, and return their children."""
        outlines = self._ask_each([_outline_calls(node) for node, _ in showing])
        details = self._ask_each([_detail_calls(node, each) for (node, _), each in zip(showing, outlines)])
        below: List[Node] = []
        for (node, states), outline, detail in zip(showing, outlines, details):
            role = outline.get("role", 0)
            if outline.get("count", 0) > MOST_CHILDREN:
                is_grid = role == _TABLE and node.parent_role == _DOCUMENT_SPREADSHEET
                self.gaps.add("grid" if is_grid else "children")
            children = detail.pop("children", [])
            if len(detail.get("text", "")) > LONGEST_TEXT:
                detail["text"] = None
            if not math.isfinite(detail.get("value", 0)):
                del detail["value"]
            node.facts = {"name": outline.get("name", ""), "role": role, "states": states, **detail}
            below += self._adopt(node, children)
        return below

    def _adopt(self, parent: Node, children: List[List[str]]) -> List[Node]:
        for bus_name, path in children:
            if path == _NULL:
                self.gaps.add("silent")
            elif (bus_name, path) not in self._seen:
                self._seen.add((bus_name, path))
                child = Node((bus_name, path))
                child.parent_role = parent.facts.get("role", 0)
                parent.children.append(child)
        return parent.children


def _outline_calls(node: Node) -> Dict[str, Call]:
    return {
        "name": node.attribute("Accessible", "Name"),
        "role": node.method("Accessible", "GetRole"),
        "count": node.attribute("Accessible", "ChildCount"),
        "interfaces": node.method("Accessible", "GetInterfaces"),
    }


def _detail_calls(node: Node, outline: Dict[str, Any]) -> Dict[str, Call]:
    offered = {
        "Text": ("text", node.method("Text", "GetText", "ii", 0, -1)),
        "Component": ("box", node.method("Component", "GetExtents", "u", _SCREEN_COORDINATES)),
        "Value": ("value", node.attribute("Value", "CurrentValue")),
    }
    calls = dict(offered[name] for name in offered if ATSPI + name in outline.get("interfaces", ()))
    if 0 < outline.get("count", 0) <= MOST_CHILDREN:
        calls["children"] = node.method("Accessible", "GetChildren")
    return calls
