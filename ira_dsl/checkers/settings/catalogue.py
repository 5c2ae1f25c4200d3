"""The catalogue: each application's settings, with their types and defaults."""

import json
import posixpath
import re
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from ira_dsl.checkers.declare import Doc, builtin, member, record
from ira_dsl.checkers.settings.model import MISSING
from ira_dsl.checkers.settings.spellings import Atom, VlcValue, plain_path
from ira_dsl.checkers.values import Declared, Untyped, equal, is_list, is_number
from ira_dsl.outcomes import Absent

App = Literal["chrome", "thunderbird", "vlc", "vscode", "gimp", "libreoffice", "gnome"]
APPS: tuple[str, ...] = get_args(App)

FOLDER = Path(__file__).parents[2] / "stdlib_rules" / "catalogue"

_FILES = {
    "chrome": r".*/(Preferences|Secure Preferences|Local State)",
    "thunderbird": r".*/\.?(thunderbird|icedove)/.*/(prefs|user)\.js",
    "vlc": r".*/vlcrc",
    "vscode": r".*/(\.vscode|(Code[^/]*|VSCodium)/User(/profiles/[^/]+)?)/settings\.json",
    "gimp": r".*/(gimprc|sessionrc)",
    "libreoffice": r".*/registrymodifications\.xcu",
    "gnome": r".*/dconf/user",
}
# A default equals all that the same value would if it were read from the file.
_STORED_AS: dict[str, type[str]] = {"vlc": VlcValue, "gimp": Atom, "libreoffice": Untyped}
# Thunderbird numbers its accounts, and lists their defaults under one name.
_NUMBERED = re.compile(r"^(mail\.(?:server|identity|smtpserver|account))\.(?:server|id|smtp|account)\d+\.")
# gsettings takes a schema that is used at many paths as `schema:/path/`.
_RELOCATED = re.compile(r"([\w.-]+):(/\S*/) (\S+)")
_GVARIANT_KINDS = {
    "b": "bool",
    "d": "number",
    "s": "text",
    "o": "text",
    "(": "list",
    "a": "list",
    "a{": "map",
}


@record("setting", 'catalogue("vlc", "qt-continue")')
@dataclass(frozen=True)
class Setting:
    """What the catalogue knows of one of an application's settings."""

    key: Annotated[
        str, Doc("Its name, as the application's library takes it.", 'setting.key == "qt-continue"')
    ]
    type: Annotated[
        str,
        Doc(
            "bool, integer, number, text, list, map or any; for GNOME the GVariant type.",
            'setting.type != "b"',
        ),
    ]
    meaning: Annotated[str, Doc("What it does; empty for a rare setting.", '"resume" in setting.meaning')] = (
        ""
    )
    values: Annotated[
        list[Any], Doc("The values to choose from; empty if any will do.", "2 in setting.values")
    ] = field(default_factory=list)
    path: Annotated[str, Doc("The key that `config` reads it by.", 'setting.path == "qt-continue"')] = ""
    bounds: list[float] | None = None
    """The least and the greatest value, where the application ignores any other."""

    strict: bool = False
    """Does the application ignore what is not among `values`?"""

    own_state: bool = False
    """Does the application keep it for itself, with no way for a person to choose it?"""

    initial: Any = MISSING
    """The default; `MISSING` where it depends on the machine."""

    def __str__(self) -> str:
        return self.key

    @property
    @member("setting.default == 1")
    def default(self) -> Any:
        """Its value when it is not set; absent where that depends on the machine."""
        if self.initial is MISSING:
            raise Absent(f"{self.key} is not set, and its default depends on the machine")
        return self.typed(self.initial)

    @member("setting.typed(2) == 2")
    def typed(self, value: Any) -> Any:
        """The same value, but shown as the number or switch that it is, though its file has only text."""
        meant = self._read(value)
        return Declared(value, meant) if isinstance(value, Untyped) and not isinstance(meant, str) else value

    @member('setting.accepts(2) and not setting.accepts("always")')
    def accepts(self, value: Any) -> bool:
        """Would the application use this stored value, rather than ignore it for its type or range?"""
        kind, value = self._kind(), self._read(value)
        if not _is_of_kind(value, kind) or (self.bounds and not self.bounds[0] <= value <= self.bounds[1]):
            return False
        chosen = value if is_list(value) else [value]
        return not self.strict or all(any(equal(item, each) for each in self.values) for item in chosen)

    def _read(self, value: Any) -> Any:
        like = {"bool": True, "integer": 0, "number": 0}.get(self._kind())
        return value.read_like(like) if isinstance(value, Untyped) else value

    def _kind(self) -> str:
        if self.type in ("bool", "integer", "number", "text", "list", "map", "any"):
            return self.type
        if self.type in tuple("ynqiuxt"):
            return "integer"
        return _GVARIANT_KINDS.get(self.type[:2]) or _GVARIANT_KINDS.get(self.type[0], "any")


def _is_of_kind(value: Any, kind: str) -> bool:
    if kind in ("integer", "number"):
        return is_number(value) and (kind == "number" or isinstance(value, int))
    if kind == "list":
        return is_list(value)
    return isinstance(value, {"bool": bool, "text": str, "map": dict}.get(kind, object))


@builtin('catalogue("vlc", "qt-max-volume").default == 125', internal=True)
def catalogue(app: App, key: str) -> Setting:
    """What is known of an application's setting; absent for a key that is not listed."""
    setting = lookup(app, key)
    if setting is None:
        raise Absent(f"{key} is not a known setting of {app}")
    return setting


def lookup(app: str, key: str) -> Setting | None:
    if app == "gnome" and key.startswith("/"):
        by_path = _gnome_by_path().get(key)
        return by_path and replace(by_path, key=key)
    listed = _listed_key(app, key)
    if listed not in rows(app):
        return None
    setting = _setting(app, listed)
    if listed == key:
        return setting
    relocated = _RELOCATED.fullmatch(key)
    return replace(setting, key=key, path=relocated[2] + relocated[3] if relocated else key)


def lookup_stored(app: str, path: str) -> Setting | None:
    """Find a setting by the key that its file has for it."""
    return lookup(app, path.replace('"', "") if app == "gimp" else path)


def suggest(app: str, key: str) -> list[str]:
    """Return up to three listed keys that `key` may be a misspelling of."""
    from ira_dsl.checkers.settings.search import near_misses

    return near_misses(_listed_key(app, key), list(rows(app)))


def search(app: str, text: str, most: int = 12) -> list[Setting]:
    """Return the settings that an instruction is most likely to be about, best first."""
    return [setting for setting, _ in scored(app, text, most)]


def scored(app: str, text: str, most: int) -> list[tuple[Setting, float]]:
    """Like `search`, with scores that can be compared between applications."""
    from ira_dsl.checkers.settings.search import ranked

    meanings = {
        key: json.loads(row)["meaning"] if '"meaning":' in row else ""
        for key, row in rows(app).items()
        if '"own_state":' not in row
    }
    return [(_setting(app, key), score) for key, score in ranked(meanings, text, app)[:most]]


def app_of_file(path: str) -> str | None:
    rooted = posixpath.join("/", path)
    return next((app for app, pattern in _FILES.items() if re.fullmatch(pattern, rooted)), None)


@cache
def rows(app: str) -> dict[str, str]:
    """Each line is a key, a tab and JSON, which is parsed only when the key is asked for."""
    if app not in APPS:
        return {}
    lines = (FOLDER / f"{app}.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def _listed_key(app: str, key: str) -> str:
    if app == "libreoffice":
        return plain_path(key)
    return _RELOCATED.sub(r"\1 \3", key) if app == "gnome" else _NUMBERED.sub(r"\1.default.", key)


def _setting(app: str, key: str) -> Setting:
    fields = json.loads(rows(app)[key])
    default = fields.pop("default", MISSING)
    if isinstance(default, str):
        default = _STORED_AS.get(app, str)(default)
    return Setting(key, path=fields.pop("path", key), initial=default, **fields)


@cache
def _gnome_by_path() -> dict[str, Setting]:
    return {setting.path: setting for setting in (_setting("gnome", key) for key in rows("gnome"))}
