"""What is showing in the accessibility tree."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from ira_dsl.checkers.declare import Doc, Finding, builtin, member, record
from ira_dsl.checkers.desktop.live import ask
from ira_dsl.checkers.desktop.vocabulary import Role, role_name, roles_meant_by, state_names
from ira_dsl.checkers.display import show
from ira_dsl.checkers.state import State
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent, Unknown

SHOWING_ELEMENTS = Limit("showing elements", 20_000, "elements")
CHILDREN = Limit("children of an element", 2_000, "elements")
ELEMENT_TEXT = Limit("text of an element", 1_000_000, "characters")

_CELL_NAME = re.compile(r"(\w+ )?[A-Z]{1,3}\d+")
_SYNONYMS = {
    **dict.fromkeys(("chromium", "google"), "chrome"),
    **dict.fromkeys(("vscode", "vs", "visual", "studio"), "code"),
    "soffice": "libreoffice",
    "nautilus": "files",
}

Application = Mapping[str, Any]


@record("element", 'gui_elements(role="scroll bar", app="libreoffice")[0]', live=True)
class Element:
    """A showing element of the accessibility tree."""

    name: Annotated[str, Doc("Its label.", 'element.name != "Save"')]
    role: Annotated[Role, Doc("What kind of widget it is.", 'element.role == "scroll bar"')]
    app: Annotated[str, Doc("Its application.", 'element.app == "soffice"')]
    value: Annotated[float | None, Doc("A slider's or spin button's number.", "element.value == 0")]
    states: Annotated[
        list[str], Doc("Such as checked, selected, focused, enabled.", '"enabled" in element.states')
    ]
    box: Annotated[list[int], Doc("x, y, width and height on the screen.", "element.box[2] > 0")]

    def __init__(self, app: str, facts: Mapping[str, Any]) -> None:
        self.app = app
        self.name = _tidy(facts["name"])
        self.role = role_name(facts["role"])
        self.value = facts.get("value")
        self.states = state_names(facts["states"])
        self.box = facts.get("box", [])
        self._text: str | None = facts.get("text", "")

    @property
    @member('element.text == ""')
    def text(self) -> str:
        """The text that it holds."""
        if self._text is None:
            raise ELEMENT_TEXT.exceeded(str(self))
        return self._text

    def __str__(self) -> str:
        return f"{self.role} {show(self.name)} in {self.app}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Element) and vars(self) == vars(other)


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _words(names: str) -> set[str]:
    return {_SYNONYMS.get(word, word) for word in re.findall(r"[^\W_]+", names.casefold())}


class Query(NamedTuple):
    """What a rule looks for. `None` matches anything."""

    name: str | None
    role: str | None
    app: str | None

    def __str__(self) -> str:
        named = "" if self.name is None else f" named {show(self.name)}"
        return f"{self.role or 'element'}{named}" + ("" if self.app is None else f" in {show(self.app)}")

    def covers(self, application: Application) -> bool:
        """An application goes by several names: on the bus, as a process, and as a class of windows."""
        return _words(self.app or "") <= _words(" ".join(application["names"]))

    def select(self, applications: Sequence[Application]) -> list[Element]:
        name = None if self.name is None else _tidy(self.name)
        roles = None if self.role is None else roles_meant_by(self.role)
        return [
            Element(application["names"][0], facts)
            for application in applications
            for facts in application["elements"]
            if (roles is None or role_name(facts["role"]) in roles) and name in (None, _tidy(facts["name"]))
        ]

    def could_be_a_cell(self) -> bool:
        by_role = self.role is None or "table cell" in roles_meant_by(self.role)
        return by_role and (self.name is None or bool(_CELL_NAME.fullmatch(self.name)))


def _applications(state: State, query: Query) -> list[Application]:
    return list(filter(query.covers, ask(state, "accessibility").facts["applications"]))


def _unread_parts(applications: Sequence[Application], query: Query) -> Iterator[Unknown]:
    """Why a match may be hidden in an application that has a tree."""
    for application in applications:
        name, gaps = show(application["names"][0]), application["gaps"]
        if "busy" in gaps:
            yield Unknown(f"{name} is busy and did not answer; judge again when it is idle", "target")
        if "elements" in gaps:
            yield SHOWING_ELEMENTS.exceeded("the screen")
        if "children" in gaps:
            yield CHILDREN.exceeded(f"a list in {name}")
        if "grid" in gaps and query.could_be_a_cell():
            yield Unknown(f"the cells in {name} are not read from the screen; use `cell_value`, or a role")


def _silent(applications: Sequence[Application]) -> Iterator[Unknown]:
    for application in applications:
        if "silent" in application["gaps"]:
            yield Unknown(
                f"{show(application['names'][0])} has a window but exposes no accessibility tree for it; "
                "name another application with `app=`, or turn its accessibility on (Chrome and VS Code: "
                "ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility; "
                "Qt: QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1)"
            )


def _raise_any(*reasons: Unknown) -> None:
    if reasons:
        raise max(reasons, key=lambda reason: reason.rank)


def _nearest(applications: Sequence[Application], query: Query) -> str:
    """Say what is showing in place of what was asked for."""
    from difflib import get_close_matches

    if not applications:
        return "; no such application is on the screen" if query.app else ""
    if query.name is None:
        return ""
    elements = {each.name.casefold(): each for each in Query(None, None, None).select(applications)}
    close = get_close_matches(query.name.casefold(), elements, n=1)
    return f"; the nearest is {elements[close[0]]}" if close else ""


def _refuse_empty_app(arguments: Mapping[str, Any]) -> None:
    if arguments.get("app") == "":
        raise ValueError("`app` is empty; name an application, or leave it out")


@builtin('gui_visible(name="File", role="menu", app="libreoffice")', live=True, validate=_refuse_empty_app)
def gui_visible(
    state: State, name: str | None = None, role: Role | None = None, app: str | None = None
) -> Finding:
    """Is an element with exactly this name, and this role ("push button", "dialog", "frame"), showing?"""
    query = Query(name, role, app)
    applications = _applications(state, query)
    if found := query.select(applications):
        return Finding(True, f"{found[0]} is showing")
    _raise_any(*_unread_parts(applications, query), *_silent(applications))
    return Finding(False, f"no {query} is showing{_nearest(applications, query)}")


@builtin(
    'any(e.name.endswith("Calc") for e in gui_elements(role="frame", app="libreoffice"))',
    live=True,
    validate=_refuse_empty_app,
)
def gui_elements(
    state: State, name: str | None = None, role: Role | None = None, app: str | None = None
) -> list[Element]:
    """The showing elements that `gui_visible` would match, in the tree's order."""
    query = Query(name, role, app)
    applications = _applications(state, query)
    found = query.select(applications)
    _raise_any(*_unread_parts(applications, query), *([] if found else _silent(applications)))
    return found


@builtin('"$" in terminal_text()', live=True)
def terminal_text(state: State) -> str:
    """The text in the terminal windows that are showing."""
    terminals = gui_elements(state, role="terminal")
    if not terminals:
        raise Absent("no terminal is showing")
    return "\n".join(terminal.text.rstrip() for terminal in terminals)
