"""Mozilla's `prefs.js` and `user.js`."""

import re
from typing import Any

from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.settings.escapes import unescape
from ira_dsl.checkers.settings.model import Broken, Settings
from ira_dsl.checkers.state import Content

_GAP = r"(?:\s++|(?://|\#)[^\n]*+|/\*.*?\*/)*+"
_STRING = r"""(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')"""
_PARTS = (
    "(?:user_pref|sticky_pref|pref)",
    r"\(",
    f"(?P<key>{_STRING})",
    ",",
    rf"(?P<value>{_STRING}|true|false|[+-]?[0-9]{{1,19}})",
    f"(?:,{_GAP}(?:locked|sticky){_GAP})*+",
    r"\)",
    ";",
    "",
)
_STATEMENT = re.compile(_GAP.join(_PARTS), re.DOTALL)
_START = re.compile(_GAP, re.DOTALL)


def read_prefs(content: Content) -> Settings:
    text, values = text_of(content), {}
    offset = next(_START.finditer(text)).end()
    while offset < len(text):
        statement = _STATEMENT.match(text, offset)
        if not statement:
            raise Broken.at(text, offset, 'expected user_pref("name", value);')
        values[_value(statement["key"])] = _value(statement["value"])
        offset = statement.end()
    return Settings(values)


def _value(text: str) -> Any:
    if text[0] in "\"'":
        return unescape(text[1:-1], "nrx")
    return text == "true" if text.isalpha() else int(text)
