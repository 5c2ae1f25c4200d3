"""Conditions that pin down what is new, where a difference only says that something is.

They are candidates: the drafter keeps those that compile and hold afterwards.
"""

import re
from collections.abc import Iterator

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.files.compare import format_or_text
from ira_dsl.checkers.formats import Difference
from ira_dsl.checkers.spreadsheets.references import split_sheet
from ira_dsl.checkers.state import Content
from ira_dsl.engine.changes.states import States

_SHADE_TOLERANCE, _DURATION_TOLERANCE, _TILES = 0.02, 0.25, 3

_FEW_LINES = 12

_CHARTS = "[[c.type, c.title, [[s.name, s.categories, s.values] for s in c.series]] for c in {}.charts]"
_PIVOTS = "[[p.rows, p.columns, [[m.field, m.function] for m in p.measures], p.totals] for p in {}.pivots]"
_VALUES = "[[c.value for c in row] for row in {}.grid()]"

# What is pinned of a new file, by the name of its format.
_NEW_FILES = {
    "plain text": ["file({}).lines"],
    "a settings file": ["config({})"],
    "an XML file": ["file({}).lines"],
    "a text document": [
        "[p.text for p in document({}).paragraphs]",
        "[t.texts for t in document({}).tables]",
    ],
    "a slide deck": ["[s.text for s in deck({}).slides]"],
    "a PDF": ["[page.lines for page in pdf({}).pages]"],
    "an archive": ["archive({}).format", "archive({}).hashes"],
    "audio or video": ["media({}).format", "[[s.kind, s.codec] for s in media({}).streams]"],
}

_PICTURE = re.compile(r"document\(.*?\)\.pictures\[\d+\]|slide\(.*?\)\.shapes\[\d+\]")


def _near(expression: str, within: float, states: States) -> Iterator[str]:
    if isinstance(value := states.recorded(expression), int | float):
        yield f"near({expression}, {literal(round(float(value), 3))}, {within})"


def _image(subject: str, states: States) -> Iterator[str]:
    """Encoders differ, so a picture is known by its shape, its tones, and the brightness of nine tiles."""
    yield from (states.pinned(f"{subject}.{field}") for field in ("format", "width", "height", "mode"))
    for field in ("contrast", "saturation", "transparency"):
        yield from _near(f"{subject}.{field}", _SHADE_TOLERANCE, states)
    if states.recorded(f"{subject}.mode") == "indexed" and (colors := states.recorded(f"{subject}.colors")):
        yield f"near({subject}.colors, {colors}, {colors // 8})"
    yield from _tiles(subject, states)


def _tiles(subject: str, states: States) -> Iterator[str]:
    tile = f"{subject}.resize({_TILES}, {_TILES}).crop(at % {_TILES}, at // {_TILES}, 1, 1).brightness"
    if shades := states.recorded(f"[round({tile}, 2) for at in range({_TILES**2})]"):
        yield f"all(near({tile}, shade, {_SHADE_TOLERANCE}) for at, shade in enumerate({literal(shades)}))"


def _filled(states: States, *expressions: str) -> Iterator[str]:
    return (states.pinned(each) for each in expressions if states.recorded(each))


def _sheet(subject: str, states: States) -> Iterator[str]:
    if states.recorded(f"{subject}.used_range") and not states.recorded(f"{subject}.pivots"):
        yield states.pinned(_VALUES.format(subject))
    yield from _filled(states, _CHARTS.format(subject), _PIVOTS.format(subject))


def pins_of_file(content: Content, states: States) -> Iterator[str]:
    kind, path = format_or_text(content), literal(content.path)
    name = kind.name if kind else ""
    yield from _filled(states, *(each.format(path) for each in _NEW_FILES.get(name, ())))
    if name == "an image":
        yield from _image(f"image({path})", states)
    elif name == "audio or video":
        yield from _near(f"media({path}).duration", _DURATION_TOLERANCE, states)
    elif name == "spreadsheet":
        yield states.pinned(names := f"[s.name for s in workbook({path}).sheets]")
        for sheet in states.recorded(names) or ():
            yield from _sheet(f"sheet({path}, {literal(sheet)})", states)


def _in_workbook(name: str, place: str, path: str, states: States) -> Iterator[str]:
    if place.startswith("sheet "):
        subject = f"sheet({path}, {literal(place.removeprefix('sheet '))})"
        if not name:
            yield from _sheet(subject, states)
        elif name.endswith(("charts", "pivots")):
            yield states.pinned((_CHARTS if name.endswith("charts") else _PIVOTS).format(subject))
    elif name in ("validation", "conditional formats"):
        sheet, area = split_sheet(place)
        cells = f"sheet({path}, {literal(sheet)}).range({literal(area)})"
        if name == "conditional formats":
            yield states.pinned(f"[[c.color, c.fill, c.bold] for c in {cells}]")
        elif choices := states.recorded(f"{cells}[0].choices"):
            yield f"all(c.choices == {literal(choices)} for c in {cells})"


def _in_deck(name: str, place: str, path: str, states: States) -> Iterator[str]:
    if name in ("new_slides", "order", ""):
        yield states.pinned(f"[s.text for s in deck({path}).slides]")
    if (number := re.match(r"slide (\d+)", place)) and name in ("new_slides", "new_shapes"):
        slide = f"slide({path}, {number[1]})"
        yield states.pinned(f"[[s.kind, s.text] for s in {slide}.shapes]")
        yield from _filled(states, f"[t.texts for t in {slide}.tables]")


def _placed(condition: str, states: States) -> Iterator[str]:
    """A new picture or shape: where it is, and what it shows."""
    if subject := _PICTURE.match(condition):
        if subject[0].startswith("slide"):
            yield from (
                states.pinned(f"{subject[0]}.{field}") for field in ("left", "top", "width", "height")
            )
        yield from _tiles(f"{subject[0]}.image", states)


def _in_text(path: str, states: States) -> Iterator[str]:
    now, was = f"file({path}).lines", f"before(file({path}).lines)"
    moves = (f"[line for line in {one} if line not in {other}]" for one, other in ((now, was), (was, now)))
    if states.holds_after(f"len({now}) > {_FEW_LINES}") and (pins := list(_filled(states, *moves))):
        yield from (*pins, states.pinned(f"len({now})"))
    else:
        yield states.pinned(now)


def pins_of_difference(difference: Difference, content: Content, states: States) -> Iterator[str]:
    """The difference's own condition, or tighter ones."""
    kind, path = format_or_text(content), literal(content.path)
    name, at, place = (difference.selector or "").partition(" at ")
    name, place = (name, place) if at else ("", name)
    format_name = kind.name if kind else ""
    if format_name == "plain text":
        yield from _in_text(path, states)
    elif difference.condition:
        yield difference.condition
    elif format_name == "a settings file" and difference.selector:
        yield states.pinned(f"config({path}, {literal(difference.selector)}, default=None)")
    elif format_name == "a SQLite database":
        table = (difference.selector or "").removeprefix("table ").replace('"', '""')
        query = f'select * from "{table}"'
        yield states.pinned(f"sql({path}, {literal(query)})")
    elif format_name in ("an image", "a PDF", "an archive", "an XML file", "audio or video"):
        yield from pins_of_file(content, states)
    if name in ("new_pictures", "new_shapes"):
        yield from _placed(difference.condition or "", states)
    if format_name == "spreadsheet":
        yield from _in_workbook(name, place, path, states)
    elif format_name == "a slide deck":
        yield from _in_deck(name, place, path, states)
    elif format_name == "a text document" and name in ("new_paragraphs", "new_tables", "new_pictures"):
        document = f"document({path})"
        yield states.pinned(f"[len({document}.paragraphs), len({document}.tables), len({document}.pictures)]")
