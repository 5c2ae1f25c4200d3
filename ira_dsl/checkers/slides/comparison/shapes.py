"""Changes to the shapes of one slide."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.slides.comparison.changes import Change
from ira_dsl.checkers.slides.comparison.looks import (
    frame_changes,
    outline_changes,
    same_color,
    same_crop,
    same_file,
    same_fill,
    same_opacity,
    same_tone,
)
from ira_dsl.checkers.slides.comparison.matching import Matches, family, match_shapes, out_of_order
from ira_dsl.checkers.slides.comparison.selectors import Spot
from ira_dsl.checkers.slides.comparison.tables import table_changes
from ira_dsl.checkers.slides.comparison.text import paragraph_changes
from ira_dsl.checkers.slides.model import Slide
from ira_dsl.checkers.slides.paint import Fill
from ira_dsl.checkers.slides.shapes import FOOTERS, Shape, flattened
from ira_dsl.checkers.values import equal

# Past this many shapes out of order, a slide was restacked whether or not they overlap.
_MOST_RESTACKED = 20
_ICON_BYTES = 1_500
# Impress shows these as rectangles, whatever the file says.
_FORMLESS = ("title", "subtitle", "body")
_WORDING = (None, "text", "new_paragraphs", "rows", "columns", "width", "height")


def describe_fill(fill: Fill) -> str:
    if fill.kind == "none":
        return "none"
    name = fill.color or " ".join((f"a {fill.kind}", *fill.colors[:3]))
    return name + (f" at {fill.opacity:.0%} opacity" if fill.opacity < 1 else "")


def fill_change(property: str, spot: Spot, owner: object, old: Fill, new: Fill, field: str) -> Change:
    was, now = describe_fill(old), describe_fill(new)
    message = f"{property} was {was}, is now {now}" if was != now else f"it shows another {old.kind}"
    condition = f"{field} == {literal(new.color)}" if old.color != new.color else None
    return Change(property, spot, f"{owner}: {message}", condition)


def _frame_change(property: str, old: Shape, new: Shape, spot: Spot, field: str) -> Change:
    if property == "rotation" and old.rotation == new.rotation:
        return Change(property, spot, f"{old} was flipped")
    if property != "position":
        was, now = getattr(old, property), getattr(new, property)
        return Change.of_field(property, spot, old, was, now, f"{field}.{property}")
    edge = "left" if abs(old.left - new.left) > abs(old.top - new.top) else "top"
    was, now = getattr(old, edge), getattr(new, edge)
    message = f"{old} moved: {edge} was {show(was)}, is now {show(now)}"
    return Change(property, spot, message, f"{field}.{edge} == {literal(now)}")


def _content_changes(old: Shape, new: Shape, spot: Spot, field: str) -> Iterator[Change]:
    if old.grid and new.grid:
        yield from table_changes(old.grid, new.grid, spot, field)
    elif old.written or new.written:
        yield from paragraph_changes(old.written, new.written, spot, old, field)
    if old.chart and new.chart:
        for name, was, now in zip(old.chart._fields, old.chart, new.chart, strict=True):
            if not equal(was, now):
                yield Change(None, spot, f"{old}: its {name} changed from {show(was)} to {show(now)}")
    if old.kind in ("audio", "video") and not same_file(old.attachment, new.attachment):
        yield Change(None, spot, f"{old} plays another file")


def _paint_changes(old: Shape, new: Shape, spot: Spot, field: str) -> Iterator[Change]:
    def changed(name: str) -> Change:
        was, now = getattr(old, name), getattr(new, name)
        if was == now:
            return Change(name, spot, f"{old}: its {name} changed")
        return Change.of_field(name, spot, old, was, now, f"{field}.{name}")

    if old.paint is not new.paint:
        if not same_fill(old.paint._replace(opacity=new.paint.opacity), new.paint):
            name = "image" if old.kind == "picture" else "fill"
            yield fill_change(name, spot, old, old.paint, new.paint, f"{field}.fill")
        else:
            if not same_crop(old.paint, new.paint):
                yield Change("crop", spot, f"{old} is cropped differently")
            if not same_opacity(old.paint, new.paint):
                yield changed("opacity")
        if not same_tone(old.paint, new.paint):
            yield changed("filters")
    yield from map(changed, outline_changes(old, new))


def changes_to(old: Shape, new: Shape, spot: Spot, field: str = "") -> Iterator[Change]:
    """Compare two versions of a shape that is no group. `field` reaches the new one from its slide."""
    # LibreOffice keeps a footer's words, and gives them a format of its own.
    words_only = old.unseen != new.unseen or old.kind == "footer"
    for change in _content_changes(old, new, spot, field):
        scaled = new.shrunk and change.property in ("indent", "first_line")
        if change.property in _WORDING or not (words_only or scaled):
            yield change
    yield from _paint_changes(old, new, spot, field)
    if old.shows_nothing or new.shows_nothing:
        return
    # LibreOffice saves no shadow of a line in pptx.
    if not same_color(old.shadow, new.shadow) and (new.shadow or old.kind != "line"):
        yield Change.of_field("shadow", spot, old, old.shadow, new.shadow, f"{field}.shadow")
    if (was := list(old.animations)) != (now := list(new.animations)):
        yield Change.of_field("animations", spot, old, was, now, f"{field}.animations")
    for property in frame_changes(old, new):
        yield _frame_change(property, old, new, spot, field)
    if old.form != new.form and "freeform" not in (old.form, new.form) and old.kind not in _FORMLESS:
        yield Change.of_field("form", spot, old, old.form, new.form, f"{field}.form")
    name = "vertical_alignment"
    if old.written and new.written and old.vertical_alignment != new.vertical_alignment:
        yield Change.of_field(
            name, spot, old, old.vertical_alignment, new.vertical_alignment, f"{field}.{name}"
        )


def _spots(shapes: Sequence[Shape], slide: Slide | None) -> list[Spot]:
    """`shapes` lists each group before its members."""
    around: dict[int, tuple[int, ...]] = {}
    spots = []
    for number, shape in enumerate(shapes, 1):
        numbers = (number, *around.get(id(shape), ()))
        around |= dict.fromkeys(map(id, shape.members), numbers)
        spots.append(Spot(slide, shape, numbers))
    return spots


def _quoted(shape: Shape) -> str:
    return f"{shape} {show(shape.text[:40])}" if shape.text else str(shape)


def _is_prompt_icon(shape: Shape, vacant: list[Shape]) -> bool:
    """LibreOffice saves an empty picture or chart placeholder as the icon that invites a click."""
    if shape.kind != "picture" or not (vacant and shape.file and shape.file.embedded):
        return False
    small = len(shape.file.content.data) < _ICON_BYTES
    return small and any(each.box and not any(frame_changes(each, shape)) for each in vacant)


def shape_changes(old: Sequence[Shape], new: Sequence[Shape], slide: Slide | None) -> Iterator[Change]:
    """Compare two lists of shapes. Grouping alone changes nothing that a viewer sees."""
    spots = [spot for spot in _spots(old, slide) if spot.shape and spot.shape.kind != "group"]
    indices = [index for index, shape in enumerate(new) if shape.kind != "group"]
    old, new = [each for each in old if each.kind != "group"], [new[index] for index in indices]
    matches = match_shapes(old, new)
    for index, (shape, spot) in enumerate(zip(old, spots, strict=True)):
        if index in matches:
            yield from changes_to(shape, new[matches[index]], spot, f"shapes[{indices[matches[index]]}]")
        elif not shape.shows_nothing:
            yield Change(None, spot, f"{_quoted(shape)} was removed")
    kept = set(matches.values())
    vacant = [shape for shape in old if shape.kind == "body" and shape.shows_nothing]
    for index, shape in enumerate(new):
        if index not in kept and not shape.shows_nothing and not _is_prompt_icon(shape, vacant):
            condition = f"shapes[{indices[index]}].kind == {literal(shape.kind)}"
            yield Change("new_shapes", Spot(slide, shape), f"{_quoted(shape)} was added", condition)
    for index in _restacked(old, matches):
        yield Change("stacking", spots[index], f"{_quoted(old[index])} was brought forward or sent back")


def _restacked(old: Sequence[Shape], matches: Matches) -> Iterator[int]:
    """The order of shapes is seen only where they overlap."""
    if all(at == to for at, to in matches.items()):
        return
    shown = {
        at: to for at, to in matches.items() if not old[at].shows_nothing and old[at].kind not in FOOTERS
    }
    for count, index in enumerate(out_of_order(shown)):
        box = old[index].box
        passed = (old[at].box for at, to in shown.items() if (at - index) * (to - shown[index]) < 0)
        if count >= _MOST_RESTACKED or any(box and other and box.overlaps(other) for other in passed):
            yield index


def same_shape(one: Shape, other: Shape) -> bool:
    """As for slides, either may be the one that was saved again."""
    first, second = flattened([one]), flattened([other])
    differ = any(shape_changes(second, first, None)) and any(shape_changes(first, second, None))
    return family(one) == family(other) and not differ
