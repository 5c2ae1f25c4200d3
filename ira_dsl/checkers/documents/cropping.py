"""What is cut from the sides of a picture."""

from typing import NamedTuple

from ira_dsl.checkers.images import Image

_SCREEN_DPI = 96


class Crop(NamedTuple):
    """docx measures the cuts in shares of the picture, and odt in points at the picture's own resolution."""

    cuts: tuple[float, ...] = ()
    """In the order of `SIDES`. A negative one pads the picture."""

    in_points: bool = False

    @property
    def cuts_anything(self) -> bool:
        return any(cut > 0 for cut in self.cuts)

    def shares(self, image: Image) -> list[float]:
        """Turn cuts in points into shares."""
        width, height = (pixels * 72 / (image.dpi or _SCREEN_DPI) for pixels in image.size)
        return [cut / side for cut, side in zip(self.cuts, (height, width) * 2, strict=True)]
