"""How alike two pictures are. The worst part decides: an average hides a wrong word on a white slide."""

import numpy as np
from PIL import Image, ImageChops, ImageFilter, ImageStat

from ira_dsl.checkers.images.measure import Box, Levels, fitted, levels, luma

LOOKS_ALIKE = 0.9
# A small palette has no room for a photo's rare colours.
LOOKS_ALIKE_IN_A_PALETTE = 0.8

_COMPARED_SIDE = 512
_SCENE_SIDE = 160
_PATCH = 6
_GRID = 4
_JPEG_BLOCK = 16

# The differences, from 0 to 1, at which the similarity falls to `LOOKS_ALIKE`. They lie above what
# scaling, JPEG and a palette of 32 colours cause, and below a changed word or a slight change of tone.
_PATCH_BRIGHTNESS = 0.1
_PATCH_COLOR = 0.18
_TONE_DIFFERENCE = 0.015

# What saving as JPEG may change, in levels of 255.
_BRIGHTNESS_NOISE = 7
_COLOR_NOISE = 12
_LOSSY_DRIFT = 1.5


def same_proportions(one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Scaling rounds each side to a whole pixel."""
    (width, height), (large_width, large_height) = sorted((one, other))
    slack = 1.01 * max(large_width, large_height) + 0.005 * width * large_height
    return abs(width * large_height - height * large_width) <= slack


def side_by_side(
    one: Image.Image, other: Image.Image, side: int, blur: float = 0
) -> tuple[Image.Image, Image.Image]:
    size = fitted((min(one.width, other.width), min(one.height, other.height)), side)

    def scaled(picture: Image.Image) -> Image.Image:
        # Blurring must not spread the colour that transparent pixels happen to hold.
        weighted = picture.convert("RGBa") if picture.mode == "RGBA" else picture
        small = weighted.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
        return small.filter(ImageFilter.GaussianBlur(blur)).convert(picture.mode)

    return scaled(one), scaled(other)


def _shrunk(values: Levels, size: tuple[int, int]) -> Levels:
    return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, Image.Resampling.BOX))


def tiles(values: Levels) -> Levels:
    """Return the mean of each cell of a coarse grid."""
    return _shrunk(values, (_GRID, _GRID))


def _on_paper(picture: Image.Image, paper: float) -> Levels:
    colors, opacity = levels(picture)
    return np.asarray(paper + (colors - paper) * opacity[..., None])


def similarity(one: Image.Image, other: Image.Image) -> float:
    small = side_by_side(one, other, _COMPARED_SIDE, blur=1)
    patches = max(1, small[0].width // _PATCH), max(1, small[0].height // _PATCH)
    worst = 0.0
    # White alone would hide a white logo. Against a flattened copy, it is the only fair ground.
    for paper in (1, 0) if one.mode == other.mode == "RGBA" else (1,):
        change = _on_paper(small[0], paper) - _on_paper(small[1], paper)
        brightness = _shrunk(np.abs(luma(change)), patches).max() / _PATCH_BRIGHTNESS
        color = _shrunk(np.sqrt(luma(change**2)), patches).max() / _PATCH_COLOR
        overall = np.abs(change.mean(axis=(0, 1), dtype=np.float64)).max()
        worst = max(worst, brightness, color, overall / _TONE_DIFFERENCE)
    return round(float(LOOKS_ALIKE ** (worst**2)), 3)


def differing_box(one: Image.Image, other: Image.Image, *, lossy: bool) -> Box | None:
    """Return x, y, width and height around what differs between two pictures of one size."""
    if "RGBA" in (one.mode, other.mode):
        one, other = (each.convert("RGBA").convert("RGBa") for each in (one, other))
    if not lossy:
        return _box_above(ImageChops.difference(one, other), 1, 1)
    # JPEG keeps brightness in detail, but colour only as the mean of a block.
    blocks = one.reduce(_JPEG_BLOCK), other.reduce(_JPEG_BLOCK)
    means, other_means = (np.array(ImageStat.Stat(each).mean) for each in blocks)
    if np.abs(means - other_means).max() > _LOSSY_DRIFT:
        return 0, 0, *one.size
    fine = (Image.merge("RGB", each.reduce(2).split()[:3]).convert("L") for each in (one, other))
    in_brightness = _box_above(ImageChops.difference(*fine).reduce(4), _BRIGHTNESS_NOISE, 8)
    return in_brightness or _box_above(ImageChops.difference(*blocks), _COLOR_NOISE, _JPEG_BLOCK)


def _box_above(change: Image.Image, noise: int, scale: int) -> Box | None:
    box = change.point(lambda level: 255 if level > noise else 0).getbbox(alpha_only=False)
    if box is None:
        return None
    left, top, right, bottom = (edge * scale for edge in box)
    return left, top, right - left, bottom - top


def _edges(light: Levels, seen: Levels) -> Levels:
    """Return where brightness changes, and which way. How strongly counts for little, as tone alters it."""
    padded = np.pad(light, 1, mode="edge")
    slopes = np.stack([padded[1:-1, 2:] - padded[1:-1, :-2], padded[2:, 1:-1] - padded[:-2, 1:-1]]) * seen
    strength = np.hypot(*slopes)
    return np.asarray(slopes / (strength + max(float(strength.mean()), 0.008)))


def same_scene(one: Image.Image, other: Image.Image) -> bool:
    """Do the same edges run through every part that both show?"""
    small = side_by_side(one, other, _SCENE_SIDE, blur=1.2)
    (colors, opacity), (other_colors, other_opacity) = map(levels, small)
    seen = (np.minimum(opacity, other_opacity) > 0.98).astype(np.float32)
    if seen.mean() < 0.02:
        return False
    edges, other_edges = _edges(luma(colors), seen), _edges(luma(other_colors), seen)
    shared, own, others = (
        tiles((left * right).sum(axis=0))
        for left, right in ((edges, other_edges), (edges, edges), (other_edges, other_edges))
    )
    if min(own.sum(), others.sum()) < 1e-3:
        return similarity(one, other) >= LOOKS_ALIKE
    agreement = shared / np.sqrt(own * others + 1e-12)
    detail = np.stack([own / own.mean(), others / others.mean()])
    # A part that was washed out or went black has no edges left to disagree.
    needed = np.select([detail.min(axis=0) > 0.5, detail.min(axis=0) > 0.1], [0.5, 0.15], -1)
    overall = shared.sum() / np.sqrt(own.sum() * others.sum())
    return bool(overall >= 0.75 and (agreement >= needed)[detail.max(axis=0) > 0.5].all())
