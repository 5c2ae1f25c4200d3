"""INI as many programs write it, and the stricter key files of the desktop."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ira_dsl.checkers.settings.model import KEY_LENGTH, MISSING, Broken, Settings
from ira_dsl.checkers.settings.readers.lines import live_lines
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped, equal

_HEADER = re.compile(r"\[(.*?)\]\s*+(?:[#;].*)?")
_ASSIGNMENT = re.compile(r"[\w.-]++\s*+=(?!=)")
_SEPARATOR = re.compile(r"=|:(?=\s|$)")
_GIT_SUBSECTION = re.compile(r'([\w-]+) "(.*)"')
_COMMENTED_ATOM = re.compile(r"""(?:"([^"]*+)"|'([^']*+)'|([\d.+-]++|true|false)(?=\s))\s*+(?:[#;].*)?""")
# `colour = #fff` and `title = Issue #5` have no comment.
_QUOTED_OR_COMMENT = re.compile(r"""(?<![\w\\])(?:"(?:[^"\\]|\\.)*+"|'[^']*+')|(?P<comment>(?:^|\s)[#;]\s)""")
_SWITCH = re.compile(r"([\w.-]++)(?:\s++[#;].*)?")
_SYSTEMD_FILE = re.compile(r"\.(service|timer|socket|mount|automount|path|target)$|/systemd/.*\.conf$")
_ESCAPE = re.compile(r"\\([sntr\\])")
_ESCAPED = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


class Assignment(NamedTuple):
    section: str
    key: str
    value: Untyped
    line: int


class _Value(Untyped):
    """Programs disagree on what is a comment, so a value equals its text both with and without one."""

    whole: Untyped | bool
    """All that any program might take for the value. True for a key that stands alone."""

    def __new__(cls, text: str, whole: str | bool) -> "_Value":
        self = super().__new__(cls, text)
        self.whole = Untyped(whole) if isinstance(whole, str) else whole
        return self

    def same_as(self, other: Any) -> bool:
        if isinstance(other, _Value):
            return equal(self.whole, other.whole)
        return super().same_as(other) or equal(self.whole, other)


class Sections(Settings):
    """`data` has a map for each section, beside the keys that come before any."""

    def __init__(self, assignments: list[Assignment], sections: list[str], stray_line: int = 0) -> None:
        self._assignments = assignments
        self._sections: dict[str, dict[str, Untyped]] = {name: {} for name in ("", *sections)}
        repeated: dict[str, int] = {}
        for section, key, value, line in assignments:
            if key in self._sections[section]:
                repeated.setdefault(_full_key(section, key), line)
            self._sections[section][key] = value
        self.repeated, self.stray_line = repeated, stray_line
        super().__init__(self._sections[""] | {name: keys for name, keys in self._sections.items() if name})

    def get(self, key: str) -> Any:
        return self._index.get(key, MISSING)

    def entries(self) -> Iterator[tuple[str, Any]]:
        for key, value in self._by_full_key():
            yield key, value.whole if isinstance(value, _Value) else value

    def _by_full_key(self) -> Iterator[tuple[str, Untyped]]:
        for section, values in self._sections.items():
            for key, value in values.items():
                yield _full_key(section, key), value

    @cached_property
    def _index(self) -> dict[str, Any]:
        return self._sections | self._bare_keys() | dict(self._by_full_key())

    def _bare_keys(self) -> dict[str, Untyped]:
        return {each.key: each.value for each in self._assignments}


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
    is_systemd = bool(_SYSTEMD_FILE.search(content.path))
    sections = [""]
    found: list[tuple[str, int, list[str]]] = []
    key_indent = None
    for number, line in live_lines(content, "#;"):
        text = line.lstrip()
        indent = len(line) - len(text)
        if key_indent is not None and (
            (is_systemd and found[-1][2][-1].endswith("\\"))
            or (indent > key_indent and not _starts_entry(text))
        ):
            found[-1][2].append(text)
        elif text.startswith("["):
            name = _section_name(text, number)
            sections.append(".".join(git.groups()) if (git := _GIT_SUBSECTION.fullmatch(name)) else name)
            key_indent = None
        else:
            found.append((sections[-1], number, [text]))
            key_indent = indent
    unseparated = [(number, lines[0]) for _, number, lines in found if not _SEPARATOR.search(lines[0])]
    # A file of nothing but words is a list, whose order may matter.
    has_switches = len(sections) > 1 or len(unseparated) < len(found)
    stray = (number for number, text in unseparated if not (has_switches and _SWITCH.fullmatch(text)))
    assignments = [Assignment(section, *_entry(lines, is_systemd), at) for section, at, lines in found]
    return Ini(assignments, sections, next(stray, 0))


def read_desktop(content: Content) -> KeyFile:
    sections = [""]
    assignments = []
    for number, line in live_lines(content, "#"):
        key, equals, value = (part.strip() for part in line.partition("="))
        if key.startswith("["):
            sections.append(_section_name(line.strip(), number))
        elif key and equals:
            unescaped = Untyped(_ESCAPE.sub(lambda each: _ESCAPED[each[1]], value))
            assignments.append(Assignment(sections[-1], key, unescaped, number))
        else:
            raise Broken(f"line {number} is not a group, a comment or key=value")
    return KeyFile(assignments, sections)


def _full_key(section: str, key: str) -> str:
    return f"{section}.{key}" if section else key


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


def _entry(lines: list[str], is_systemd: bool) -> tuple[str, _Value]:
    """Read a key and its value, from its line and those that continue it."""
    first, *rest = lines
    if not rest and (switch := _SWITCH.fullmatch(first)):
        return switch[1], _Value("", True)
    key, written = _split(first)
    if is_systemd:  # It has no comments after a value, and its quotes group words.
        whole = " ".join(line.removesuffix("\\").rstrip() for line in (written, *rest)).lstrip()
        return key, _Value(whole if _has_marks(whole) else _plain(whole), whole)
    readings = _plain(written), written if _has_marks(written) else _plain(written)
    return key, _Value(*("\n".join([each, *rest]).lstrip("\n") for each in readings))


def _has_marks(value: str) -> bool:
    return "#" in value or ";" in value


def _plain(value: str) -> str:
    """Drop the quotes around a value, and a comment after it."""
    if atom := _COMMENTED_ATOM.fullmatch(value):
        return atom[1] or atom[2] or atom[3] or ""
    comments = (each.start() for each in _QUOTED_OR_COMMENT.finditer(value) if each["comment"])
    return value[: next(comments, None)].rstrip()
