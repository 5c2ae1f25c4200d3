"""Fills, outlines and shadows, from resolved style properties."""

from ira_dsl.checkers.colors import BLACK, Rgb
from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.office.cropping import odf_crop
from ira_dsl.checkers.office.odf_styles import SIDES, Properties, Styles, attributes, color, fraction, length
from ira_dsl.checkers.slides.files import Files
from ira_dsl.checkers.slides.paint import NO_FILL, NO_OUTLINE, Fill, Outline, Tone

_DEFAULT_FILL, _DEFAULT_SHADOW = Rgb("#729fcf"), Rgb("#808080")
_MODES = {"greyscale": Tone("grayscale"), "mono": Tone("black and white"), "watermark": Tone(None, 0.7, -0.7)}


def read_fill(properties: Properties, styles: Styles, files: Files) -> Fill:
    get = properties.get
    kind, opacity = get("fill"), fraction(get("opacity", "100%")) or 0
    if kind == "solid" and opacity > 0:
        return Fill("solid", (color(get("fill-color")) or _DEFAULT_FILL,), opacity)
    if kind == "bitmap":
        address = attributes(styles.find("fill-image", get("fill-image-name"))).get("href")
        picture = files.attachment(address)
        return Fill("picture", opacity=opacity, picture=picture, is_filling=True) if picture else NO_FILL
    if kind in ("gradient", "hatch"):
        own = attributes(styles.find(kind, get(f"fill-{kind}-name")))
        colors = (color(own.get(name)) for name in ("start-color", "end-color", "color"))
        return Fill("gradient" if kind == "gradient" else "pattern", tuple(each for each in colors if each))
    return NO_FILL


def picture_fill(properties: Properties, picture: Attachment | None) -> Fill:
    opacity = fraction(properties.get("image-opacity", "100%")) or 0
    mode, brightness, contrast = _MODES.get(properties.get("color-mode", ""), Tone())
    brightness += fraction(properties.get("luminance")) or 0
    contrast += fraction(properties.get("contrast")) or 0
    tone = Tone(mode, brightness, contrast)
    return Fill("picture", (), opacity, picture, odf_crop(properties.get("clip", "")), tone=tone)


def read_outline(properties: Properties) -> Outline:
    if properties.get("stroke", "none") == "none":
        return NO_OUTLINE
    return Outline(
        color(properties.get("stroke-color")) or BLACK,
        length(properties.get("stroke-width")) or 0,
        properties["stroke"] == "dash",
        bool(properties.get("marker-start")) + bool(properties.get("marker-end")),
    )


def read_shadow(properties: Properties) -> Rgb | None:
    if properties.get("shadow") != "visible":
        return None
    return color(properties.get("shadow-color")) or _DEFAULT_SHADOW


def read_borders(properties: Properties) -> tuple[Outline, ...]:
    """Each is spelled as `0.5pt solid #000000`."""
    spellings = (properties.get(f"border-{side}", "") for side in SIDES)
    return tuple(Outline(color(each[-7:]), length(each) or 0) for each in spellings)
