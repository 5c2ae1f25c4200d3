"""What can be measured on one picture, given as RGB or RGBA."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ira_dsl.checkers.colors import Rgb

Levels = NDArray[np.float32]
Box = tuple[int, int, int, int]

_MEASURED_SIDE = 1024
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_SEARCHED_BITS = 5
_CODE_TOLERANCE = 12


class Tone(NamedTuple):
    """Each is from 0 to 1, over what is not transparent."""

    brightness: float
    contrast: float
    saturation: float
    chroma: float
    transparency: float
    clipped: float
    color: Rgb | None


def fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(1.0, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def levels(picture: Image.Image) -> tuple[Levels, Levels]:
    """Return colours and opacity, from 0 to 1."""
    rgba = np.asarray(picture.convert("RGBA"), np.float32) / np.float32(255)
    return rgba[..., :3], rgba[..., 3]


def luma(colors: Levels) -> Levels:
    return colors @ _LUMA


def _sampled(picture: Image.Image) -> Image.Image:
    """Averaging neighbours would lower the contrast of a large picture and invent colours."""
    return picture.resize(fitted(picture.size, _MEASURED_SIDE), Image.Resampling.NEAREST)


def tone_of(picture: Image.Image) -> Tone:
    colors, opacity = levels(_sampled(picture))
    total = float(opacity.sum(dtype=np.float64))
    if not total:
        return Tone(0, 0, 0, 0, 1, 0, None)

    def mean(values: Levels) -> float:
        return float((values * opacity).sum(dtype=np.float64)) / total

    light, channels = luma(colors), np.moveaxis(colors, 2, 0).copy()
    brightest = channels.max(axis=0)
    chroma = brightest - channels.min(axis=0)
    brightness = mean(light)
    # Near black, noise of a level or two would otherwise count as vivid colour.
    saturation = mean(chroma / np.maximum(brightest, 0.1))
    numbers = brightness, mean((light - brightness) ** 2) ** 0.5, saturation, mean(chroma)
    average = Rgb.of(bytes(round(mean(channel) * 255) for channel in channels).hex())
    brightness, contrast, saturation, colorfulness = (round(number, 4) for number in numbers)
    clipped = mean((np.abs(channels - 0.5) > 0.46).all(axis=0).astype(np.float32))
    return Tone(brightness, contrast, saturation, colorfulness, 1 - total / opacity.size, clipped, average)


def count_colors(picture: Image.Image) -> int:
    seen = np.zeros(1 << 24, bool)
    step = max(1, 4_000_000 // picture.width)
    for top in range(0, picture.height, step):
        strip = picture.crop((0, top, picture.width, min(top + step, picture.height)))
        packed = np.asarray(strip.convert("RGBA")).view("<u4")
        seen[packed[packed >> 24 > 0] & 0xFFFFFF] = True
    return int(seen.sum())


def _matching(picture: Image.Image, color: str) -> NDArray[np.bool_]:
    rgba = np.asarray(_sampled(picture).convert("RGBA")).astype(np.int32)
    rgb, visible = rgba[..., :3], rgba[..., 3] >= 128
    if color.startswith("#"):
        close = np.abs(rgb - list(bytes.fromhex(color[1:]))).max(axis=2) <= _CODE_TOLERANCE
        return np.asarray(close & visible)
    top = (1 << _SEARCHED_BITS) - 1
    coarse = (rgb >> (8 - _SEARCHED_BITS)) * 255 // top
    codes, places = np.unique(coarse @ np.array([1 << 16, 1 << 8, 1]), return_inverse=True)
    fits = np.array([Rgb(f"#{code:06x}").same_as(color) for code in codes])
    return np.asarray(fits[places].reshape(visible.shape) & visible)


def color_share(picture: Image.Image, color: str) -> float:
    return float(_matching(picture, color).mean())


def color_box(picture: Image.Image, color: str) -> Box | None:
    """Return x, y, width and height around the pixels of a colour, less a few strays."""
    matching = _matching(picture, color)
    if not matching.any():
        return None

    def extent(counts: NDArray[np.intp], side: int) -> tuple[int, int]:
        inner = np.searchsorted(counts.cumsum(), counts.sum() * np.array([0.005, 0.995]))
        gaps = np.flatnonzero(counts == 0)
        start = gaps[gaps < inner[0]].max(initial=-1) + 1
        end = gaps[gaps > inner[1]].min(initial=len(counts))
        return round(start * side / len(counts)), round((end - start) * side / len(counts))

    x, width = extent(matching.sum(axis=0), picture.width)
    y, height = extent(matching.sum(axis=1), picture.height)
    return x, y, width, height
