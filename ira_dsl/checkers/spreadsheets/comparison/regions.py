"""The number formats that saving in another region spells anew."""

from ira_dsl.checkers.spreadsheets.grid import Style
from ira_dsl.checkers.spreadsheets.numbers.codes import Section, parse_code

_UNITS = ("date", "minute", "elapsed")
# Elsewhere this is never the usual date, so somebody chose it.
_ISO_DATE, _ISO_LANGUAGES = parse_code("yyyy-mm-dd")[0].tokens, ("ko-", "pl-")
# A region's own separator of dates is saved as a slash.
_DASHED_REGIONS = ("da-DK", "en-CA", "fr-CA", "nl-NL", "pt-PT", "sv-SE")
_BUILT_IN_TIMES = {parse_code(f"h:mm{seconds}{half}") for seconds in ("", ":ss") for half in ("", " AM/PM")}


def is_respelled(old: Style, new: Style, saved_in: str | None) -> bool:
    """`saved_in` is the language that the new version states, if the old one did not state it."""
    before, after = parse_code(old.number_format)[0], parse_code(new.number_format)[0]
    if not before.is_temporal:
        return old.regional == "built-in" and _digits(before) == _digits(after)
    if saved_in == "en-US":  # Built-in formats are read as they are spelled there.
        return False
    if old.regional == "built-in":
        is_chosen = after.tokens[: len(_ISO_DATE)] == _ISO_DATE
        if is_chosen and not (saved_in or "").startswith(_ISO_LANGUAGES):
            return False
        return _parts(before) == _parts(after)
    if old.regional and new.regional:
        is_picked = old.regional == new.regional == "system"
        return _letters(before) == _letters(after) if is_picked else _parts(before) == _parts(after)
    if saved_in in _DASHED_REGIONS and _spelling(after) == _spelling(before).replace("-", "/"):
        return True
    # A format that was spelled out may be taken for the region's own, but keeps its order.
    is_adopted = new.regional == "system" or bool(saved_in and (before,) in _BUILT_IN_TIMES)
    return is_adopted and _unpadded(before) == _unpadded(after)


def _spelling(section: Section) -> str:
    return "".join(token.text for token in section.tokens)


def _digits(section: Section) -> tuple[object, ...]:
    """Regions differ in their currency, and in where its sign or a percent sign stands."""
    return section.has("%"), *(token for token in section.tokens if token.kind not in ("literal", "%"))


def _letters(section: Section) -> set[tuple[str, str]]:
    return {(kind, text[0]) for kind, text in section.tokens if kind in _UNITS}


def _parts(section: Section) -> set[tuple[str, str]]:
    """Say what is shown, whatever the order, the separators and the leading zeros."""
    letters = {letter for _, letter in _letters(section)}
    parts = {(kind, text if len(text) > 2 else text[0]) for kind, text in section.tokens if kind in _UNITS}
    if {"y", "h"} <= letters:  # Some regions shorten the year beside a time, or add AM and PM.
        return parts - {("date", "yyyy"), ("date", "y")} | {("date", "y")}
    if "d" not in letters and ("date", "mmm") in parts:  # Some number the month beside a year alone.
        return parts - {("date", "mmm")} | {("date", "m")}
    return parts | {(kind, text.lower()) for kind, text in section.tokens if kind in ("meridiem", "digit")}


def _unpadded(section: Section) -> list[tuple[str, str]]:
    return [
        (kind, text[0] if kind in _UNITS and (len(text) <= 2 or text[0] == "y") else text)
        for kind, text in section.tokens
    ]
