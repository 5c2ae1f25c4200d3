"""INI as many programs write it, and the stricter key files of the desktop."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ira_dsl.checkers.settings.model import KEY_LENGTH, MISSING, Broken, Settings
from ira_dsl.checkers.settings.readers.lines import live_lines
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped

_HEADER = re.compile(r"\[(.*?)\]\s*+(?:[#;].*)?")
_ASSIGNMENT = re.compile(r"[\w.-]++\s*+=(?!=)")
_SEPARATOR = re.compile(r"=|:(?=\s|$)")
_GIT_SUBSECTION = re.compile(r'([\w-]+) "(.*)"')
_COMMENTED_ATOM = re.compile(r"""(?:"([^"]*+)"|'([^']*+)'|([\d.+-]++|true|false)(?=\s))\s*+(?:[#;].*)?""")
# `colour = #fff` and `title = Issue #5` have no comment.
_COMMENT = re.compile(r"(?:^|\s)[#;]\s")
_ESCAPE = re.compile(r"\\([sntr\\])")
_ESCAPED = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}

Assignment = tuple[str, str, Untyped]


class Sections(Settings):
    """`data` has a map for each section, beside the keys that come before any."""

    def __init__(self, assignments: list[Assignment], sections: list[str]) -> None:
        self._assignments = assignments
        self._sections: dict[str, dict[str, Untyped]] = {name: {} for name in ("", *sections)}
        for section, key, value in assignments:
            self._sections[section][key] = value
        self.is_faithful = sum(map(len, self._sections.values())) == len(assignments)
        super().__init__(self._sections[""] | {name: keys for name, keys in self._sections.items() if name})

    def get(self, key: str) -> Any:
        return self._index.get(key, MISSING)

    def entries(self) -> Iterator[tuple[str, Any]]:
        for section, values in self._sections.items():
            for key, value in values.items():
                yield f"{section}.{key}" if section else key, value

    @cached_property
    def _index(self) -> dict[str, Any]:
        return self._sections | self._bare_keys() | dict(self.entries())

    def _bare_keys(self) -> dict[str, Untyped]:
        return {key: value for _, key, value in self._assignments}


class Ini(Sections):
    """Most readers of INI ignore case, and let `[DEFAULT]` stand behind the other sections."""

    def get(self, key: str) -> Any:
        found = self._index.get(key, MISSING)
        if found is MISSING:
            found = self._folded.get(key.casefold(), MISSING)
        section, _, name = key.rpartition(".")
        if found is MISSING and section and section in self._sections:
            return self._sections.get("DEFAULT", {}).get(name, MISSING)
        return found

    @cached_property
    def _folded(self) -> dict[str, Any]:
        return {key.casefold(): value for key, value in self._index.items()}


class KeyFile(Sections):
    def _bare_keys(self) -> dict[str, Untyped]:
        """A launcher's actions have a `Name` and an `Exec` too, and associations are not defaults."""
        if "Desktop Entry" in self._sections:
            return self._sections["Desktop Entry"]
        return super()._bare_keys() | self._sections.get("Default Applications", {})


def read_ini(content: Content) -> Ini:
    sections = [""]
    found: list[tuple[str, str, list[str]]] = []
    key_indent, is_separated = None, True
    for number, line in live_lines(content, "#;"):
        text = line.lstrip()
        indent = len(line) - len(text)
        if key_indent is not None and indent > key_indent and not _starts_entry(text):
            found[-1][2].append(text)
        elif text.startswith("["):
            name = _section_name(text, number)
            sections.append(".".join(git.groups()) if (git := _GIT_SUBSECTION.fullmatch(name)) else name)
            key_indent = None
        else:
            key, value = _split(text)
            found.append((sections[-1], key, [_plain(value)]))
            key_indent = indent
            is_separated &= bool(_SEPARATOR.search(text))
    assignments = [(section, key, Untyped("\n".join(lines).lstrip("\n"))) for section, key, lines in found]
    ini = Ini(assignments, sections)
    ini.is_faithful &= is_separated
    return ini


def read_desktop(content: Content) -> KeyFile:
    sections = [""]
    assignments = []
    for number, line in live_lines(content, "#"):
        key, equals, value = (part.strip() for part in line.partition("="))
        if key.startswith("["):
            sections.append(_section_name(line.strip(), number))
        elif key and equals:
            assignments.append(
                (sections[-1], key, Untyped(_ESCAPE.sub(lambda each: _ESCAPED[each[1]], value)))
            )
        else:
            raise Broken(f"line {number} is not a group, a comment or key=value")
    return KeyFile(assignments, sections)


def _starts_entry(text: str) -> bool:
    return bool(_ASSIGNMENT.match(text) or _HEADER.fullmatch(text))


def _section_name(text: str, number: int) -> str:
    header = _HEADER.fullmatch(text)
    KEY_LENGTH.enforce(len(text), f"the section on line {number}")
    if not header:
        raise Broken(f"line {number}: the name of a section does not end in ]")
    return header[1].strip()


def _split(text: str) -> tuple[str, str]:
    """Take `key = value`, `key: value`, `key:value`, `key value` or a key alone."""
    if separator := _SEPARATOR.search(text):
        return text[: separator.start()].rstrip(), text[separator.end() :].lstrip()
    key, *value = re.split(r"[:\s]\s*", text, maxsplit=1)
    return key, "".join(value).removeprefix(":")


def _plain(value: str) -> str:
    """Drop the quotes around a value, and a comment after it."""
    if atom := _COMMENTED_ATOM.fullmatch(value):
        return atom[1] or atom[2] or atom[3] or ""
    return _COMMENT.split(value, maxsplit=1)[0].rstrip()
