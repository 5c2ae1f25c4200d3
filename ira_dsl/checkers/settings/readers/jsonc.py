"""JSON, with comments and trailing commas."""

import json
import re
from typing import Any, NoReturn

from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.settings.model import Broken
from ira_dsl.checkers.settings.tree import Tree
from ira_dsl.checkers.state import Content

# Each pattern keeps a stretch of JSON and then drops one thing. Neither goes back, whatever is left open.
_STRING = r'"(?:[^"\\]++|\\.?)*+"?'
_COMMENT = re.compile(rf'((?:[^"/]++|{_STRING}|/(?![/*]))*+)(//[^\n]*+|/\*.*?(?:\*/|\Z))?', re.DOTALL)
_TRAILING_COMMA = re.compile(rf'((?:[^",\[{{]++|{_STRING}|[\[{{](?:\s*+,)?|,(?!\s*+[\]}}]))*+),?', re.DOTALL)


def read_json(content: Content) -> Tree:
    text = text_of(content)
    try:
        return Tree(_loads(text), content.path)
    except ValueError:
        text = _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(_without_comment, text))
    try:
        # Editors create their settings file empty.
        return Tree(_loads(text) if text.strip() else {}, content.path)
    except json.JSONDecodeError as error:
        raise Broken(f"line {error.lineno}: {error.msg}") from None
    except ValueError as error:
        raise Broken(str(error)) from None


def _loads(text: str) -> Any:
    return json.loads(text, parse_constant=_refuse_constant)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a value")


def _without_comment(match: re.Match[str]) -> str:
    kept, comment = match.groups("")
    if comment.startswith("/*") and not comment[2:].endswith("*/"):
        raise Broken.at(match.string, match.start(2), "a comment is never closed")
    return kept + ("\n" * comment.count("\n") or " ") if comment else kept
