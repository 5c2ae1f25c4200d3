"""VLC, GIMP and Thunderbird give their defaults in the format of their own settings files."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from ira_dsl.checkers.settings.model import Settings
from ira_dsl.checkers.settings.spellings import Atom
from ira_dsl.checkers.settings.syntaxes import SyntaxName, settings_of
from ira_dsl.checkers.state import Content
from tools.catalogue.rows import OFFLINE, Rows, typed

_VLC_DEFAULT = re.compile(r"^# .*\((boolean|integer|float|string)\)\n#([\w-]+)=(.*)$", re.MULTILINE)
_VLC_CHOICES = re.compile(r"^ +(?:-\w, )?--([\w-]+) \{(.*?)\}", re.MULTILINE)
_VLC_TYPES = {"boolean": "bool", "integer": "integer", "float": "number", "string": "text"}
_GIMP_CHOICES = re.compile(r"Possible values are ([\w, -]+)\. \(([\w-]+) ")
# GIMP has no way to list the defaults of sessionrc.
_GIMP_SESSION = "(single-window-mode yes) (hide-docks no) (show-tabs yes) (tabs-position 0)"
# Later files override earlier ones: Gecko's own come first, then the rest against the alphabet.
_THUNDERBIRD_FILES = ("greprefs.js", "defaults/pref/*.js")


def _output(home: str, *command: str) -> str:
    environment = {"HOME": home, "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
    return subprocess.run(
        [*OFFLINE, *command], env=environment, capture_output=True, text=True, check=True
    ).stdout


def _parse(data: bytes, syntax: SyntaxName) -> Settings:
    return settings_of(Content(syntax, data), syntax)


def vlc_rows() -> Rows:
    with tempfile.TemporaryDirectory() as home:
        _output(home, "vlc", "--intf", "dummy", "--reset-config", "vlc://quit")
        vlcrc = Path(home, ".config/vlc/vlcrc").read_text(encoding="utf-8-sig")
        manual = _output(home, "vlc", "--full-help")
    rows: Rows = {
        key: {"type": _VLC_TYPES[kind], "default": text} for kind, key, text in _VLC_DEFAULT.findall(vlcrc)
    }
    for key, choices in _VLC_CHOICES.findall(manual):
        if key in rows and rows[key]["type"] == "integer":
            rows[key]["values"] = [int(number) for number in re.findall(r"(?:^|, )(-?\d+) \(", choices)]
        elif key in rows:
            rows[key]["values"] = choices.split(",")
    return rows


def gimp_rows() -> Rows:
    with tempfile.TemporaryDirectory() as home:
        defaults = _output(home, "gimp-console", "--dump-gimprc")
        manual = " ".join(_output(home, "gimp-console", "--dump-gimprc-system").replace("#", "").split())
    choices = {key: re.split(", | and ", listed) for listed, key in _GIMP_CHOICES.findall(manual)}
    rows: Rows = {}
    defaults += _GIMP_SESSION
    for quoted_key, value in _parse(defaults.encode(), "gimprc").entries():
        key = quoted_key.replace('"', "")
        rows[key] = typed(value)
        if isinstance(value, Atom) and value in ("yes", "no"):
            rows[key]["type"] = "bool"
        elif isinstance(value, Atom) and value.as_number() is not None:
            rows[key]["type"] = "number"
        elif isinstance(value, Atom):
            rows[key] |= {"type": "text"} | ({"values": choices[key]} if key in choices else {})
    return rows


def thunderbird_rows(root: Path) -> Rows:
    rows: Rows = {}
    with tempfile.TemporaryDirectory() as folder:
        # zipfile refuses Mozilla's reordered archives; unzip only warns of them.
        subprocess.run(
            ["unzip", "-q", root / "usr/share/thunderbird/omni.ja", *_THUNDERBIRD_FILES, "-d", folder]
        )
        for pattern in _THUNDERBIRD_FILES:
            for file in sorted(Path(folder).glob(pattern), reverse=True):
                rows |= {key: typed(value) for key, value in _parse(file.read_bytes(), "prefs.js").entries()}
    for row in rows.values():
        # Such a default names the file that holds it in the user's language.
        if re.fullmatch(r"chrome://.*\.properties", str(row["default"])):
            del row["default"]
    return rows
