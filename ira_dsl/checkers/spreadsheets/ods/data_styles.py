"""OpenDocument's data styles, rewritten as number format codes."""

from collections.abc import Callable, Mapping

from ira_dsl.checkers.office.odf_styles import STYLE, Styles, attributes, count
from ira_dsl.checkers.office.package import Element, local_name
from ira_dsl.checkers.spreadsheets.numbers.codes import COLORS, LONGEST_CODE
from ira_dsl.checkers.spreadsheets.numbers.locales import LOCALES

_KINDS = ("number", "currency", "percentage", "date", "time", "boolean", "text")
# The short and the long spelling of each part of a date.
_LETTERS = {
    "day": ("d", "dd"),
    "month": ("m", "mm"),
    "year": ("yy", "yyyy"),
    "day-of-week": ("ddd", "dddd"),
    "quarter": ("q", "qq"),
    "week-of-year": ("ww", "ww"),
    "era": ("g", "ggg"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
}
_WORDS = {"am-pm": "AM/PM", "text-content": "@", "boolean": "BOOLEAN"}
_COLOR_NAMES = {f"#{digits}": name for name, digits in COLORS.items()}
_LOCALE_IDS = {locale.tag: f"{number:X}" for number, locale in LOCALES.items()}
_IMPLIED = (["value()>=0"], ["value()>0", "value()<0"], ["value()>0", "value()<0", "value()=0"])

Attributes = Mapping[str, str]


def format_code(styles: Styles, name: str | None) -> str:
    style = _find(styles, name)
    if style is None:
        return "General"
    maps = [attributes(each) for each in style.iterchildren(f"{STYLE}map")]
    tests = [each.get("condition", "").replace(" ", "").replace("!=", "<>") for each in maps]
    sections = []
    for each, test in zip(maps, tests, strict=True):
        if (mapped := _find(styles, each.get("apply-style-name"))) is not None:
            sections.append(
                ("" if tests in _IMPLIED else f"[{test.removeprefix('value()')}]") + _section(mapped)
            )
    return _locale(attributes(style)) + ";".join([*sections, _section(style)])


def regional(styles: Styles, name: str | None) -> str | None:
    own = attributes(_find(styles, name))
    if "language" in own:
        return None
    if own.get("format-source") == "language":
        return "system"
    return "order" if own.get("automatic-order") == "true" else None


def _find(styles: Styles, name: str | None) -> Element | None:
    return next((style for kind in _KINDS if (style := styles.find(f"{kind}-style", name)) is not None), None)


def _locale(style: Attributes) -> str:
    tag = f"{style.get('language', 'en')}-{style.get('country', 'US')}".lower()
    return "" if tag == "en-us" else f"[$-{_LOCALE_IDS.get(tag, tag)}]"


def _section(style: Element) -> str:
    pieces = [
        _piece(child, str(style.tag).endswith("percentage-style")) for child in style.iterchildren("{*}*")
    ]
    if attributes(style).get("truncate-on-overflow") == "false":
        first = next((place for place, piece in enumerate(pieces) if piece[:1] in ("h", "m", "s")), None)
        if first is not None:
            unit, point, decimals = pieces[first].partition(".")
            pieces[first] = f"[{unit}]{point}{decimals}"
    return "".join(pieces) or '""'


def _piece(element: Element, percentage: bool) -> str:
    name, own = local_name(element), attributes(element)
    if name in _LETTERS:
        letters = _LETTERS[name][own.get("style") == "long"]
        decimals = _run("0", own, "decimal-places")
        return ("mm" if own.get("textual") == "true" else "") + letters + (decimals and f".{decimals}")
    if name in ("text", "currency-symbol"):
        text = element.text or ""
        return "%".join(map(_literal, text.split("%"))) if percentage else _literal(text)
    if name == "text-properties" and (color := _COLOR_NAMES.get(own.get("color", "").lower())):
        return f"[{color.title()}]"
    return _NUMBERS[name](element, own) if name in _NUMBERS else _WORDS.get(name, "")


def _literal(text: str) -> str:
    if text.strip(" -:/()$+"):
        return '"' + text.replace('"', '"\\""') + '"'
    return text


def _run(character: str, own: Attributes, name: str, default: int = 0) -> str:
    return character * min(LONGEST_CODE, count(own.get(name), default))


def _whole(own: Attributes, width: int = 1) -> str:
    digits = _run("0", own, "min-integer-digits").rjust(min(LONGEST_CODE, width), "#")
    if own.get("grouping") != "true":
        return digits
    digits = digits.rjust(4, "#")
    return f"{digits[:-3]},{digits[-3:]}"


def _decimals(own: Attributes) -> str:
    most = len(_run("0", own, "decimal-places"))
    replacement = own.get("decimal-replacement")
    least = _run("0", own, "min-decimal-places", most if replacement is None else 0)
    return "." + least.ljust(most, "?" if replacement == " " else "#") if most else ""


def _number(element: Element, own: Attributes) -> str:
    if "decimal-places" not in own and own.get("grouping") != "true":
        return "General"
    embedded = {count(attributes(each).get("position"), 0): each.text or "" for each in element}
    whole = _whole(own, max(embedded, default=0) + 1)
    for position in sorted(embedded, reverse=True):
        cut = len(whole) - position
        whole = whole[:cut] + _literal(embedded[position]) + whole[cut:]
    return whole + _decimals(own) + "," * own.get("display-factor", "").count("000")


def _scientific(_: Element, own: Attributes) -> str:
    sign = "-" if own.get("forced-exponent-sign") == "false" else "+"
    whole = _whole(own, count(own.get("exponent-interval")))
    return f"{whole}{_decimals(own)}E{sign}{_run('0', own, 'min-exponent-digits', 2)}"


def _fraction(_: Element, own: Attributes) -> str:
    whole = f"{_whole(own)} " if "min-integer-digits" in own else ""
    below = _run("?", own, "min-denominator-digits", 1).rjust(len(own.get("max-denominator-value", "")), "#")
    return f"{whole}{_run('?', own, 'min-numerator-digits') or '#'}/{own.get('denominator-value', below)}"


_NUMBERS: dict[str, Callable[[Element, Attributes], str]] = {
    "number": _number,
    "scientific-number": _scientific,
    "fraction": _fraction,
}
