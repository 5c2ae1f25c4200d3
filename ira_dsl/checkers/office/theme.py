"""An OOXML theme's colours and fonts, and the ways in which each format lightens and darkens a colour."""

import colorsys
import re
from collections.abc import Mapping
from typing import TypeAlias

from ira_dsl.checkers.colors import BLACK, WHITE, Rgb
from ira_dsl.checkers.office.package import Element, Package, local_name

Channels: TypeAlias = tuple[float, float, float]

EMU_PER_POINT = 12_700


_HEX = re.compile(r"[0-9a-fA-F]{6}")
_NUMBER = re.compile(r"(-?\d{1,12}(?:\.\d{1,12})?)(%?)", re.ASCII)
_COLOR_TAGS = tuple(f"{{*}}{kind}Clr" for kind in ("srgb", "scheme", "sys", "prst", "scrgb", "hsl"))
_PRESET_PREFIX = re.compile(r"^(dk|lt|med)(?=[A-Z])")
_PRESET_WORDS = {"dk": "dark", "lt": "light", "med": "medium"}

# A workbook counts light before dark, though the theme lists them the other way round.
_INDEXED = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_ALIASES = {
    **dict.fromkeys(("tx1", "text1", "dark1"), "dk1"),
    **dict.fromkeys(("tx2", "text2", "dark2"), "dk2"),
    **dict.fromkeys(("bg1", "background1", "light1"), "lt1"),
    **dict.fromkeys(("bg2", "background2", "light2"), "lt2"),
    "hyperlink": "hlink",
    "followedHyperlink": "folHlink",
}

# DrawingML tints and shades in linear light. This is LibreOffice's curve, so a re-save keeps the colour.
_GAMMA = 2.3
_FULL_TURN = 360 * 60_000 / 100_000
_HLS_CHANNELS = {"hue": 0, "lum": 1, "sat": 2}


class Theme:
    """With no theme part, it knows no colour and no font."""

    def __init__(self, root: Element | None = None) -> None:
        self.root = root
        self._colors: dict[str, Rgb | None] = {}
        for slot in () if root is None else root.iterfind("{*}themeElements/{*}clrScheme/*"):
            self._colors[local_name(slot)] = self.drawing_color(slot)
        self._fonts = {group: self._latin_font(group) for group in ("major", "minor")}

    @classmethod
    def of(cls, package: Package, part: str) -> "Theme":
        """Read the theme that a workbook, document or slide master part refers to."""
        found = package.first_related(part, "theme")
        return cls(package.xml(found) if found else None)

    def color(self, name: str) -> Rgb | None:
        """Look up `accent1`, `dk1`, `tx1` or Word's `text1`."""
        return self._colors.get(_ALIASES.get(name, name))

    def indexed_color(self, index: int) -> Rgb | None:
        """Look up a workbook's `theme="4"`."""
        return self.color(_INDEXED[index]) if 0 <= index < len(_INDEXED) else None

    def font(self, reference: str) -> str | None:
        """Look up the Latin font of `major`, `minor`, Word's `minorHAnsi` or DrawingML's `+mj-lt`."""
        return self._fonts["major" if reference.startswith(("major", "+mj")) else "minor"]

    def drawing_color(
        self, holder: Element, mapping: Mapping[str, str] | None = None, placeholder: Rgb | None = None
    ) -> Rgb | None:
        """Resolve the colour inside an element such as `a:solidFill`, with its transforms but not its alpha.

        `mapping` is a slide's colour map. `placeholder` stands for `phClr` in the theme's own styles.
        """
        element = next(holder.iterchildren(*_COLOR_TAGS), None)
        if element is None:
            return None
        if str(element.tag).endswith("schemeClr"):
            name = element.get("val", "")
            color = placeholder if name == "phClr" else self.color((mapping or {}).get(name, name))
        else:
            color = _literal_color(element)
        if color is None or not len(element):
            return color
        channels = _channels(color)
        for step in element.iterchildren("{*}*"):
            channels = _transform(channels, local_name(step), fraction(step.get("val")))
        return _rgb(channels)

    def _latin_font(self, group: str) -> str | None:
        path = f"{{*}}themeElements/{{*}}fontScheme/{{*}}{group}Font/{{*}}latin"
        latin = None if self.root is None else self.root.find(path)
        return None if latin is None else latin.get("typeface") or None


def tinted(color: Rgb, tint: float) -> Rgb:
    """Apply a workbook's `tint`, from -1 (black) to 1 (white)."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(color))
    lightness = lightness * (1 + tint) if tint < 0 else lightness * (1 - tint) + tint
    return _rgb(colorsys.hls_to_rgb(hue, _clamp(lightness), saturation))


def word_tinted(color: Rgb, tint: str | None, shade: str | None) -> Rgb:
    """Apply Word's `themeTint` or `themeShade`: two hex digits, of which `FF` changes nothing."""
    digits = tint or shade or ""
    if not re.fullmatch(r"[0-9a-fA-F]{1,2}", digits):
        return color
    change = 1 - int(digits, 16) / 255
    return tinted(color, change if tint else -change)


def hex_color(digits: str | None) -> Rgb | None:
    """Read `RRGGBB`. Anything else, such as `auto`, is no colour."""
    return Rgb.of(digits) if digits and _HEX.fullmatch(digits) else None


def fraction(text: str | None) -> float:
    """Read a DrawingML percentage, `50000` or in strict files `50%`, as 0.5. Anything else is 0."""
    match = _NUMBER.fullmatch(text or "")
    return float(match[1]) / (100 if match[2] else 100_000) if match else 0.0


def _literal_color(element: Element) -> Rgb | None:
    kind, value = local_name(element), element.get("val", "")
    if kind == "srgbClr":
        return hex_color(value)
    if kind == "sysClr":
        return hex_color(element.get("lastClr")) or (BLACK if value.endswith("Text") else WHITE)
    if kind == "prstClr":
        return _preset_color(value)
    if kind == "scrgbClr":
        red, green, blue = (_clamp(fraction(element.get(name))) ** (1 / _GAMMA) for name in "rgb")
        return _rgb((red, green, blue))
    hue, lightness, saturation = (fraction(element.get(name)) for name in _HLS_CHANNELS)
    return _rgb(colorsys.hls_to_rgb(hue / _FULL_TURN % 1, _clamp(lightness), _clamp(saturation)))


def _preset_color(name: str) -> Rgb | None:
    """The presets are CSS's colours, with `dk`, `lt` and `med` as abbreviations."""
    if name in ("black", "white"):  # Nearly every use, and not worth importing Pillow for.
        return BLACK if name == "black" else WHITE
    from PIL import ImageColor

    spelled = _PRESET_PREFIX.sub(lambda prefix: _PRESET_WORDS[prefix[1]], name).lower()
    if spelled not in ImageColor.colormap:
        return None
    return Rgb.of(bytes(ImageColor.getrgb(spelled)).hex())


def _transform(channels: Channels, name: str, amount: float) -> Channels:
    if name in ("tint", "shade"):
        added = 1 - amount if name == "tint" else 0
        red, green, blue = (_clamp(each**_GAMMA * amount + added) ** (1 / _GAMMA) for each in channels)
        return red, green, blue
    red, green, blue = channels
    if name == "inv":
        return 1 - red, 1 - green, 1 - blue
    if name == "gray":
        gray = 0.22 * red + 0.72 * green + 0.06 * blue
        return gray, gray, gray
    if name == "comp":
        name, amount = "hueOff", _FULL_TURN / 2
    index, operation = _HLS_CHANNELS.get(name[:3]), name[3:]
    if index is None:
        return channels
    if index == 0 and operation != "Mod":
        amount /= _FULL_TURN
    hls = list(colorsys.rgb_to_hls(red, green, blue))
    hls[index] = {"Mod": hls[index] * amount, "Off": hls[index] + amount}.get(operation, amount)
    red, green, blue = map(_clamp, colorsys.hls_to_rgb(hls[0] % 1, _clamp(hls[1]), _clamp(hls[2])))
    return red, green, blue


def _clamp(value: float) -> float:
    return min(1.0, max(0.0, value))


def _channels(color: Rgb) -> Channels:
    red, green, blue = bytes.fromhex(color[1:])
    return red / 255, green / 255, blue / 255


def _rgb(channels: Channels) -> Rgb:
    return Rgb.of(bytes(round(_clamp(each) * 255) for each in channels).hex())
