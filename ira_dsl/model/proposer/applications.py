"""What the proposer is told of applications: the settings that a task may mean, and how things stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.settings.catalogue import APPS, Setting, scored, search
from ira_dsl.engine.expressions import evaluate
from ira_dsl.engine.inspection import Inspection
from ira_dsl.model.prompts import cut
from ira_dsl.outcomes import Absent, Unknown, UsageError

LISTED_SETTINGS = 10
GUESSED_SETTINGS = 14
RELATED_SETTINGS = 2
# About what two rare words, side by side, score.
STRONG_MATCH = 10
NAMED_HOSTS = 8
VALUE_CHARACTERS = 900

# A task about a spreadsheet may still be done by an option of LibreOffice.
_RELATED = {
    "spreadsheets": "libreoffice",
    "documents": "libreoffice",
    "slides": "libreoffice",
    "system": "gnome",
    "desktop": "gnome",
}
# Each is shown only to a task that has one of its words.
STANDING = {
    "chrome": {
        "chrome.profiles": r"profiles?|user ?name",
        "chrome.bookmark_folders()": r"bookmark\w*",
        "chrome.bookmarks()": r"bookmark\w*",
        "chrome.startup_pages()": r"start\w*|launch\w*",
        "chrome.search_engine()": r"search engine",
        "[each.name for each in chrome.extensions()]": r"extensions?",
        "chrome.tabs": r"tabs",
        "chrome.active_tab": r"tab|(this|current|open) (web ?)?(page|site)",
    },
    "thunderbird": {
        "thunderbird.accounts": r"accounts?|filters?|\w+@\w+",
        "thunderbird.identities": r"signatures?|identit\w+",
        "thunderbird.outgoing_servers": r"outgoing|smtp",
        "{a.name: thunderbird.folders(a.name) for a in thunderbird.accounts}": r"\w*folders?|filters?|move",
        "{a.name: thunderbird.filters(a.name) for a in thunderbird.accounts}": r"filters?",
        "thunderbird.contacts": r"contacts?|address book",
    },
    "vlc": {"vlc.status": r"play\w*|paus\w+", "vlc.media": r"play\w*|paus\w+", "vlc.volume": r"volume"},
    "vscode": {
        "vscode.keybindings": r"shortcuts?|key ?bindings?",
        "vscode.extensions": r"extensions?",
        "vscode.opened": r"workspace|project",
    },
    "gimp": {"gimp.docks": r"docks?|dialogs?|panels?|toolbox"},
    "libreoffice": {"libreoffice.extensions": r"extensions?"},
    "gnome": {
        "gnome.favorites": r"favou?rites?|(un)?pin\w*|dock",
        "gnome.shortcuts": r"shortcuts?",
        "gnome.wallpaper": r"wallpaper|background",
    },
    "system": {
        "system.trash": r"trash",
        "system.autostart": r"autostart|start-?up|log ?in",
        "system.users": r"users|(new|a) user|user account",
        "system.timezone": r"time ?zone",
        "system.volume": r"volume",
    },
}
# Of these, only the sites that the task names are shown.
_SITES = {
    "history": "[url(page.url).host for page in chrome.history()]",
    "cookies?": "[cookie.host for cookie in chrome.cookies()]",
}
_ON_MESSAGES = r"move|copy|(un)?star|tag|mark|delete|remove|archive|export|extract|forward|find|attach\w*"
_ON_FUTURE_MAIL = r"filters?|automatically|always|whenever"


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
    if named := [app for app in APPS if app in topics or (not topics and _has(instruction, app))]:
        return "\n".join(filter(None, (catalogue_text(app, instruction) for app in named)))
    apps = [app for app in APPS if not topics or app in map(_RELATED.get, topics)]
    most, least = (RELATED_SETTINGS, STRONG_MATCH) if topics else (GUESSED_SETTINGS, 0)
    found = [(score, app, each) for app in apps for each, score in scored(app, instruction, most)]
    best = sorted((each for each in found if each[0] >= least), key=lambda each: -each[0])[:most]
    texts = (_settings_text(app, (each for _, owner, each in best if owner == app)) for app in apps)
    return "\n".join(filter(None, texts))


def _has(text: str, words: str) -> bool:
    return re.search(rf"\b(?:{words})\b", text, re.IGNORECASE) is not None


def _items(expression: str, inspection: Inspection) -> list[Any]:
    with suppress(Absent, Unknown, UsageError):
        return list(evaluate(expression, inspection))
    return []


def _named_sites(instruction: str, inspection: Inspection) -> Iterator[str]:
    """A site is named by its domain, or by the label before its ending, as "YouTube" is."""
    text = instruction.lower().replace("google chrome", "")
    names = set(re.findall(r"[\w-]+(?:\.[\w-]+)*", text))
    for words, hosts in _SITES.items():
        found = _items(f"set({hosts})", inspection) if _has(instruction, words) else []
        named = sorted(
            host
            for host in found
            if names.intersection(host.split(".")[-2:-1])
            or any("." in name and f".{host}".endswith(f".{name.removeprefix('www.')}") for name in names)
        )
        if named:
            yield f"sorted(set([host for host in {hosts} if host in {literal(named[:NAMED_HOSTS])}]))"


def _named_mail(instruction: str, inspection: Inspection) -> Iterator[str]:
    """Senders and subjects, where the task works on the messages of a folder that it names."""
    if not _has(instruction, _ON_MESSAGES) or _has(instruction, _ON_FUTURE_MAIL):
        return
    for folder in _items("thunderbird.folders()", inspection):
        name = re.escape(folder.rpartition("/")[2])
        # In lower case, "sent" and "saved" are ordinary words.
        if _has(instruction, rf"(?-i:{name})|{name}\W* folder|folder\W*{name}"):
            yield f"[[m.sender, m.subject] for m in thunderbird.mail({literal(folder)})]"


def standing_lines(topics: Sequence[str], instruction: str, inspection: Inspection) -> Iterator[str]:
    """Yield the values that the task is about. History or mail that it does not mention stay private."""
    for topic in topics:
        expressions = [each for each, words in STANDING.get(topic, {}).items() if _has(instruction, words)]
        if topic == "chrome":
            expressions += _named_sites(instruction, inspection)
        if topic == "thunderbird":
            expressions += _named_mail(instruction, inspection)
        if topic in APPS:
            expressions += [
                f"{topic}.setting({literal(each.key)})"
                for each in search(topic, instruction, LISTED_SETTINGS // 2)
            ]
        for expression in expressions:
            with suppress(Absent, Unknown, UsageError):
                yield f"{expression} == {cut(literal(evaluate(expression, inspection)), VALUE_CHARACTERS)}"
