"""Dates, times and durations under the letters of a format."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from ira_dsl.checkers.spreadsheets.numbers.codes import Token
from ira_dsl.checkers.spreadsheets.numbers.locales import Locale
from ira_dsl.outcomes import Unknown

# Not from `calendar`, whose names follow the judge's own locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def place_date(tokens: Sequence[Token], serial: float, epoch: datetime, locale: Locale) -> str:
    """Raises `OverflowError` for a date outside the calendar."""
    point = next((place for place, token in enumerate(tokens) if token.kind == "."), len(tokens))
    places = len(list(takewhile(lambda token: token == ("digit", "0"), tokens[point + 1 :])))
    elapsed = any(token.kind == "elapsed" for token in tokens)
    ticks = (abs(serial) if elapsed else serial) * 86_400 * 10**places
    # A clock drops what is finer than it shows. A duration, or a fraction of a second, is rounded.
    seconds, fraction = divmod(math.floor(ticks + (0.5 if elapsed or places else 1e-4)), 10**places)
    moment = epoch + timedelta(seconds=seconds)
    twelve_hours = any(token.kind == "meridiem" for token in tokens)
    pieces = [_field(token, moment, seconds, twelve_hours, locale) for token in tokens]
    if places:
        pieces[point : point + places + 1] = [locale.point, f"{fraction:0{places}}"]
    return ("-" if elapsed and serial < 0 else "") + "".join(pieces)


def _field(token: Token, moment: datetime, seconds: int, twelve_hours: bool, locale: Locale) -> str:
    kind, text = token
    if kind == "elapsed":
        return str(seconds // _SECONDS[text[0]]).zfill(len(text))
    if kind == "meridiem":
        return ("AM", "PM")[moment.hour >= 12] if len(text) > 3 else "ap"[moment.hour >= 12]
    if kind not in ("date", "minute"):
        return text
    if text[0] == "y":
        return f"{moment.year % 100:02}" if len(text) <= 2 else f"{moment.year:04}"
    numbers = {
        "d": moment.day,
        "m": moment.minute if kind == "minute" else moment.month,
        "h": (moment.hour % 12 or 12) if twelve_hours else moment.hour,
        "s": moment.second,
    }
    if text[0] in "hs" or (text[0] in numbers and len(text) <= 2):
        return str(numbers[text[0]]).zfill(min(2, len(text)))
    return _name(text, moment, locale)


def _name(letters: str, moment: datetime, locale: Locale) -> str:
    month, day = MONTHS[moment.month - 1], DAYS[moment.weekday()]
    names = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    names |= {"nn": day[:3], "nnn": day, "nnnn": f"{day}, ", "q": f"Q{(moment.month + 2) // 3}"}
    if letters not in names or not locale.tag.startswith("en-"):
        raise Unknown(f"`{letters}` in a date format for {locale.tag} cannot be shown here")
    return names[letters]
