"""Reading settings files in rules."""

from collections.abc import Mapping
from typing import Any

from ira_dsl.checkers.declare import Finding, builtin
from ira_dsl.checkers.display import kind_of, show
from ira_dsl.checkers.settings.model import MISSING, Settings
from ira_dsl.checkers.settings.syntaxes import SYNTAXES, SyntaxName, required_syntax, settings_of
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import Untyped, equal
from ira_dsl.outcomes import Absent, Unknown


def _validate(constants: Mapping[str, Any]) -> None:
    path, key, named = constants.get("path"), constants.get("key"), constants.get("format")
    if isinstance(key, str) and (named or isinstance(path, str)):
        try:
            syntax = required_syntax(path or "", named)
        except ValueError:
            return  # `format` may be given by an expression.
        if syntax in SYNTAXES and SYNTAXES[syntax].is_tree:
            from ira_dsl.checkers.settings.tree import validate_key

            validate_key(key)


@builtin('config("~/settings.json", "editor.tabSize") == 2', validate=_validate)
def config(
    state: State, path: str, key: str | None = None, default: Any = MISSING, format: SyntaxName | None = None
) -> Any:
    """A value in a settings file, or with no key the whole file. `key` is a top-level key or JMESPath, in INI
    `section.key`. `default` stands for an absent key or file."""
    return _read(state, path, key, default, format)[0]


@builtin('config_eq("~/settings.json", "editor.minimap.enabled", True, default=True)', validate=_validate)
def config_eq(
    state: State, path: str, key: str, value: Any, default: Any = MISSING, format: SyntaxName | None = None
) -> Finding:
    """Is `config(path, key, ...)` equal to `value`?"""
    found, stored = _read(state, path, key, default, format)
    holds = equal(found, value)
    detail = f"{key} in {path} is {'' if stored else 'not set, so it is '}{show(found)}"
    if holds:
        return Finding(True, detail)
    if kind_of(found) != kind_of(value) and not isinstance(found, Untyped):
        return Finding(False, f"{detail} ({kind_of(found)}), expected {show(value)} ({kind_of(value)})")
    return Finding(False, f"{detail}, expected {show(value)}")


@builtin('dconf_type("~/.config/dconf/user", "/org/gnome/desktop/session/idle-delay") == "u"', internal=True)
def dconf_type(state: State, path: str, key: str) -> str:
    """The GVariant type of a value in a dconf database. GLib ignores one that is not the schema's."""
    from ira_dsl.checkers.settings.readers.dconf import Dconf

    settings = settings_of(state.read(path), "dconf")
    if not isinstance(settings, Dconf) or key not in settings.types:
        raise Absent(f"{path} has no key {key}")
    return settings.types[key]


@builtin('gvariant("uint32 300") == 300', internal=True)
def gvariant(text: str) -> Any:
    """The value that `gsettings get` or `dconf read` printed."""
    from ira_dsl.checkers.settings.gvariant_text import parse_gvariant

    try:
        return parse_gvariant(text)
    except ValueError as error:
        raise Absent(f"{show(text)} is not a GVariant: {error}") from None


def _read(
    state: State, path: str, key: str | None, default: Any, named: SyntaxName | None
) -> tuple[Any, bool]:
    """Return the value, and whether the file holds it. A broken file has no default."""
    try:
        syntax = required_syntax(path, named)
    except ValueError as error:
        raise Unknown(str(error)) from None
    try:
        content = state.read(path)
    except Absent:
        if default is MISSING or _is_in_the_way(state, path):
            raise
        return default, False
    settings = settings_of(content, syntax)
    if key is None:
        return settings.data, True
    found = settings.get(key)
    if found is not MISSING:
        return found, True
    if default is MISSING:
        raise Absent(f"{path} has no key {key}{_similar_key(settings, key)}")
    return default, False


def _is_in_the_way(state: State, path: str) -> bool:
    """A folder or a pipe where the file belongs is a broken file, not a missing one."""
    try:
        return bool(state.facts("stat", path)["kind"] != "file")
    except Absent:
        return False


def _similar_key(settings: Settings, key: str) -> str:
    names = settings.data if isinstance(settings.data, dict) else ()
    wanted = key.casefold()
    return next((f", but has {show(name)}" for name in names if name.strip().casefold() == wanted), "")
