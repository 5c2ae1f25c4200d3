"""Number format codes, such as `#,##0.00;[Red]-#,##0.00`, taken apart."""

import operator
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from ira_dsl.checkers.colors import Rgb

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
COLORS = {
    "black": "000000",
    "white": "ffffff",
    "red": "ff0000",
    "green": "00ff00",
    "blue": "0000ff",
    "yellow": "ffff00",
    "magenta": "ff00ff",
    "cyan": "00ffff",
}
# The application's own limit is a quarter of this.
LONGEST_CODE = 1024

_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"? | \\(?P<escaped>.) | (?P<space>_.) | (?P<fill>\*.)
    | \[(?P<elapsed>h+|m+|s+)\] | \[(?P<bracket>[^\]]*)\]
    | (?P<general>general|standard) | (?P<boolean>boolean) | (?P<meridiem>am/pm|a/p)
    | (?P<exponent>e[+-]) | (?P<date>y+|m+|d+|h+|s+|n{2,}|q+|ww|a{3,}|e+|g+)
    | (?P<digit>[0#?]) | (?P<mark>[.,%/@;]) | (?P<literal>.)
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=)\s*(-?\d+\.?\d*(?:e[+-]?\d+)?)", re.IGNORECASE | re.ASCII)
_LOCALE = re.compile(r"\$([^-]*)(?:-(.*))?", re.DOTALL)


class Token(NamedTuple):
    kind: str
    """A group of `_TOKEN`, `minute`, or one of the marks themselves."""

    text: str


class Section(NamedTuple):
    tokens: tuple[Token, ...]
    color: Rgb | None = None
    condition: tuple[str, float] | None = None
    locale: str = ""
    unsupported: str = ""

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    @property
    def is_temporal(self) -> bool:
        return self.has("date", "minute", "elapsed", "meridiem")


@lru_cache(maxsize=4096)
def parse_code(code: str) -> tuple[Section, ...]:
    sections = [Section(())]
    for match in _TOKEN.finditer(code[:LONGEST_CODE] or "General"):
        kind = match.lastgroup or ""
        if match[0] == ";":
            sections.append(Section(()))
        elif kind == "bracket":
            sections[-1] = _modified(sections[-1], match[kind])
        elif kind != "fill":
            sections[-1] = _extended(sections[-1], _token(kind, match[kind]))
    return tuple(section._replace(tokens=_with_minutes(section.tokens)) for section in sections)


@lru_cache(maxsize=4096)
def value_kind(code: str) -> Literal["date", "duration", "number"]:
    """Say what a number stands for under this format."""
    section = parse_code(code)[0]
    if any(token.kind == "date" and token.text[0] not in "hs" for token in section.tokens):
        return "date"
    return "duration" if section.is_temporal else "number"


def choose_section(code: str, number: float) -> tuple[Section, bool]:
    """Return the section that shows a number, and whether a minus sign must be put before it."""
    sections = [section for section in parse_code(code)[:3] if not section.has("@")]
    if not sections:
        return parse_code("General")[0], number < 0
    implied = [(">" if len(sections) > 2 else ">=", 0.0), ("<", 0.0), None]
    if len(sections) == 2 and sections[0].condition:
        implied[1] = None
    for place, section in enumerate(sections):
        test = section.condition or (implied[place] if len(sections) > 1 else None)
        if test is None or COMPARISONS[test[0]](number, test[1]):
            return section, number < 0 and place == 0 and not _is_for_negatives(sections)
    return parse_code("General")[0], number < 0


def text_section(code: str) -> Section | None:
    sections = parse_code(code)
    return sections[-1] if len(sections) > 3 or sections[-1].has("@") else None


def _is_for_negatives(sections: list[Section]) -> bool:
    first, *others = (section.condition or ("", 0) for section in sections)
    return len(sections) > 1 and first in (("<", 0), ("<=", 0)) and others[0][1] == 0


def _token(kind: str, text: str) -> Token:
    if kind in ("quoted", "escaped", "space"):
        return Token("literal", " " if kind == "space" else text)
    if kind in ("date", "elapsed", "general", "boolean"):
        return Token(kind, text.lower())
    return Token(text if kind == "mark" else kind, text)


def _extended(section: Section, token: Token) -> Section:
    return section._replace(tokens=(*section.tokens, token))


def _modified(section: Section, text: str) -> Section:
    if condition := _CONDITION.fullmatch(text):
        return section._replace(condition=(condition[1], float(condition[2])))
    if locale := _LOCALE.fullmatch(text):
        # Beside a currency, the locale only says whose currency it is.
        if locale[1]:
            return _extended(section, Token("literal", locale[1]))
        return section._replace(locale=(locale[2] or "").lower())
    numbered = {f"color{number}": digits for number, digits in enumerate(COLORS.values(), 1)}
    if digits := (COLORS | numbered).get(text.lower().replace(" ", "")):
        return section._replace(color=Rgb.of(digits))
    return section if text.lower().startswith("color") else section._replace(unsupported=f"[{text}]")


def _with_minutes(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """`m` and `mm` are minutes after hours or before seconds, and months elsewhere."""
    fields = [place for place, token in enumerate(tokens) if token.kind in ("date", "elapsed")]
    letters = "".join(tokens[place].text[0] for place in fields)
    marked = list(tokens)
    for order, place in enumerate(fields):
        beside_time = letters[:order].endswith("h") or letters[order + 1 :].startswith("s")
        if tokens[place] in (("date", "m"), ("date", "mm")) and beside_time:
            marked[place] = Token("minute", tokens[place].text)
    return tuple(marked)
