"""What the proposer is told of applications: the settings that a task may mean, and how things stand."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.settings.catalogue import APPS, Setting, search
from ira_dsl.engine.expressions import evaluate
from ira_dsl.engine.inspection import Inspection
from ira_dsl.model.prompts import cut
from ira_dsl.model.reference import library_values
from ira_dsl.outcomes import Absent, Unknown, UsageError

LISTED_SETTINGS = 10
GUESSED_SETTINGS = 2
VALUE_CHARACTERS = 900


def _setting_line(setting: Setting) -> str:
    parts = [f"{literal(setting.key)} ({setting.type})", setting.meaning]
    if setting.values and not all(str(value) in setting.meaning for value in setting.values):
        parts.append(f"One of {cut(literal(setting.values), 200)}.")
    with suppress(Absent):
        parts.append(f"Default {show(setting.default)}.")
    return " ".join(filter(None, parts))


def catalogue_text(app: str, words: str, most: int = LISTED_SETTINGS) -> str:
    lines = [_setting_line(setting) for setting in search(app, words, most)]
    return "\n".join([f"For `{app}.setting(key)`:", *lines]) if lines else ""


def catalogues_text(topics: Sequence[str], instruction: str) -> str:
    """With no hint of the application, each one offers its best guesses."""
    if topics:
        texts = [catalogue_text(app, instruction) for app in APPS if app in topics]
    else:
        texts = [catalogue_text(app, instruction, GUESSED_SETTINGS) for app in APPS]
    return "\n".join(filter(None, texts))


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())}


def standing_lines(topics: Sequence[str], instruction: str, inspection: Inspection) -> Iterator[str]:
    """Yield the values that the task is about. History or mail that it does not mention stay private."""
    for topic in topics:
        expressions = [
            each.name
            for each in library_values(topic)
            if _stems(each.name.partition(".")[2]) & _stems(instruction)
        ]
        if topic in APPS:
            expressions += [
                f"{topic}.setting({literal(each.key)})"
                for each in search(topic, instruction, LISTED_SETTINGS // 2)
            ]
        for expression in expressions:
            with suppress(Absent, Unknown, UsageError):
                yield f"{expression} == {cut(literal(evaluate(expression, inspection)), VALUE_CHARACTERS)}"
