"""What differs in meaning between two versions of a settings file."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from ira_dsl.checkers.display import literal, printable, show
from ira_dsl.checkers.formats import Difference, Selector
from ira_dsl.checkers.settings.catalogue import FOLDER, app_of_file, lookup, lookup_stored
from ira_dsl.checkers.settings.model import MISSING, Settings
from ira_dsl.checkers.settings.readers.dconf import Dconf
from ira_dsl.checkers.settings.structure import structure
from ira_dsl.checkers.settings.syntaxes import required_syntax, settings_of
from ira_dsl.checkers.settings.tree import Tree
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped, equal
from ira_dsl.limits import Limit

COMPARED_SETTINGS = Limit("settings compared or outlined", 250_000, "settings")

_LONGEST_CONDITION = 400
_OUTLINE_LENGTH = 600
# These lie over other settings, so a default that is spelled out in them overrides something.
_OVERLAY = re.compile(r".*/(\.vscode/settings\.json|user\.js)")
_BOUNDARIES = (".", "/", "[")


class View:
    """A file's settings, less what its application keeps there for itself."""

    def __init__(self, content: Content) -> None:
        self.syntax = required_syntax(content.path, None)
        self.settings: Settings = settings_of(content, self.syntax)
        self.app = app_of_file(content.path)
        self._has_defaults = not _OVERLAY.fullmatch(content.path)
        patterns = _bookkeeping().get(content.name, {})
        self._is_ignored = _matcher(patterns.get("ignored", ()))
        self._is_filled_in = _matcher(patterns.get("filled_in", ()))
        self._is_also_compared = _matcher(patterns.get("also", ()))
        self.values: dict[str, Any] = {}
        for count, (key, value) in enumerate(self.settings.entries(), 1):
            COMPARED_SETTINGS.enforce(count, content.path)
            self.values[key] = value

    def is_chosen(self, key: str) -> bool:
        if self._is_ignored(key):
            return False
        if self.app != "chrome":
            return True
        if self._is_also_compared(key):
            return bool(self.values.get(key))
        groups = (key[: end.start()] for end in re.finditer(r"[.\[]|$", key))
        return any((setting := lookup("chrome", group)) and not setting.own_state for group in groups)

    def is_filled_in(self, key: str) -> bool:
        """Would the application write it by itself, where it was not set?"""
        return self._is_filled_in(key) or (self.app == "libreoffice" and not self.is_common(key))

    def is_common(self, key: str) -> bool:
        setting = lookup_stored(self.app, key) if self.app else None
        return bool(setting and setting.meaning)

    def default(self, key: str) -> Any:
        setting = lookup_stored(self.app, key) if self.app and self._has_defaults else None
        return setting.initial if setting else MISSING

    def effective(self, key: str) -> Any:
        if key not in self.values:
            return self.default(key)
        if isinstance(self.settings, Dconf):
            setting = lookup_stored("gnome", key)
            if setting and setting.type != self.settings.types[key]:
                return self.default(key)
        return self.values[key]


def differences(old: Content, new: Content, ignore: Sequence[Selector]) -> Iterator[Difference]:
    was, now = old.parse(View), new.parse(View)
    is_ignored = _matcher(_stored_key(was.app, selector.place or "") for selector in ignore)
    for key in was.values | now.values:
        if _same(was.values.get(key, MISSING), now.values.get(key, MISSING)) and was.app != "gnome":
            continue
        before, after = was.effective(key), now.effective(key)
        if _same(before, after) or is_ignored(key) or not (was.is_chosen(key) or now.is_chosen(key)):
            continue
        if key not in was.values and now.is_filled_in(key):
            continue
        if _is_only_a_container(key, was, now) or _is_only_a_container(key, now, was):
            continue
        message = f"{printable(key)} was {_shown(was, key)}, is now {_shown(now, key)}"
        yield Difference(message, key, _condition(new.path, now, key))
    for key, line in now.settings.repeated.items():
        # To systemd, git and others, an earlier line counts too.
        if not is_ignored(key) and key not in was.settings.repeated:
            yield Difference(f"{printable(key)} is now set twice, again on line {line}", key)


def outline(content: Content) -> str:
    """Long data shows its structure first. Of settings, those that are not defaults, common ones first."""
    view = content.parse(View)
    chosen = [
        key for key in view.values if view.is_chosen(key) and not _same(view.values[key], view.default(key))
    ]
    chosen.sort(key=lambda key: not view.is_common(key))
    shown: list[str] = []
    room = _OUTLINE_LENGTH
    for key in chosen:
        entry = f"{printable(key[:120])} = {show(view.values[key], 1)[:160]}"
        if (room := room - len(entry)) < 0:
            shown.append(f"… {len(chosen) - len(shown):,} more")
            break
        shown.append(entry)
    values = "; ".join(shown) or "none but defaults"
    if room < 0 and view.app is None and isinstance(view.settings, Tree):
        return f"{view.syntax} of the form {structure(view.settings.data)}\nvalues: {values}"
    return f"{view.syntax} settings: {values}"


def _same(left: Any, right: Any) -> bool:
    if equal(left, right):
        return True
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_same, left, right))
    if isinstance(left, Untyped) and isinstance(right, Untyped):
        # `3.10` and `3.1` may be versions, and `007` a code, so only a whole number's `.0` is spelling.
        if _whole(left) is not None and _whole(left) == _whole(right):
            return True
        is_word = left.isalpha() or right.isalpha()
        return is_word and left.as_bool() is not None and left.as_bool() == right.as_bool()
    return bool(left != left and right != right)


def _whole(text: str) -> str | None:
    number = re.fullmatch(r"(-?\d+)(\.0+)?", text.strip())
    return number[1] if number else None


def _is_only_a_container(key: str, empty: View, other: View) -> bool:
    """An empty map or list that has been filled is told by its new entries. Chrome drops empty ones."""
    value = empty.values.get(key)
    if value not in ({}, []) or key in other.values or not isinstance(other.settings, Tree):
        return False
    return empty.app == "chrome" or type(other.settings.get(key)) is type(value)


def _shown(view: View, key: str) -> str:
    value = view.effective(key)
    if key not in view.values:
        return "not set" if value is MISSING else f"not set ({show(value)})"
    return show(value) if value is view.values[key] else f"{show(view.values[key])} (ignored for its type)"


def _condition(path: str, view: View, key: str) -> str | None:
    value = view.effective(key)
    if value is MISSING or (key in view.values and value is not view.values[key]):
        return None
    fallback = "" if view.default(key) is MISSING else f", default={literal(view.default(key))}"
    condition = f"config_eq({literal(path)}, {literal(key)}, {literal(value)}{fallback})"
    return condition if len(condition) <= _LONGEST_CONDITION else None


def _stored_key(app: str | None, key: str) -> str:
    """GNOME's settings can also be named by schema and key."""
    setting = lookup(app, key) if app == "gnome" else None
    return setting.path if setting and setting.path else key


def _matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    split = [_unquoted(pattern).rstrip("/.").split("*") for pattern in patterns]
    return lambda key: any(_covers(parts, _unquoted(key)) for parts in split)


def _unquoted(key: str) -> str:
    return key.replace('"', "").removeprefix("@.")


def _covers(parts: list[str], key: str) -> bool:
    """Is the key, or a group that it is in, these parts with anything between them?"""
    if not key.startswith(parts[0]):
        return False
    rest = key[len(parts[0]) :] + _BOUNDARIES[0]
    if len(parts) == 1:
        return rest.startswith(_BOUNDARIES)
    for part in parts[1:-1]:
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return any(parts[-1] + boundary in rest for boundary in _BOUNDARIES)


@cache
def _bookkeeping() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((FOLDER / "bookkeeping.toml").read_text(encoding="utf-8"))
