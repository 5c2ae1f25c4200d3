"""What a value looks like under a number format."""

from datetime import datetime

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.spreadsheets.numbers.codes import Section, choose_section, parse_code, text_section
from ira_dsl.checkers.spreadsheets.numbers.dates import place_date
from ira_dsl.checkers.spreadsheets.numbers.digits import general, place_digits
from ira_dsl.checkers.spreadsheets.numbers.locales import find_locale
from ira_dsl.checkers.values import ErrorValue
from ira_dsl.outcomes import Unknown

# These two stand for the long date and the time of whatever system shows them.
_SYSTEM_FORMATS = dict.fromkeys(("f800", "x-sysdate"), "dddd, mmmm d, yyyy")
_SYSTEM_FORMATS |= dict.fromkeys(("f400", "x-systime"), "h:mm:ss AM/PM")


def shown_text(value: float | str | None, code: str, epoch: datetime) -> str:
    if value is None or isinstance(value, ErrorValue):
        return str(value or "")
    if isinstance(value, str):
        section = text_section(code)
        if section is None:
            return value
        return "".join(value if token.kind == "@" else token.text for token in section.tokens)
    if isinstance(value, bool):
        return str(value).upper()
    section, minus = choose_section(code, value)
    return _number(section, value, minus, parse_code(code)[0].locale, epoch)


def shown_color(value: float | str | None, code: str) -> Rgb | None:
    if value is None or isinstance(value, ErrorValue):
        return None
    section = text_section(code) if isinstance(value, str) else choose_section(code, value)[0]
    return section.color if section else None


def _number(section: Section, number: float, minus: bool, locale_name: str, epoch: datetime) -> str:
    if section.unsupported:
        raise Unknown(f"a number format with {section.unsupported} cannot be shown here")
    if locale_name in _SYSTEM_FORMATS:
        section, locale_name = parse_code(_SYSTEM_FORMATS[locale_name])[0], ""
    locale = find_locale(section.locale or locale_name)
    if section.is_temporal:
        try:
            return place_date(section.tokens, number, epoch, locale)
        except OverflowError:
            return "###"
    if section.has("general"):
        digits = general(abs(number)).replace(".", locale.point)
        text = "".join(digits if token.kind == "general" else token.text for token in section.tokens)
    else:
        text = place_digits(section.tokens, abs(number), locale)
    rounds_to_zero = section.has("digit") and text == place_digits(section.tokens, 0, locale)
    return f"-{text}" if minus and text and not rounds_to_zero else text
