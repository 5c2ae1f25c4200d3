"""Which slide or shape of the new version is which of the old. A re-save keeps no id or name."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeAlias, TypeVar

from ira_dsl.checkers.office.alignment import align, common
from ira_dsl.checkers.office.budget import collector_paused
from ira_dsl.checkers.office.text_changes import compared_text
from ira_dsl.checkers.slides.model import Slide
from ira_dsl.checkers.slides.shapes import FOOTERS, TEXT_KINDS, Shape

Item = TypeVar("Item")
Matches: TypeAlias = dict[int, int]
"""From indices in the old version to indices in the new."""

# In points. Shapes in one cell of this grid are taken to be in one place.
_GRID = 4


def family(shape: Shape) -> str:
    """A re-save can turn any placeholder but the title into a plain text box."""
    plain = shape.kind == "figure" or (shape.kind in TEXT_KINDS and shape.kind != "title")
    return "drawn" if plain else shape.kind


def _wording(shape: Shape) -> str:
    return shape.text if shape.grid else "\n".join(map(compared_text, shape.written))


def _label(shape: Shape) -> Hashable:
    return shape.file and shape.file.label


def _content(shape: Shape) -> Hashable:
    return family(shape), _wording(shape), _label(shape), shape.shows_nothing


def _corner(shape: Shape) -> Hashable:
    return shape.box and (round(shape.box.left / _GRID), round(shape.box.top / _GRID))


def _extent(shape: Shape) -> Hashable:
    return shape.box and (round(shape.box.width / _GRID), round(shape.box.height / _GRID))


def _stance(shape: Shape) -> Hashable:
    return _corner(shape), _extent(shape), shape.fill


_SHAPE_KEYS: tuple[Callable[[Shape], Hashable], ...] = (
    lambda shape: (_content(shape), _stance(shape)),
    lambda shape: (_content(shape), _corner(shape)),
    lambda shape: (_content(shape), _extent(shape)),
    lambda shape: None if shape.shows_nothing else _content(shape),
    lambda shape: (family(shape), _corner(shape)),
    lambda shape: (shape.kind, _extent(shape)),
    lambda shape: None if shape.shows_nothing and shape.kind != "title" else shape.kind,
    lambda shape: None if shape.shows_nothing else family(shape),
    lambda shape: shape.kind if shape.kind in ("subtitle", "body") else None,
)


def _match(
    old: Sequence[Item], new: Sequence[Item], keys: Iterable[Callable[[Item], Hashable]], matches: Matches
) -> Matches:
    """Try one key after another on what is still unmatched. Equal items pair in order, `None` never."""
    for key in keys:
        if len(matches) == min(len(old), len(new)):
            break
        taken = set(matches.values())
        waiting: dict[Hashable, deque[int]] = {}
        for index, item in enumerate(new):
            if index not in taken and (found := key(item)) is not None:
                waiting.setdefault(found, deque()).append(index)
        for index, item in enumerate(old):
            if index not in matches and (candidates := waiting.get(key(item))):
                matches[index] = candidates.popleft()
    return matches


def _in_order(old: Sequence[Shape], new: Sequence[Shape]) -> bool:
    """A shortcut for the usual case, in which the keys would pair them all in order."""
    texts = [shape.text for shape in old]
    if texts != [shape.text for shape in new]:
        return False
    counts = Counter(texts)
    return all(
        (one.kind, _label(one)) == (other.kind, _label(other))
        and ((one.text and counts[one.text] == 1) or _stance(one) == _stance(other))
        for one, other in zip(old, new, strict=True)
    )


def match_shapes(old: Sequence[Shape], new: Sequence[Shape]) -> Matches:
    if _in_order(old, new):
        return {index: index for index in range(len(old))}
    known, olds = {_label(shape) for shape in old}, set(map(id, old))

    def recut(shape: Shape) -> Hashable:
        """A picture whose file is new stands where the one that it was cut from stood."""
        eligible = shape.kind == "picture" and (id(shape) in olds or _label(shape) not in known)
        return (_corner(shape), _extent(shape)) if eligible else None

    return _match(old, new, (*_SHAPE_KEYS[:2], recut, *_SHAPE_KEYS[2:]), {})


def successor(shape: Shape, old: Slide, new: Slide) -> Shape | None:
    """Return what became of a shape of the old slide."""
    index = next(index for index, each in enumerate(old.shapes) if each is shape)
    other = match_shapes(old.shapes, new.shapes).get(index)
    return None if other is None else new.shapes[other]


def _slide_content(slide: Slide) -> Hashable:
    shown = (shape for shape in slide.shapes if shape.kind not in FOOTERS and shape.kind != "group")
    return slide.notes, frozenset(_content(shape) for shape in shown if not shape.shows_nothing)


@collector_paused()
def match_slides(old: Sequence[Slide], new: Sequence[Slide]) -> Matches:
    """Pair slides by all their content, then by their text or title, then by likeness among neighbours."""
    contents = [list(map(_slide_content, slides)) for slides in (old, new)]
    if len(old) == len(new) and _only_edited(*contents):
        matches = {index: index for index, content in enumerate(contents[0]) if content == contents[1][index]}
    else:
        matches = dict(common(*contents))
    _match(contents[0], contents[1], [lambda content: content], matches)
    _match(old, new, [lambda slide: slide.text or None, lambda slide: slide.heading.text or None], matches)
    new_gaps = _gaps(len(new), {other: other for other in matches.values()})
    for after, left in _gaps(len(old), matches).items():
        right = new_gaps.get(after, [])
        for index, other in align([old[each].text for each in left], [new[each].text for each in right]):
            if index is not None and other is not None:
                matches[left[index]] = right[other]
    return matches


def _only_edited(old: list[Hashable], new: list[Hashable]) -> bool:
    """Is no slide that differs from its old self found elsewhere? Then twins must keep their places."""
    differing = [(one, other) for one, other in zip(old, new, strict=True) if one != other]
    return {one for one, _ in differing}.isdisjoint(other for _, other in differing)


def _gaps(count: int, matches: Matches) -> dict[int, list[int]]:
    """Group the unmatched indices by the new index of the match before them."""
    gaps: dict[int, list[int]] = {}
    after = -1
    for index in range(count):
        if index in matches:
            after = matches[index]
        else:
            gaps.setdefault(after, []).append(index)
    return gaps


def out_of_order(matches: Matches) -> list[int]:
    """Return the fewest old indices that must have moved."""
    old = sorted(matches)
    kept = {old[index] for index, _ in common(old, sorted(old, key=matches.__getitem__))}
    return [index for index in old if index not in kept]
