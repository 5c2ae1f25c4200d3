"""What a format's `[$-407]` changes. A format with none is shown as in US English."""

from typing import NamedTuple

from ira_dsl.outcomes import Unknown


class Locale(NamedTuple):
    tag: str
    point: str
    group: str


# By Windows locale id, which is how a code names one.
LOCALES = {
    0x409: Locale("en-us", ".", ","),
    0x809: Locale("en-gb", ".", ","),
    0xC09: Locale("en-au", ".", ","),
    0x1009: Locale("en-ca", ".", ","),
    0x1409: Locale("en-nz", ".", ","),
    0x1809: Locale("en-ie", ".", ","),
    0x404: Locale("zh-tw", ".", ","),
    0x804: Locale("zh-cn", ".", ","),
    0x411: Locale("ja-jp", ".", ","),
    0x412: Locale("ko-kr", ".", ","),
    0x407: Locale("de-de", ",", "."),
    0x410: Locale("it-it", ",", "."),
    0x413: Locale("nl-nl", ",", "."),
    0x416: Locale("pt-br", ",", "."),
    0x41F: Locale("tr-tr", ",", "."),
    0xC0A: Locale("es-es", ",", "."),
    0x405: Locale("cs-cz", ",", "\xa0"),
    0x40C: Locale("fr-fr", ",", "\xa0"),
    0x415: Locale("pl-pl", ",", "\xa0"),
    0x419: Locale("ru-ru", ",", "\xa0"),
    0x41D: Locale("sv-se", ",", "\xa0"),
}
_BY_NAME = {f"{number:x}": locale for number, locale in LOCALES.items()}
_BY_NAME |= {locale.tag: locale for locale in LOCALES.values()} | {"": LOCALES[0x409]}


def find_locale(name: str) -> Locale:
    # Digits before the last four choose a calendar and numerals; 1 is the usual one of each.
    usual = name[-4:] if name[:-4].lstrip("0") in ("1", "101") else name
    if (locale := _BY_NAME.get(usual.lstrip("0"))) is None:
        raise Unknown(f"the number format's locale [$-{name}] is not one that can be shown here")
    return locale
