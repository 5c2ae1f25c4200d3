"""The settings that a task may mean, from the applications' catalogues."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.settings.catalogue import APPS, Setting, scored, search
from ira_dsl.model.prompts import cut
from ira_dsl.model.relevance import mentions
from ira_dsl.outcomes import Absent

LISTED_SETTINGS = 10
GUESSED_SETTINGS = 14
RELATED_SETTINGS = 2
# About what two rare words, side by side, score.
STRONG_MATCH = 10

# A task about a spreadsheet may still be done by an option of LibreOffice.
_RELATED = {
    "spreadsheets": "libreoffice",
    "documents": "libreoffice",
    "slides": "libreoffice",
    "system": "gnome",
    "desktop": "gnome",
}


def _setting_line(setting: Setting) -> str:
    parts = [f"{literal(setting.key)} ({setting.type})", setting.meaning]
    if setting.values and not all(str(value) in setting.meaning for value in setting.values):
        parts.append(f"One of {cut(literal(setting.values), 200)}.")
    with suppress(Absent):
        parts.append(f"Default {show(setting.default)}.")
    return " ".join(filter(None, parts))


def _settings_text(app: str, settings: Iterable[Setting]) -> str:
    lines = list(map(_setting_line, settings))
    return "\n".join([f"For `{app}.setting(key)`:", *lines]) if lines else ""


def catalogue_text(app: str, words: str) -> str:
    return _settings_text(app, search(app, words, LISTED_SETTINGS))


def catalogues_text(topics: Sequence[str], instruction: str) -> str:
    """With no hint of the application, the best matches of them all are offered."""
    if named := [app for app in APPS if app in topics or (not topics and mentions(instruction, app))]:
        return "\n".join(filter(None, (catalogue_text(app, instruction) for app in named)))
    apps = [app for app in APPS if not topics or app in map(_RELATED.get, topics)]
    most, least = (RELATED_SETTINGS, STRONG_MATCH) if topics else (GUESSED_SETTINGS, 0)
    found = [(score, app, each) for app in apps for each, score in scored(app, instruction, most)]
    best = sorted((each for each in found if each[0] >= least), key=lambda each: -each[0])[:most]
    texts = (_settings_text(app, (each for _, owner, each in best if owner == app)) for app in apps)
    return "\n".join(filter(None, texts))
