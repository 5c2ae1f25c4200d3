"""When two colours, fills, pictures or frames are the same, given how much a re-save blurs them."""

import colorsys
from collections.abc import Iterator, Sequence

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.slides.geometry import Box
from ira_dsl.checkers.slides.paint import Fill, Outline
from ira_dsl.checkers.slides.shapes import Shape
from ira_dsl.outcomes import Absent

# In points. LibreOffice rounds each edge, and again in each group around a shape.
DRIFT = 0.75

# Applications work out a theme's tints and shades in different ways.
_CHANNEL_DRIFT = 3
_SHARE_DRIFT = 0.015
_BORDER_DRIFT = 0.3
_HUE_DRIFT = 0.02
_DEGREES_DRIFT = 0.5
_LEAST_SIMILARITY = 0.9
# So small that it does not matter which way the cut was rounded.
_THUMBNAIL_SIDE = 24


def same_color(old: object, new: object) -> bool:
    if old == new or not (isinstance(old, Rgb) and isinstance(new, Rgb)):
        return old == new
    return close(bytes.fromhex(old[1:]), bytes.fromhex(new[1:]), _CHANNEL_DRIFT)


def is_shade_of(color: Rgb, base: Rgb) -> bool:
    (hue, _, vividness), (base_hue, _, base_vividness) = (
        colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(each[1:]))) for each in (color, base)
    )
    return same_color(color, base) or (
        abs(hue - base_hue) < _HUE_DRIFT and min(vividness, base_vividness) > 0
    )


def close(old: Sequence[float], new: Sequence[float], drift: float = DRIFT) -> bool:
    return len(old) == len(new) and all(abs(a - b) <= drift for a, b in zip(old, new, strict=True))


def same_file(old: Attachment | None, new: Attachment | None) -> bool:
    if old is None or new is None:
        return old is new
    if old.embedded and new.embedded:
        return old.content.data == new.content.data
    # A link is stored relative to the deck by one application, and absolute by another.
    return old.embedded == new.embedded and old.name.rpartition("/")[2] == new.name.rpartition("/")[2]


def _shown_part(fill: Fill, image: Image) -> Image:
    top, left, bottom, right = (max(share, 0) for share in fill.crop_shares())
    width, height = image.size
    part = image.crop(left * width, top * height, (1 - left - right) * width, (1 - top - bottom) * height)
    return part.resize(_THUMBNAIL_SIDE, _THUMBNAIL_SIDE)


def same_picture(old: Fill, new: Fill) -> bool:
    """A re-save converts some formats, and cuts a cropped picture for good where it fills a shape."""
    if same_file(old.picture, new.picture):
        return True
    try:
        was, now = old.image, new.image
        if was is None or now is None:
            return False
        if old.crop != new.crop:
            was, now = _shown_part(old, was), _shown_part(new, now)
        return was.similarity(now) >= _LEAST_SIMILARITY or (old.recolored and bool(now.same_scene(was)))
    except Absent:
        return False


def same_opacity(old: Fill, new: Fill) -> bool:
    return abs(old.opacity - new.opacity) <= _SHARE_DRIFT


def same_fill(old: Fill, new: Fill) -> bool:
    if old is new:
        return True
    if old.kind != new.kind or not same_opacity(old, new):
        return False
    if old.kind == "picture":
        return same_picture(old, new)
    # LibreOffice keeps only two of a gradient's colours.
    few, many = sorted((set(old.colors), set(new.colors)), key=len)
    return all(any(same_color(color, other) for other in many) for color in few)


def same_crop(old: Fill, new: Fill) -> bool:
    """Other files are compared as cropped."""
    if old.crop == new.crop or new.is_filling or not same_file(old.picture, new.picture):
        return True
    return close(old.crop_shares(), new.crop_shares(), _SHARE_DRIFT)


def same_tone(old: Fill, new: Fill) -> bool:
    """A re-save applies some filters for good, to a new file, and drops those of a filling."""
    if old.tone == new.tone or (
        not any(new.tone) and (new.is_filling or not same_file(old.picture, new.picture))
    ):
        return True
    return old.tone.mode == new.tone.mode and close(old.tone[1:], new.tone[1:], _SHARE_DRIFT)


def outline_changes(old: Shape, new: Shape) -> Iterator[str]:
    """LibreOffice leaves out a width that came from the theme."""
    was, now = old.border, new.border
    if was.color is None or now.color is None:
        if was.color != now.color:
            yield "outline"
        return
    repointed = old.kind == "line" and was.arrowheads != now.arrowheads
    if repointed or was.dashed != now.dashed or not same_color(was.color, now.color):
        yield "outline"
    if now.width and abs(was.width - now.width) > DRIFT:
        yield "outline_width"


def same_border(old: Sequence[Outline], new: Sequence[Outline]) -> bool:
    """Where two cells each draw the line between them, a re-save may keep either."""
    if not new:
        return not any(line.width for line in old)
    return all(
        any(same_color(was.color, now.color) and abs(was.width - now.width) <= _BORDER_DRIFT for was in old)
        for now in new
    )


def _stays(start: float, size: float, other_start: float, other_size: float) -> bool:
    """Growing or shrinking moves nothing, as long as an edge or the middle stays."""
    moved, grown = other_start - start, other_size - size
    return min(abs(moved), abs(moved + grown / 2), abs(moved + grown)) <= DRIFT


def _pose(box: Box) -> tuple[float, bool]:
    """A flip downwards is a flip across and half a turn."""
    return box.rotation + 180 * box.flipped_down, box.flipped_across != box.flipped_down


def frame_changes(old: Shape, new: Shape) -> Iterator[str]:
    """Name what differs in place and size, apart from what the application fits to the text."""
    was, now = old.box, new.box
    if was is None or now is None or was == now:
        return
    one, other = was.upright(), now.upright()
    across, down = (
        (one.left, one.width, other.left, other.width),
        (one.top, one.height, other.top, other.height),
    )
    if not (_stays(*across) and _stays(*down)):
        yield "position"
    if abs(was.width - now.width) > DRIFT and not (old.fits_width or new.fits_width):
        yield "width"
    if abs(was.height - now.height) > DRIFT and not (old.fits_height or new.fits_height or old.grid):
        yield "height"
    (angle, mirrored), (other_angle, other_mirrored) = _pose(was), _pose(now)
    if old.kind == "line":
        turned = old.form == "line" and mirrored != other_mirrored and min(was.width, was.height) > DRIFT
    else:
        turned = abs((angle - other_angle + 180) % 360 - 180) > _DEGREES_DRIFT or mirrored != other_mirrored
    if turned and (old.kind != "textbox" or abs(was.rotation - now.rotation) > _DEGREES_DRIFT):
        yield "rotation"
