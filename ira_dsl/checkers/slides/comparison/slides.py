"""Changes to one slide, and to which slides a deck has in what order."""

from collections.abc import Iterator

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.slides.comparison.changes import Change
from ira_dsl.checkers.slides.comparison.looks import same_file, same_fill
from ira_dsl.checkers.slides.comparison.matching import match_slides, out_of_order
from ira_dsl.checkers.slides.comparison.selectors import Ignored, Spot
from ira_dsl.checkers.slides.comparison.shapes import fill_change, shape_changes
from ira_dsl.checkers.slides.model import Deck, Slide

_FIELDS = ("notes", "comments", "hidden", "transition", "advance_after")
# LibreOffice scales all of these to fit a new slide size.
_SCALED = {"position", "width", "height", "size", "indent", "first_line", "space_before", "space_after"}

MasterChanges = dict[tuple[int, int], list[tuple[str, Change]]]
"""A change to each property, by the identity of two lists of shapes, which slides of one layout share."""


def slide_changes(old: Slide, new: Slide, masters: MasterChanges) -> Iterator[Change]:
    spot = Spot(old)
    yield from shape_changes(old.shapes, new.shapes, old)
    if not same_fill(old.paint, new.paint):
        yield fill_change("background", spot, old, old.paint, new.paint, "background")
    for name in _FIELDS:
        if (was := getattr(old, name)) != (now := getattr(new, name)):
            yield Change.of_field(name, spot, old, was, now, name)
    # Which animations there are is compared shape by shape.
    if old.animations != new.animations and sorted(old.animations) == sorted(new.animations):
        yield Change.of_field("animations", spot, old, old.animations, new.animations, "animations")
    if not same_file(old.playback.sound, new.playback.sound):
        yield Change("transition", spot, f"{old}: its transition's sound changed")
    key = id(old.master_shapes), id(new.master_shapes)
    if key not in masters:
        changes = shape_changes(old.master_shapes, new.master_shapes, None)
        masters[key] = list({change.property or "master": change for change in changes}.items())
    for property, change in masters[key]:
        yield Change(property, Spot(old, on_master=True), f"{old}: {change.message}")


def same_slide(one: Slide, other: Slide) -> bool:
    """A re-save loses some things, and either may be the one that was saved again."""
    return not (any(slide_changes(other, one, {})) and any(slide_changes(one, other, {})))


def _difference(change: Change, condition: str | None) -> Difference:
    selector = " at ".join(filter(None, (change.property, str(change.spot))))
    return Difference(change.message, selector, condition)


def _titled(slide: Slide) -> str:
    return f"{slide} {show((slide.heading.text or slide.text)[:40])}"


def _listing_changes(old: Deck, new: Deck, matches: dict[int, int], ignored: Ignored) -> Iterator[Change]:
    count = f"len(deck({literal(new.path)}).slides) == {len(new.slides)}"
    condition = count if len(old.slides) != len(new.slides) else None
    for index, slide in enumerate(old.slides):
        if index not in matches:
            yield Change(None, Spot(slide), f"{_titled(slide)} was deleted", condition)
    kept = set(matches.values())
    for index, slide in enumerate(new.slides):
        if index not in kept:
            spot = Spot(slide, inserted=index < len(old.slides))
            yield Change("new_slides", spot, f"{_titled(slide)} was added", condition)
    fixed = {at: to for at, to in matches.items() if not ignored.hides("order", Spot(old.slides[at]))}
    for index in out_of_order(fixed):
        was, now, path = old.slides[index], new.slides[fixed[index]], literal(new.path)
        condition = f"slide({path}, {now.number}) == before(slide({path}, {was.number}))"
        yield Change("order", Spot(was), f"{_titled(was)} was moved, and is now {now}", condition)


def deck_differences(old: Deck, new: Deck, ignored: Ignored) -> Iterator[Difference]:
    path, resized = literal(new.path), not old.same_size(new)
    if resized and not ignored.hides("orientation", Spot()):
        was, now = (f"{show(deck.width)} by {show(deck.height)}" for deck in (old, new))
        size = f"deck({path}).width == {literal(new.width)} and deck({path}).height == {literal(new.height)}"
        yield Difference(f"the slides were {was}, are now {now}", "orientation", size)
    matches = match_slides(old.slides, new.slides)
    for change in _listing_changes(old, new, matches, ignored):
        if not ignored.hides(change.property, change.spot):
            yield _difference(change, change.condition)
    masters: MasterChanges = {}
    for index, other in sorted(matches.items()):
        for change in slide_changes(old.slides[index], new.slides[other], masters):
            if not (resized and change.property in _SCALED) and not ignored.hides(
                change.property, change.spot
            ):
                yield _difference(
                    change, change.condition and f"slide({path}, {other + 1}).{change.condition}"
                )
