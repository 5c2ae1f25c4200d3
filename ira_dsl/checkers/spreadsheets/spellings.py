"""The numbers and dates that a CSV field may spell, under each convention that it fits."""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache

from ira_dsl.checkers.spreadsheets.numbers.dates import DAYS, MONTHS

Readings = dict[str, float | datetime]
"""By convention. A date that fits any, such as `9 Mar 2025`, has the key `""`."""

POINT, COMMA = "decimal point", "decimal comma"
DAY_FIRST, MONTH_FIRST = "day first", "month first"

_LONGEST = 60
# As in LibreOffice, a year of two digits is this one or later.
_FIRST_SHORT_YEAR = 1930

_CURRENCY = r"(?:[$€£¥] ?)"
_AMOUNT = re.compile(rf"([-+(]?){_CURRENCY}?(-?)([0-9.,](?:[0-9.,' ]*[0-9])?)(?: ?(?:(%)|{_CURRENCY}))?(\)?)")
_NUMBERS = {
    convention: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{group}' ])[0-9]{{3}}(?:\2[0-9]{{3}})*)(?:[{point}]([0-9]+))?"
    )
    for convention, point, group in ((POINT, ".", ","), (COMMA, ",", "."))
}
_PLAIN_MARKS = str.maketrans("\N{MINUS SIGN}\N{RIGHT SINGLE QUOTATION MARK}", "-'")

_WEEKDAY = "(?:(?:" + "|".join(f"{day}|{day[:3]}" for day in DAYS) + "),? )?"
_TIME = r"(?:,? (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?)?"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)", r"(?P<year>\d{4}|\d\d)"
_NAME, _ORDINAL = r"(?P<month>[a-z]{3,9})\.?", "(?:st|nd|rd|th)?"
_DATES = [
    (convention, re.compile(_WEEKDAY + pattern + _TIME, re.IGNORECASE | re.ASCII))
    for convention, pattern in (
        (DAY_FIRST, rf"{_DAY}(?P<mark>[-/.]){_MONTH}(?P=mark){_YEAR}"),
        (MONTH_FIRST, rf"{_MONTH}(?P<mark>[-/]){_DAY}(?P=mark){_YEAR}"),
        ("", rf"(?P<year>\d{{4}})(?P<mark>[-/.]){_MONTH}(?P=mark){_DAY}"),
        ("", rf"{_DAY}{_ORDINAL}\.?[-/ ]{_NAME},?[-/ ]{_YEAR}"),
        ("", rf"{_NAME} {_DAY}{_ORDINAL},? {_YEAR}"),
    )
]
_MONTHS = {name.lower()[:size]: at for at, name in enumerate(MONTHS, 1) for size in (3, 9)} | {"sept": 9}


@lru_cache(maxsize=4096)
def readings(field: str) -> Readings:
    if len(field) > _LONGEST:
        return {}
    text = unicodedata.normalize("NFKC", field).strip().translate(_PLAIN_MARKS)
    return _numbers(text) or {
        convention: date
        for convention, pattern in _DATES
        if (match := pattern.fullmatch(text)) and (date := _date(match))
    }


def _numbers(text: str) -> Readings:
    amount = _AMOUNT.fullmatch("-" + text[:-1] if text.endswith("-") else text)
    if amount is None:
        return {}
    outer, inner, digits, percent, closed = amount.groups()
    if (outer == "(") != bool(closed) or (outer and inner):
        return {}
    sign, found = "-" if inner or outer in ("-", "(") else "", Readings()
    for convention, pattern in _NUMBERS.items():
        if match := pattern.fullmatch(digits):
            whole = sign + (re.sub("[^0-9]", "", match[1]) or "0")
            is_whole = not (match[3] or percent)
            found[convention] = (
                int(whole) if is_whole else float(f"{whole}.{match[3] or 0}e{-2 if percent else 0}")
            )
    return found


def _date(match: re.Match[str]) -> datetime | None:
    year, month = int(match["year"]), match["month"].lower()
    if len(match["year"]) == 2:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    day, hour, minute, second = (int(match[name] or 0) for name in ("day", "hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"].lower() == "pm")
    try:
        return datetime(year, _MONTHS.get(month) or int(month), day, hour, minute, second)
    except ValueError:
        return None
