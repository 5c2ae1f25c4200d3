"""TOML."""

import re
import tomllib
from datetime import date, datetime, time
from typing import Any

from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.settings.model import Broken
from ira_dsl.checkers.settings.tree import Tree
from ira_dsl.checkers.state import Content
from ira_dsl.limits import NESTING

# tomllib's time and memory are quadratic in the number of parts of a dotted key.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:[ \t]*+{_KEY_PART}[ \t]*+\.){{{NESTING.most}}}", re.MULTILINE)


def read_toml(content: Content) -> Tree:
    text = text_of(content)
    if _DEEP_KEY.search(text):
        raise NESTING.exceeded(content.path)
    try:
        return Tree(_with_our_dates(tomllib.loads(text)), content.path)
    except ValueError as error:
        raise Broken(str(error)) from None


def _with_our_dates(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_our_dates(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_our_dates(item) for item in value]
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    if isinstance(value, date):
        return datetime.combine(value, time())
    if isinstance(value, time):
        return datetime.combine(date.min, value) - datetime.min
    return value
