"""What shapes are filled and outlined with."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.office.attachments import Attachment
from ira_dsl.checkers.office.cropping import NO_CROP, Crop

Filter = Literal["grayscale", "black and white", "brighter", "darker", "more contrast", "less contrast"]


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
    crop: Crop = NO_CROP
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

    def crop_shares(self) -> Sequence[float]:
        image = self.image if self.crop.in_points else None
        return self.crop.cuts if image is None else self.crop.shares(image)


class Outline(NamedTuple):
    color: Rgb | None
    width: float
    dashed: bool = False
    arrowheads: int = 0


NO_FILL = Fill("none")
NO_OUTLINE = Outline(None, 0)
