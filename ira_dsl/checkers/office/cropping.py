"""What is cut from the sides of a picture."""

import re
from typing import NamedTuple

from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.odf_styles import length

_SCREEN_DPI = 96


class Crop(NamedTuple):
    """OOXML measures the cuts in shares of the picture, OpenDocument in points at its own resolution."""

    cuts: tuple[float, ...] = (0, 0, 0, 0)
    """In the order of `SIDES`. A negative one pads the picture."""

    in_points: bool = False

    @property
    def cuts_anything(self) -> bool:
        return any(cut > 0 for cut in self.cuts)

    def shares(self, image: Image) -> list[float]:
        """Turn cuts in points into shares."""
        width, height = (pixels * 72 / (image.dpi or _SCREEN_DPI) for pixels in image.size)
        return [cut / side for cut, side in zip(self.cuts, (height, width) * 2, strict=True)]


NO_CROP = Crop()


def odf_crop(clip: str) -> Crop:
    """Read `rect(top, right, bottom, left)`."""
    cuts = [length(each) or 0 for each in re.split("[, ]+", clip.removeprefix("rect("), maxsplit=3)]
    if len(cuts) != 4 or not any(cuts):
        return NO_CROP
    top, right, bottom, left = cuts
    return Crop((top, left, bottom, right), in_points=True)
