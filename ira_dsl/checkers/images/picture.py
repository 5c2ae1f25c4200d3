"""The `image` record. It loads Pillow and NumPy only when pixels are needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from ira_dsl.checkers.colors import Color
from ira_dsl.checkers.declare import Finding, builtin, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.files.names import refuse_misnamed
from ira_dsl.checkers.images import xcf
from ira_dsl.checkers.images.kinds import SUFFIXES, ImageFormat, is_opaque, sniff
from ira_dsl.checkers.images.limits import PIXELS
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent, Unknown

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels

    from ira_dsl.checkers.images.measure import Tone

Mode = Literal["rgb", "gray", "indexed", "cmyk"]
Adjustment = Literal[
    "darker",
    "brighter",
    "more contrast",
    "less contrast",
    "more saturated",
    "less saturated",
    "gray",
    "blurred",
    "sharpened",
]

_MODES: dict[str, Mode] = {"P": "indexed", "C": "cmyk", "L": "gray", "1": "gray", "I": "gray", "F": "gray"}
_SMALL_PALETTE = 64
_ORIGINAL = 'before(image("~/photo.png"))'


@record("image", 'image("~/photo.png")')
class Image:
    """A picture. `==` means the same size and pixels, apart from JPEG noise."""

    def __init__(self, data: bytes, name: str) -> None:
        """Nothing is decoded until a field is read. `name` is what messages call it."""
        self.data, self.name = data, name
        self._lossy = sniff(data) in ("jpeg", "webp", "avif") and data[12:16] != b"VP8L"

    @classmethod
    def of_pixels(cls, pixels: "Pixels", name: str, *, lossy: bool = False) -> "Image":
        made = cls(b"", name)
        made._stored, made._lossy = pixels, lossy
        return made

    @classmethod
    def of_rgb(cls, size: tuple[int, int], rgb: bytes, name: str, *, lossy: bool = False) -> "Image":
        from PIL.Image import frombytes

        return cls.of_pixels(frombytes("RGB", size, rgb), name, lossy=lossy)

    def __str__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Image):
            return False
        return self._same_bytes(other) or (self.size == other.size and not self.differing_box(other))

    def __hash__(self) -> int:
        return 0  # Equal pictures can differ in every byte.

    def _same_bytes(self, other: "Image") -> bool:
        return bool(self.data) and self.data == other.data

    def _has_small_palette(self) -> bool:
        return self.mode == "indexed" and self.colors <= _SMALL_PALETTE

    def _derived(self, pixels: "Pixels", how: str, *, lossy: bool = False) -> "Image":
        return Image.of_pixels(pixels, f"{self.name} {how}", lossy=lossy or self._lossy)

    @cached_property
    def _canvas(self) -> xcf.Canvas | None:
        return xcf.read_canvas(self.data, self.name) if sniff(self.data) == "xcf" else None

    @cached_property
    def _stored(self) -> "Pixels":
        from ira_dsl.checkers.images.decode import decode

        if self._canvas:
            raise Unknown(
                f"{self.name} is a GIMP file, whose pixels can be read only by `layer`, or from an export"
            )
        return decode(self.data, self.format, self.name)

    @cached_property
    def pixels(self) -> "Pixels":
        from ira_dsl.checkers.images.decode import as_shown

        return as_shown(self._stored)

    @cached_property
    def _tone(self) -> "Tone":
        from ira_dsl.checkers.images.measure import tone_of

        return tone_of(self.pixels)

    @property
    def size(self) -> tuple[int, int]:
        return (self._canvas or self._stored).size

    def differing_box(self, other: "Image") -> tuple[int, int, int, int] | None:
        from ira_dsl.checkers.images.likeness import differing_box

        return differing_box(self.pixels, other.pixels, lossy=self._lossy or other._lossy)

    def frame(self, index: int) -> "Image":
        from ira_dsl.checkers.images.decode import decode

        return self._derived(decode(self.data, self.format, self.name, index), "frame") if index else self

    def without(self, regions: Sequence[tuple[int, int, int, int]]) -> "Image":
        """Return it with each left, top, right and bottom blacked out."""
        pixels = self.pixels.copy() if regions else self.pixels
        for region in regions:
            pixels.paste("black", region)
        return self._derived(pixels, "masked")

    @property
    @member('image.format == "png"')
    def format(self) -> ImageFormat:
        """What its bytes are."""
        if found := sniff(self.data):
            return found
        if is_opaque(self.data):
            raise Unknown(f"{self.name} is a drawing, or an image in a format that cannot be read")
        raise Absent(f"{self.name} is not an image file")

    @property
    @member("image.width == 120")
    def width(self) -> int:
        """In pixels."""
        return self.size[0]

    @property
    @member("image.height == 80")
    def height(self) -> int:
        """In pixels. Scaling may round either way."""
        return self.size[1]

    @property
    @member('image.mode == "rgb"')
    def mode(self) -> Mode:
        """How colours are stored, alpha aside."""
        stored = (self._canvas or self._stored).mode
        return "rgb" if stored == "LAB" else _MODES.get(stored[0], "rgb")

    @cached_property
    @member("image.colors <= 32")
    def colors(self) -> int:
        """How many different colours it shows: the used part of a palette."""
        from ira_dsl.checkers.images.measure import count_colors

        return count_colors(self.pixels)

    @property
    @member("image.dpi == 300")
    def dpi(self) -> int | None:
        """Its print resolution, if it states one."""
        stated = float(self._stored.info.get("dpi", (0,))[0])
        return round(stated) if 1 < stated < 1e9 else None

    @property
    @member("not image.has_alpha")
    def has_alpha(self) -> bool:
        """Can it hold transparency, used or not?"""
        return self._stored.has_transparency_data

    @property
    @member("image.transparency == 0")
    def transparency(self) -> float:
        """The share of it that is see-through, 0 to 1."""
        return self._tone.transparency

    @cached_property
    @member("image.frames == 1")
    def frames(self) -> int:
        """More than 1 in an animation."""
        from ira_dsl.checkers.images.decode import count_frames

        return count_frames(self.data, self.format, self.name) if self.data and not self._canvas else 1

    @property
    @member('len(image("~/poster.xcf").layers) == 2')
    def layers(self) -> list[xcf.Layer]:
        """Of an xcf file, top first."""
        if self._canvas is None:
            raise Absent(f"{self.name} is not an xcf file, so it has no layers")
        return self._canvas.layers

    @member('image("~/poster.xcf").layer("Sun").width == 20')
    def layer(self, name: str) -> "Image":
        """The pixels of an xcf file's layer, before its mask and opacity."""
        from ira_dsl.checkers.images.xcf_pixels import layer_pixels

        found = next((each for each in self.layers if each.name == name), None)
        if found is None or self._canvas is None:
            raise Absent(
                f"{self.name} has no layer {show(name)}; it has {show([each.name for each in self.layers])}"
            )
        called = f"{found} of {self.name}"
        return Image.of_pixels(layer_pixels(self.data, self._canvas, found, called), called)

    @property
    @member("image.brightness < 0.5")
    def brightness(self) -> float:
        """0 to 1. To judge an edit, use `adjusted_from`."""
        return self._tone.brightness

    @property
    @member("image.contrast > 0.02")
    def contrast(self) -> float:
        """The spread of brightness: 0 if plain, about 0.2 in a photo."""
        return self._tone.contrast

    @property
    @member("image.saturation > 0.1")
    def saturation(self) -> float:
        """0 to 1; under 0.02 is gray."""
        return self._tone.saturation

    @property
    @member('image.crop(0, 0, 1, 1).color == "blue"')
    def color(self) -> Color | None:
        """Its mean colour; None if wholly transparent. Crop first for a pixel or region."""
        return self._tone.color

    @member('image.share("green") > 0.2')
    def share(self, color: Color) -> float:
        """The part of it in that colour, 0 to 1."""
        from ira_dsl.checkers.images.measure import color_share

        return color_share(self.pixels, color)

    @member('image.locate("yellow")[0] > image.width / 2')
    def locate(self, color: Color) -> tuple[int, int, int, int]:
        """x, y, width and height of the box around all that has the colour."""
        from ira_dsl.checkers.images.measure import color_box

        if box := color_box(self.pixels, color):
            return box
        raise Absent(f"nothing in {self.name} is {color}")

    @member("image.crop(20, 0, 80, 80).width == 80")
    def crop(self, x: float, y: float, width: float, height: float) -> "Image":
        """A region, from the top left. Test an exact crop with `==`."""
        inside = 0 <= x < self.width and 0 <= y < self.height and min(width, height) >= 1
        if not inside or x + width >= self.width + 1 or y + height >= self.height + 1:
            region = f"{width:g} x {height:g} at {x:g}, {y:g}"
            raise Absent(f"{self.name} is {self.width} x {self.height}, so it has no region {region}")
        left, top = int(x), int(y)
        return self._derived(self.pixels.crop((left, top, left + int(width), top + int(height))), "cropped")

    @member('image.flip("horizontal") != image')
    def flip(self, direction: Literal["horizontal", "vertical"]) -> "Image":
        """Mirrored; horizontal swaps left and right."""
        from PIL import ImageOps

        mirror = ImageOps.mirror if direction == "horizontal" else ImageOps.flip
        return self._derived(mirror(self.pixels), "flipped")

    @member("image.rotate(90).width == 80")
    def rotate(self, degrees: float) -> "Image":
        """Turned clockwise by a multiple of 90, canvas and all."""
        if degrees % 90:
            raise Unknown(f"cannot rotate by {degrees:g} degrees, only by a multiple of 90")
        return self._derived(self.pixels.rotate(-degrees, expand=True), "rotated")

    @member("image.resize(60, 40).looks_like(image)")
    def resize(self, width: float, height: float) -> "Image":
        """Stretched to that size."""
        if not (width >= 1 and height >= 1):
            raise Absent(f"no picture is {width:g} x {height:g}")
        PIXELS.enforce(width * height, f"{self.name} resized")
        return self._derived(self.pixels.resize((round(width), round(height))), "resized", lossy=True)

    @member("image.invert().brightness > 0.5")
    def invert(self) -> "Image":
        """Its negative."""
        opacity = list(range(256)) if self.pixels.mode == "RGBA" else []
        table = list(range(255, -1, -1)) * 3 + opacity
        return self._derived(self.pixels.point(table), "inverted")

    @member("image.similarity(image.rotate(180)) < 0.9")
    def similarity(self, other: "Image") -> float:
        """0 to 1, by the part that differs most; from 0.9 they look alike."""
        from ira_dsl.checkers.images.likeness import similarity

        return 1.0 if self._same_bytes(other) else similarity(self.pixels, other.pixels)

    @member(f"not image.looks_like({_ORIGINAL})")
    def looks_like(self, other: "Image") -> Finding:
        """The same picture and proportions, though scaled, compressed or in fewer colours?"""
        from ira_dsl.checkers.images.likeness import LOOKS_ALIKE, LOOKS_ALIKE_IN_A_PALETTE

        if not self._same_bytes(other) and (fault := self._fault_in_proportions(other)):
            return Finding(False, fault)
        score = self.similarity(other)
        holds = score >= LOOKS_ALIKE or (
            score >= LOOKS_ALIKE_IN_A_PALETTE and self._has_small_palette() != other._has_small_palette()
        )
        verb = "looks" if holds else "does not look"
        return Finding(holds, f"{self} {verb} like {other} (similarity {score:.2f})")

    @member(f"image.same_scene({_ORIGINAL})")
    def same_scene(self, other: "Image") -> Finding:
        """The same shapes in the same places, whatever the tones, colours or transparent parts?"""
        from ira_dsl.checkers.images.likeness import same_scene

        if fault := self._fault_in_proportions(other):
            return Finding(False, fault)
        holds = same_scene(self.pixels, other.pixels)
        return Finding(holds, f"{self} {'shows' if holds else 'does not show'} the same scene as {other}")

    @member(f'image.adjusted_from({_ORIGINAL}, "darker", by=0.1)')
    def adjusted_from(self, original: "Image", change: Adjustment, by: float = 0.03) -> Finding:
        """The same scene, changed so all over, colour kept? `by` is the least change as a share of the
        original's level: use 0.1 (10%) for "clearly" or "noticeably"."""
        from ira_dsl.checkers.images.adjustments import fault_in_adjustment

        fault = self._fault_in_proportions(original)
        if fault := fault or fault_in_adjustment(original.pixels, self.pixels, change, by):
            return Finding(False, f'{self} is not the original made "{change}": {fault}')
        return Finding(True, f'{self} is the original made "{change}"')

    def _fault_in_proportions(self, other: "Image") -> str | None:
        from ira_dsl.checkers.images.likeness import same_proportions

        if same_proportions(self.size, other.size):
            return None
        sizes = f"{self.width} x {self.height} against {other.width} x {other.height}"
        return f"{self} has other proportions than {other}: {sizes}"


def read_image(content: Content) -> Image:
    """Decodes at once, so that no field of a truncated file can pass."""
    found = Image(content.data, content.path)
    if content.suffix in SUFFIXES and sniff(content.data) is None:
        raise Absent(f"{content.path} is not a {SUFFIXES[content.suffix]} image")
    if min(found.size) < 1:
        raise Absent(f"{content.path} has no pixels")
    return found


@builtin('image("~/photo.png").width == 120')
def image(state: State, path: str) -> Image:
    """An image file. One that is broken, or not in the format that its name says, fails."""
    content = state.read(path)
    if (real := sniff(content.data)) and SUFFIXES.get(content.suffix, real) != real:
        refuse_misnamed(state, content, real)
    return content.parse(read_image)
