"""What every reader fills in: a workbook as it is stored, before anything is computed from it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.spreadsheets.grid import Grid
from ira_dsl.checkers.spreadsheets.references import Area
from ira_dsl.checkers.values import Untyped
from ira_dsl.outcomes import Absent

EPOCH = datetime(1899, 12, 30)

Position = tuple[int, int]
Names = Mapping[tuple[str | None, str], str]
"""Defined names: the sheet that one is local to and its lower-case name, to its formula."""


class Condition(NamedTuple):
    """A conditional format. Every kind of test is restated as a formula for the cell at `origin`."""

    areas: tuple[Area, ...]
    origin: Position
    formula: str | None
    """None for a test that cannot be restated, such as a colour scale."""

    changes: Mapping[str, Any]
    """The fields of `Style` that it sets."""


class Validation(NamedTuple):
    areas: tuple[Area, ...]
    origin: Position
    formula: str
    """The source of a list; for other kinds, a test of the cell at `origin`."""

    is_list: bool
    drop_down: bool
    rejects: bool
    message: str = ""


class StoredSeries(NamedTuple):
    """Each part is a formula that refers to cells, or the values themselves."""

    name: str | tuple[Any, ...]
    values: str | tuple[Any, ...]
    categories: str | tuple[Any, ...]
    type: str
    color: Rgb | None


class StoredChart(NamedTuple):
    type: str
    stacking: str
    title: str | None
    x_title: str | None
    y_title: str | None
    legend: bool
    series: tuple[StoredSeries, ...]


class StoredMeasure(NamedTuple):
    field: str
    function: str


class StoredPivot(NamedTuple):
    area: Area
    source: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    filters: tuple[str, ...]
    measures: tuple[StoredMeasure, ...]


class Drawing(NamedTuple):
    """A picture, or a shape that holds text."""

    text: str = ""
    checksum: int | None = None
    """Of a PNG or JPEG. Saving converts other kinds of picture."""


@dataclass
class Layout:
    """What a sheet keeps apart from its cells."""

    merges: list[Area] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    """The first that sets a property wins."""

    validations: list[Validation] = field(default_factory=list)
    links: dict[Position, str] = field(default_factory=dict)
    comments: dict[Position, str] = field(default_factory=dict)
    filter: Area | None = None
    protected: bool = False


class View(NamedTuple):
    frozen_rows: int = 0
    frozen_columns: int = 0
    zoom: int = 100


class Printing(NamedTuple):
    landscape: bool = False
    areas: tuple[Area, ...] = ()
    titles: tuple[Area, ...] = ()
    fit: tuple[int, int] = (0, 0)
    """The most pages across and down, or 0 for any number."""


class StoredSheet:
    """A sheet with nothing but cells. Readers override what their format holds besides."""

    def __init__(self, name: str, grid: Grid, *, hidden: bool = False) -> None:
        self.name, self.grid, self.hidden = name, grid, hidden

    @cached_property
    def layout(self) -> Layout:
        return Layout()

    def field(self, text: Untyped, position: Position) -> Untyped:
        """Read text that has no type in the light of the rest of its column."""
        return text

    def printing(self) -> Printing:
        return Printing()

    def view(self) -> View:
        return View()

    def charts(self) -> list[StoredChart]:
        return []

    def pivots(self) -> list[StoredPivot]:
        return []

    def drawings(self) -> list[Drawing]:
        return []


class StoredBook(NamedTuple):
    format: str
    sheets: Sequence[StoredSheet]
    names: Names
    epoch: datetime = EPOCH
    active: str | None = None
    """The name of the sheet that it opens on, where that is stated."""

    separator: str | None = None
    language: Callable[[], str | None] = lambda: None
    """Where a file states none, LibreOffice saves that of its own region."""
    swaps_fonts: Callable[[], bool] = lambda: False
    """Was it saved in a way that puts a font's twin in its place?"""


@contextmanager
def reading(subject: str) -> Iterator[None]:
    """Report a number that is none, or an index that leads nowhere, as damage to the file."""
    try:
        yield
    except (ValueError, LookupError, OverflowError) as error:
        raise Absent(f"{subject} is damaged: {error}") from None
