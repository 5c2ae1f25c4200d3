"""Was a picture made darker, more vivid and so on: all over, by enough, and with nothing else lost?"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np
from PIL import Image, ImageFilter

from ira_dsl.checkers.images.likeness import same_scene, side_by_side, tiles
from ira_dsl.checkers.images.measure import Levels, Tone, fitted, levels, luma, tone_of

# What each adjustment moves, and which way.
_MOVES = {
    "darker": ("brightness", -1),
    "brighter": ("brightness", 1),
    "less contrast": ("contrast", -1),
    "more contrast": ("contrast", 1),
    "less saturated": ("saturation", -1),
    "more saturated": ("saturation", 1),
    "blurred": ("sharpness", -1),
    "sharpened": ("sharpness", 1),
}
_GRAY = 0.01
_JUST_VISIBLE = 0.004
_FITTED_SIDE = 96
_BLURRED_SIDE = 320
_MOST_CLIPPED = 0.7
_RECOGNISABLE = 0.22
_SHARPNESS_SIDE = 2048


def fault_in_adjustment(old: Image.Image, new: Image.Image, change: str, by: float) -> str | None:
    """Say why `new` is not `old` with that change, if it is not."""
    if not any(same_scene(version, new) for version in (_blurs(old) if change == "blurred" else [old])):
        return "it does not show the same scene"
    was, now = tone_of(old), tone_of(new)
    if now.transparency > was.transparency + 0.02:
        return "part of it has become transparent"
    if change == "gray":
        return None if now.chroma < _GRAY / 2 else f"it still has colour (saturation {now.saturation:.2f})"
    if change != "less saturated" and was.chroma > 2 * _GRAY and now.saturation < 0.1 * was.saturation:
        return "it has lost its colour"
    if change == "more contrast" and now.clipped > _MOST_CLIPPED > 2 * was.clipped:
        return "most of its tones are lost in pure black, white or primary colours"
    quality, sign = _MOVES[change]
    if quality == "brightness" and now.contrast < _RECOGNISABLE * was.contrast:
        return "it is nearly all black or white"
    if quality == "sharpness":
        return _fault_in_sharpness(old, new, sign, by)
    if quality == "saturation":  # JPEG dulls fine detail, so colour is measured over blocks.
        was, now = map(tone_of, side_by_side(old, new, max(1, min(max(old.size), max(new.size)) // 8)))
    return _fault_in_amount(was, now, quality, sign, by) or _fault_in_extent(old, new, quality, sign)


def _blurs(picture: Image.Image) -> Iterator[Image.Image]:
    small = picture.resize(fitted(picture.size, _BLURRED_SIDE))
    return (small.filter(ImageFilter.GaussianBlur(radius)) for radius in (0, 3, 6, 12))


def _too_little(quality: str, was: float, now: float, by: float) -> str:
    return f"its {quality} went from {was:.3f} to {now:.3f}, and should move that way by {by:.0%} or more"


def _fault_in_amount(was: Tone, now: Tone, quality: str, sign: int, by: float) -> str | None:
    start, end = getattr(was, quality), getattr(now, quality)
    if sign * (end - start) < max(by * start, _JUST_VISIBLE):
        return _too_little(quality, start, end, by)
    # Saturation is chroma over brightness, so it also moves when only the brightness does.
    if quality == "saturation" and sign * (now.chroma - was.chroma) <= 0:
        return "only its brightness changed"
    return None


def _fault_in_extent(old: Image.Image, new: Image.Image, quality: str, sign: int) -> str | None:
    (was, _), (now, opacity) = map(levels, side_by_side(old, new, _FITTED_SIDE))
    change = (now - was) * opacity[..., None]
    if quality == "brightness":
        light, moved = tiles(luma(was) * opacity), sign * tiles(luma(change))
        movable = (light > 0.05) & (light < 0.95)
        if (moved[movable] < 0.1 * moved.mean()).sum() > 0.3 * movable.sum():
            return "only part of it changed that way"
    if _unexplained(was, change) > 0.4 * np.abs(change).mean() + 0.01:
        return "only part of it was adjusted"
    return None


def _unexplained(colors: Levels, change: Levels) -> float:
    """An adjustment of the whole depends on a pixel's colour, not its place. Return the worst misfit."""
    terms = np.concatenate([colors.reshape(-1, 3), np.ones((colors.size // 3, 1))], axis=1)
    cubic = np.stack([terms[:, at].prod(axis=1) for at in combinations_with_replacement(range(4), 3)], axis=1)
    flat = change.reshape(-1, 3)
    misfit = (flat - cubic @ np.linalg.lstsq(cubic, flat, rcond=1e-4)[0]).reshape(change.shape)
    return max(float(np.abs(tiles(misfit[..., channel])).max()) for channel in range(3))


def _fault_in_sharpness(old: Image.Image, new: Image.Image, sign: int, by: float) -> str | None:
    was, now = (_detail(picture) for picture in side_by_side(old, new, _SHARPNESS_SIDE))
    start, end = float(np.sqrt(was.mean())), float(np.sqrt(now.mean()))
    # JPEG alone moves fine detail by a tenth, either way.
    if sign * (end - start) <= max(by, 0.15) * start:
        return _too_little("sharpness", start, end, max(by, 0.15))
    detailed = was > 0.25 * was.mean()
    if (sign * (now - was) < 0.1 * was)[detailed].mean() > 0.25:
        return "only part of it changed that way"
    return None


def _detail(picture: Image.Image) -> Levels:
    """Return each tile's energy in steps between neighbours, relative to the picture's contrast."""
    light = np.asarray(picture.convert("L"), np.float32)
    steps = sum(np.diff(light, axis=axis, prepend=light.take([0], axis)) ** 2 for axis in (0, 1))
    return tiles(np.asarray(steps / (light.var() + 1)))
