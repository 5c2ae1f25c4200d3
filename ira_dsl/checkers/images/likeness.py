"""How alike two pictures are. The worst part decides: an average hides a wrong word on a white slide."""

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from ira_dsl.checkers.images.measure import Levels, fitted, levels, luma

LOOKS_ALIKE = 0.9

_COMPARED_SIDE = 512
_SCENE_SIDE = 160
_PATCH = 6
_GRID = 4

# The differences, from 0 to 1, at which the similarity falls to `LOOKS_ALIKE`. They lie above what
# scaling, JPEG and a palette of 32 colours cause, and below a changed word or a slight change of tone.
_PATCH_DIFFERENCE = 0.13
_TONE_DIFFERENCE = 0.015

# In levels of 255, over 8 by 8 pixels.
_LOSSY_NOISE = 12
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
        local = _shrunk(np.sqrt(luma(change**2)), patches).max()
        overall = np.abs(change.mean(axis=(0, 1), dtype=np.float64)).max()
        worst = max(worst, local / _PATCH_DIFFERENCE, overall / _TONE_DIFFERENCE)
    return round(float(LOOKS_ALIKE ** (worst**2)), 3)


def differing_box(one: Image.Image, other: Image.Image, *, lossy: bool) -> tuple[int, int, int, int] | None:
    """Return x, y, width and height around what differs between two pictures of one size."""
    if "RGBA" in (one.mode, other.mode):
        one, other = (each.convert("RGBA").convert("RGBa") for each in (one, other))
    scale, noise = (8, _LOSSY_NOISE) if lossy else (1, 1)
    if lossy:
        one, other = one.reduce(2), other.reduce(2)
        drift = np.subtract(*(np.asarray(each.reduce(8)).mean(axis=(0, 1)) for each in (one, other)))
        noise = noise if np.abs(drift).max() <= _LOSSY_DRIFT else 0
    change = ImageChops.difference(one, other)
    if lossy:
        change = change.reduce(4)
    box = change.point(lambda level: 255 * (level > noise)).getbbox(alpha_only=False)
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
    detailed = (own > 0.5 * own.mean()) & (others > 0.5 * others.mean())
    agreement = shared[detailed] / np.sqrt(own * others)[detailed]
    overall = shared.sum() / np.sqrt(own.sum() * others.sum())
    return bool(overall >= 0.75 and agreement.min(initial=1) >= 0.6)
