"""GIMP's `gimprc` and `sessionrc`: nested S-expressions."""

import re
from typing import Any

from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.settings.escapes import unescape
from ira_dsl.checkers.settings.model import SETTINGS_ENTRIES, Broken
from ira_dsl.checkers.settings.spellings import Atom
from ira_dsl.checkers.settings.tree import Tree
from ira_dsl.checkers.state import Content
from ira_dsl.limits import NESTING

_TOKEN = re.compile(r'\#[^\n]*+|"(?:[^"\\]++|\\.)*+"|[()"]|[^\s()"#]++', re.DOTALL)
# Of any other name, the last one wins.
_REPEATED = frozenset({"session-info", "gimp-dock", "book", "dockable"})


class _Form:
    """`(name atom ... (form) ...)`, while it is being read."""

    def __init__(self) -> None:
        self.atoms: list[str] = []
        self.children: dict[str, Any] = {}

    def add(self, child: "_Form") -> None:
        name, *atoms = child.atoms
        value: Any = atoms[0] if len(atoms) == 1 else atoms
        if child.children:
            value = ({"value": value} if atoms else {}) | child.children
        if name in _REPEATED:
            self.children.setdefault(str(name), []).append(value)
        else:
            self.children[str(name)] = value


def read_gimprc(content: Content) -> Tree:
    text = text_of(content)
    SETTINGS_ENTRIES.enforce(text.count("("), content.path)
    open_forms = [_Form()]
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "(":
            NESTING.enforce(len(open_forms), content.path)
            open_forms.append(_Form())
        elif token[0] == "#":
            continue
        elif len(open_forms) == 1 or token == '"' or (token == ")" and not open_forms[-1].atoms):
            raise Broken.at(text, match.start(), "expected (name value)")
        elif token == ")":
            closed = open_forms.pop()
            open_forms[-1].add(closed)
        else:
            open_forms[-1].atoms.append(unescape(token[1:-1], "bfnrt0") if token[0] == '"' else Atom(token))
    if len(open_forms) > 1:
        raise Broken("a parenthesis is never closed")
    return Tree(open_forms[0].children, content.path)
