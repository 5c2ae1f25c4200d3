"""AT-SPI's roles and states. Their positions are the numbers that travel on the bus."""

from typing import Annotated

from ira_dsl.checkers.declare import Checked
from ira_dsl.checkers.values import Tolerant

_ROLES = """
invalid, accelerator label, alert, animation, arrow, calendar, canvas, check box, check menu item,
color chooser, column header, combo box, date editor, desktop icon, desktop frame, dial, dialog,
directory pane, drawing area, file chooser, filler, focus traversable, font chooser, frame, glass pane,
html container, icon, image, internal frame, label, layered pane, list, list item, menu, menu bar,
menu item, option pane, page tab, page tab list, panel, password text, popup menu, progress bar,
push button, radio button, radio menu item, root pane, row header, scroll bar, scroll pane, separator,
slider, spin button, split pane, status bar, table, table cell, table column header, table row header,
tearoff menu item, terminal, text, toggle button, tool bar, tool tip, tree, tree table, unknown, viewport,
window, extended, header, footer, paragraph, ruler, application, autocomplete, editbar, embedded, entry,
chart, caption, document frame, heading, page, section, redundant object, form, link, input method window,
table row, tree item, document spreadsheet, document presentation, document text, document web,
document email, comment, list box, grouping, image map, notification, info bar, level bar, title bar,
block quote, audio, video, definition, article, landmark, log, marquee, math, rating, timer, static,
math fraction, math root, subscript, superscript, description list, description term, description value,
footnote, content deletion, content insertion, mark, suggestion, push button menu, switch
"""
_STATES = """
invalid, active, armed, busy, checked, collapsed, defunct, editable, enabled, expandable, expanded,
focusable, focused, has tooltip, horizontal, iconified, modal, multi line, multiselectable, opaque, pressed,
resizable, selectable, selected, sensitive, showing, single line, stale, transient, vertical, visible,
manages descendants, indeterminate, required, truncated, animated, invalid entry, supports autocompletion,
selectable text, is default, visited, checkable, has popup, read only
"""
ROLES = [name.strip() for name in _ROLES.split(",")]
STATES = [name.strip() for name in _STATES.split(",")]


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name)).lower()


_SPELLINGS = {_letters(role): role for role in ROLES} | {"button": "push button", "tab": "page tab"}

# Toolkits disagree on which of these a widget is, so a rule that names one means any of them.
_KIN = {
    "push button": {"toggle button", "push button menu"},
    "dialog": {"alert", "file chooser", "color chooser", "font chooser"},
    "menu item": {"check menu item", "radio menu item"},
    "window": {"frame", "dialog"},
}


def known_role(name: str) -> str:
    """Give AT-SPI's spelling of a role, which may be written `push-button` or `PushButton` too."""
    if _letters(name) not in _SPELLINGS:
        from difflib import get_close_matches

        close = get_close_matches(name.lower(), ROLES, n=3, cutoff=0.5) or ["push button", "dialog", "label"]
        raise ValueError(f"there is no role {name!r}; try {' or '.join(map(repr, close))}")
    return _SPELLINGS[_letters(name)]


def roles_meant_by(name: str) -> set[str]:
    role = known_role(name)
    return {role, *_KIN.get(role, ())}


class RoleName(str, Tolerant):
    """A role, equal to its other spellings."""

    __slots__ = ()

    def same_as(self, other: object) -> bool:
        return isinstance(other, str) and _SPELLINGS.get(_letters(other)) == str(self)


Role = Annotated[str, Checked("role", known_role)]


def role_name(number: int) -> RoleName:
    return RoleName(ROLES[number] if 0 <= number < len(ROLES) else "unknown")


def state_names(bits: int) -> list[str]:
    return [name for position, name in enumerate(STATES) if bits >> position & 1]
