"""How things stand in the applications that a task is about."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.settings.catalogue import APPS, search
from ira_dsl.engine.expressions import evaluate
from ira_dsl.engine.inspection import Inspection
from ira_dsl.model.prompts import cut
from ira_dsl.model.relevance import mentions
from ira_dsl.outcomes import Absent, Unknown, UsageError

SHOWN_SETTINGS = 5
NAMED_HOSTS = 8
VALUE_CHARACTERS = 900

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


def _items(expression: str, inspection: Inspection) -> list[Any]:
    with suppress(Absent, Unknown, UsageError):
        return list(evaluate(expression, inspection))
    return []


def _named_sites(instruction: str, inspection: Inspection) -> Iterator[str]:
    """A site is named by its domain, or by the label before its ending, as "YouTube" is."""
    text = instruction.lower().replace("google chrome", "")
    names = set(re.findall(r"[\w-]+(?:\.[\w-]+)*", text))
    for words, hosts in _SITES.items():
        found = _items(f"set({hosts})", inspection) if mentions(instruction, words) else []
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
    if not mentions(instruction, _ON_MESSAGES) or mentions(instruction, _ON_FUTURE_MAIL):
        return
    for folder in _items("thunderbird.folders()", inspection):
        name = re.escape(folder.rpartition("/")[2])
        # In lower case, "sent" and "saved" are ordinary words.
        if mentions(instruction, rf"(?-i:{name})|{name}\W* folder|folder\W*{name}"):
            yield f"[[m.sender, m.subject] for m in thunderbird.mail({literal(folder)})]"


def _has_no_settings(app: str, inspection: Inspection) -> bool:
    file = "chrome.settings_file()" if app == "chrome" else f"{app}.settings_file"
    with suppress(Unknown):
        return not evaluate(f"otherwise(file_exists({file}), False)", inspection)
    return False


def standing_lines(topics: Sequence[str], instruction: str, inspection: Inspection) -> Iterator[str]:
    """Yield the values that the task is about. History or mail that it does not mention stay private."""
    for topic in topics:
        expressions = [
            each for each, words in STANDING.get(topic, {}).items() if mentions(instruction, words)
        ]
        if topic == "chrome":
            expressions += _named_sites(instruction, inspection)
        if topic == "thunderbird":
            expressions += _named_mail(instruction, inspection)
        if topic in APPS and _has_no_settings(topic, inspection):
            yield f"{topic} has no settings file yet. It may write much of its own, so guard none of that."
        if topic in APPS:
            expressions += [
                f"{topic}.setting({literal(each.key)})" for each in search(topic, instruction, SHOWN_SETTINGS)
            ]
        for expression in expressions:
            with suppress(Absent, Unknown, UsageError):
                yield f"{expression} == {cut(literal(evaluate(expression, inspection)), VALUE_CHARACTERS)}"
