"""Images in `unchanged`."""

import re
from collections.abc import Iterator, Sequence

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import literal
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.images.kinds import SUFFIXES, sniff
from ira_dsl.checkers.images.limits import PIXELS_IN_PASSES
from ira_dsl.checkers.images.picture import Image, read_image
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Unknown

_REGION = re.compile(r"region (\d{1,6}), ?(\d{1,6}), ?(\d{1,6}), ?(\d{1,6})")


def _parse_region(text: str) -> tuple[int, int, int, int]:
    """Return its left, top, right and bottom."""
    if not (region := _REGION.fullmatch(text)):
        raise ValueError('write "region X,Y,WIDTH,HEIGHT", "pixels", "size" or "mode"')
    x, y, width, height = map(int, region.groups())
    return x, y, x + width, y + height


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    was, now = old.parse(read_image), new.parse(read_image)
    ignored = {each.property for each in selectors if each.place is None}
    regions = [_parse_region(each.place) for each in selectors if each.place]
    subject = f"image({literal(new.path)})"
    for field in ("format", "frames", "mode"):
        before, after = getattr(was, field), getattr(now, field)
        if before != after and field not in ignored:
            selector = field if field in IMAGE.properties else None
            condition = f"{subject}.{field} == {literal(after)}"
            yield Difference(f"its {field} was {before}, is now {after}", selector, condition)
    if was.size != now.size and "size" not in ignored:
        message = f"it was {was.width} x {was.height}, is now {now.width} x {now.height}"
        condition = f"{subject}.width == {now.width} and {subject}.height == {now.height}"
        yield Difference(message, "size", condition)
    if was.format == now.format == "xcf":
        if was.layers != now.layers:
            yield Difference("its layers differ in name, place, opacity or visibility")
        if "pixels" not in ignored:
            raise Unknown(f"{new.path} was rewritten, and a GIMP file's pixels cannot be compared", "target")
    if "pixels" not in ignored:
        yield from _pixel_differences(was, now, regions)


def _pixel_differences(
    was: Image, now: Image, regions: Sequence[tuple[int, int, int, int]]
) -> Iterator[Difference]:
    if was.size != now.size:
        if not was.resize(*now.size).looks_like(now).holds:
            yield Difference("it shows another picture", "pixels")
        return
    frames = min(was.frames, now.frames)
    # To reach a frame, all before it are decoded again.
    PIXELS_IN_PASSES.enforce(was.width * was.height * frames * (frames + 1), now.name)
    for index in range(frames):
        one, other = was.frame(index), now.frame(index)
        if one.size != other.size:
            raise Unknown(f"the frames of {now.name} differ in size", "target")
        if box := one.without(regions).differing_box(other.without(regions)):
            region = "region " + ",".join(map(str, box))
            where = f"{region} of frame {index + 1}" if frames > 1 else region
            yield Difference(f"pixels differ in {where}", region)
            return


def _outline(content: Content) -> str:
    found = content.parse(read_image)
    summary = f"{found.format} image, {found.width} x {found.height}, {found.mode}"
    if found.format == "xcf":
        layers = ", ".join(f"{literal(layer.name)} at {literal(layer.box)}" for layer in found.layers[:12])
        return f"{summary}, layers: {layers}"
    measures = ("brightness", "contrast", "saturation", "transparency")
    tone = ", ".join(f"{name} {getattr(found, name):.2f}" for name in measures)
    return f"{summary}, {tone}" + (f", {found.frames} frames" if found.frames > 1 else "")


def _example(selector: str) -> str:
    return f'unchanged("~/photo.png", ignore=["{selector}"])'


IMAGE = declare_format(
    Format(
        name="an image",
        claims=lambda content: (
            content.suffix in SUFFIXES or (not content.suffix and bool(sniff(content.data)))
        ),
        differences=_differences,
        outline=_outline,
        places={"region X,Y,WIDTH,HEIGHT": Doc("A rectangle of pixels.", _example("region 0,0,120,80"))},
        properties={
            "pixels": Doc("All that it shows.", _example("pixels")),
            "size": Doc("Scaling.", f"not {_example('size')}"),
            "mode": Doc("How colours are stored.", f"not {_example('mode')}"),
        },
        validate_place=_parse_region,
        suffixes=frozenset(SUFFIXES),
    )
)
