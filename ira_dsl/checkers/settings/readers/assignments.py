"""Files of assignments with no sections: Java's properties, and environment files."""

import re

from ira_dsl.checkers.settings.escapes import unescape
from ira_dsl.checkers.settings.model import Broken, Settings
from ira_dsl.checkers.settings.readers.lines import line_text
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped

_PROPERTY = re.compile(
    r"""\s*+ (?: [#!][^\n]*+
      | (?P<key>(?:[^\s=:\\]|\\\n[ \t]*+|\\.)*+) [ \t]*+ [=:]? [ \t]*+ (?P<value>(?:[^\n\\]|\\.?)*+) )""",
    re.VERBOSE | re.DOTALL,
)
_CONTINUATION = re.compile(r"(\\[^\n])|\\\n[ \t]*")
_VARIABLE = re.compile(
    r"""\s*+ (?: \Z | \#[^\n]*+
      | (?:export[ \t]++)? (?P<key>[\w.-]++)
        (?: [ \t]*+ = (?: [ \t]*+ "(?P<double>(?:[^"\\]|\\.)*+)" | [ \t]*+ '(?P<single>[^']*+)'
                        | (?![ \t]*+["']) (?P<bare>(?:[^\s]|[ \t]++(?![\#\n]|\Z))*+) ) )?
        [ \t]*+ (?:\#[^\n]*+)? (?:\n|\Z) )""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED_ESCAPE = re.compile(r'\\(["\\$`n])')


def read_properties(content: Content) -> Settings:
    found = (match for match in _PROPERTY.finditer(line_text(content)) if match["key"])
    return Settings({_unfolded(match["key"]): Untyped(_unfolded(match["value"].rstrip())) for match in found})


def read_env(content: Content) -> Settings:
    """Variables are not expanded: `$HOME/Desktop` stays as it is written."""
    text, offset, values = line_text(content), 0, {}
    while offset < len(text):
        match = _VARIABLE.match(text, offset)
        if not match:
            raise Broken.at(text, len(text) - len(text[offset:].lstrip()), "expected NAME=value")
        if match["double"] is not None:
            value = _QUOTED_ESCAPE.sub(lambda each: "\n" if each[1] == "n" else each[1], match["double"])
            values[match["key"]] = Untyped(value)
        elif match["single"] is not None:
            values[match["key"]] = Untyped(match["single"])
        elif match["bare"] is not None:
            values[match["key"]] = Untyped(match["bare"].strip())
        offset = match.end()
    return Settings(values)


def _unfolded(text: str) -> str:
    return unescape(_CONTINUATION.sub(r"\1", text), "tnrf") if "\\" in text else text
