"""Guesses which topics of the reference a task needs. The model can ask for others."""

import re
from collections.abc import Iterable

from ira_dsl.checkers.declare import topic_of
from ira_dsl.checkers.formats import format_by_suffix
from ira_dsl.model.reference import topic_names

_APPLICATIONS = {
    "chrome": r"chrom(e|ium)|brows(e|er|ing)|bookmark\w*|cookies?|web ?(site|page)s?|https?|search engine",
    "thunderbird": r"thunderbird|e-?mails?|inbox|mailbox",
    "vlc": r"vlc|media player",
    "vscode": r"vs ?code|visual studio code|workspace",
    "gimp": r"gimp",
    "libreoffice": r"default (\w+ )?(font|format)|auto-?(save|recovery)(?=.*libreoffice)"
    r"|(options|preferences|default)\b(?=.*\b(libreoffice|writer|calc|impress)\b)"
    r"|(libreoffice|writer|calc|impress)\b(?=.*\b(options|preferences|settings|by default|auto-?save)\b)",
    "gnome": r"gnome|ubuntu|wallpaper|favou?rite app\w*|dock(?!.*gimp)|do not disturb"
    r"|(lock|dim)\w* (the |my )?(screen|computer)|screen (lock|dim)\w*",
    "system": r"trash|terminal|bash|vim|shell|autostart|time ?zone|install\w*|ubuntu|linux|user ?name"
    r"|default (\w+ )?(app|player|viewer|browser|editor)\w*|opens?\b.*\bby default",
}
_FILES = {
    "spreadsheets": r"calc|spreadsheet|workbook|worksheet|pivot",
    "documents": r"writer|word (document|file)",
    "slides": r"impress|slides?|presentation",
    "images": r"gimp|images?|photos?|pictures?",
    "pdf": r"pdfs?",
    "archives": r"zip\w*|tar|archives?|compress\w*",
    "media": r"audio|videos?|soundtrack|mp[34]s?|subtitles?",
    "databases": r"sqlite",
    "desktop": r"full ?screen|terminal (shows|prints)"
    r"|(open|close|show|maximi[sz]e|minimi[sz]e)\w* (the |a |my )?(\w+ )?(window|dialog|panel)",
}
_SUFFIX = re.compile(r"\.[a-z0-9]{2,5}\b")


def mentions(text: str, words: str) -> bool:
    """`words` is a pattern, which must match whole words."""
    return re.search(rf"\b(?:{words})\b", text, re.IGNORECASE | re.DOTALL) is not None


def _mentioned(table: dict[str, str], text: str) -> list[str]:
    return [topic for topic, words in table.items() if mentions(text, words)]


def topics_for(instruction: str, paths: Iterable[str], running: Iterable[str] = ()) -> list[str]:
    """`paths` are the files that matter, and `running` the applications that have a window."""
    suffixes = _SUFFIX.findall(" ".join([instruction, *paths]).lower())
    by_file = [topic_of(format.differences) for each in suffixes if (format := format_by_suffix(each))]
    words = re.sub(r"(?<![:/\w])[~/]\S*/", " ", f"{instruction} {' '.join(running)}")
    applications = _mentioned(_APPLICATIONS, words)
    found = {*by_file, *applications}
    # A word such as "video" says little in a task about an application's settings.
    if by_file or not set(applications) - {"gimp", "system", "gnome"}:
        found |= set(_mentioned(_FILES, words))
    if not found and mentions(words, "libre ?office"):
        found = {"libreoffice"}
    return [topic for topic in topic_names() if topic in found]
