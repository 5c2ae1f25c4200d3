"""What shapes are filled and outlined with."""

from typing import Literal, NamedTuple

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.attachments import Attachment

Filter = Literal["grayscale", "black and white", "brighter", "darker", "more contrast", "less contrast"]

_SCREEN_DPI = 96


class Tone(NamedTuple):
    """How a picture is altered as it is shown. Brightness and contrast run from -1 to 1."""

    mode: Literal["grayscale", "black and white"] | None = None
    brightness: float = 0
    contrast: float = 0

    def filters(self) -> list[Filter]:
        found: list[Filter] = [self.mode] if self.mode else []
        if self.brightness:
            found.append("brighter" if self.brightness > 0 else "darker")
        if self.contrast:
            found.append("more contrast" if self.contrast > 0 else "less contrast")
        return found


class Fill(NamedTuple):
    kind: Literal["none", "solid", "gradient", "pattern", "picture"]
    colors: tuple[Rgb, ...] = ()
    opacity: float = 1
    picture: Attachment | None = None
    crop: tuple[float, ...] = (0, 0, 0, 0)
    """What is cut from the picture's left, top, right and bottom: shares of it, or else points."""
    crop_in_points: bool = False
    is_filling: bool = False
    """Is the picture inside another shape, where a re-save drops its crop or applies it for good?"""
    tone: Tone = Tone()
    recolored: bool = False
    """Has the picture an effect that LibreOffice may apply for good, to a new file?"""

    @property
    def color(self) -> Rgb | None:
        return self.colors[0] if self.kind == "solid" else None

    @property
    def image(self) -> Image | None:
        """A new one each time, so that the pixels of a deck's pictures are not all kept at once."""
        return Image(self.picture.content.data, self.picture.content.path) if self.picture else None

    def crop_shares(self) -> tuple[float, ...]:
        if not (self.crop_in_points and any(self.crop) and (image := self.image)):
            return self.crop
        width, height = (pixels * 72 / (image.dpi or _SCREEN_DPI) for pixels in image.size)
        return tuple(cut / side for cut, side in zip(self.crop, (width, height) * 2, strict=True))


class Outline(NamedTuple):
    color: Rgb | None
    width: float
    dashed: bool = False
    arrowheads: int = 0


NO_FILL = Fill("none")
NO_OUTLINE = Outline(None, 0)
