"""Charts, with the values that their series draw from the cells now."""

from functools import cached_property
from typing import Annotated, Any, Literal, cast

from ira_dsl.checkers.colors import Color
from ira_dsl.checkers.declare import Doc, member, record
from ira_dsl.checkers.display import as_text, show
from ira_dsl.checkers.spreadsheets.book import Book
from ira_dsl.checkers.spreadsheets.cells import Cell, item_value, source_items
from ira_dsl.checkers.spreadsheets.model import StoredChart, StoredSeries, StoredSheet
from ira_dsl.checkers.values import equal
from ira_dsl.outcomes import Unknown

ChartType = Literal[
    "column",
    "bar",
    "line",
    "pie",
    "donut",
    "area",
    "scatter",
    "bubble",
    "radar",
    "stock",
    "surface",
    "combo",
    "other",
]
Stacking = Literal["none", "stacked", "percent"]

_SAMPLE = 'sheet("~/sales.xlsx").charts[0]'


@record("series", f"{_SAMPLE}.series[0]")
class Series:
    """One line, or one set of bars or slices."""

    type: Annotated[ChartType, Doc("How it is drawn, in a combo chart too.", 'series.type == "column"')]
    color: Annotated[Color | None, Doc("None if automatic.", 'series.color == "blue"')]

    def __init__(self, book: Book, sheet: StoredSheet, stored: StoredSeries) -> None:
        self._book, self._sheet, self._stored = book, sheet, stored
        self.type, self.color = cast(ChartType, stored.type), stored.color

    def __str__(self) -> str:
        return f"the series {show(self._stored.values)}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Series) and all(
            equal(getattr(self, field), getattr(other, field))
            for field in ("type", "name", "values", "categories")
        )

    @cached_property
    @member('series.name == "Amount"')
    def name(self) -> str | None:
        """As the legend shows it; None if it has none."""
        words = (
            item.text if isinstance(item, Cell) else as_text(item) for item in self._items(self._stored.name)
        )
        return " ".join(words) or None

    @cached_property
    @member("series.values[1] == 1234.5")
    def values(self) -> list[Any]:
        """One for each point."""
        return list(map(item_value, self._items(self._stored.values)))

    @cached_property
    @member('series.categories[0] == "North"')
    def categories(self) -> list[Any]:
        """The values of the cells along the category or x axis: dates stay dates."""
        return list(map(item_value, self._items(self._stored.categories)))

    def _items(self, source: str | tuple[Any, ...]) -> list[Any]:
        from ira_dsl.checkers.spreadsheets.formulas.evaluation import Evaluation

        return (
            source_items(Evaluation(self._book, self._sheet), source)
            if isinstance(source, str)
            else list(source)
        )


@record("chart", _SAMPLE)
class Chart:
    """A chart on a sheet."""

    type: Annotated[ChartType, Doc('Upright bars are "column", lying ones "bar".', 'chart.type == "column"')]
    stacking: Annotated[Stacking, Doc('Clustered is "none".', 'chart.stacking == "none"')]
    title: Annotated[str | None, Doc("Its main title.", 'chart.title == "Sales by region"')]
    x_title: Annotated[str | None, Doc("Of the category axis.", 'chart.x_title == "Region"')]
    y_title: Annotated[str | None, Doc("Of the value axis.", "chart.y_title == None")]
    legend: Annotated[bool, Doc("Does it show a legend?", "chart.legend")]

    def __init__(self, book: Book, sheet: StoredSheet, stored: StoredChart) -> None:
        self._book, self._sheet, self._stored = book, sheet, stored
        self.type, self.stacking = cast(ChartType, stored.type), cast(Stacking, stored.stacking)
        self.title, self.x_title, self.y_title = stored.title, stored.x_title, stored.y_title
        self.legend = stored.legend

    def __str__(self) -> str:
        return f"the {self.type} chart" + (f" {show(self.title)}" if self.title else "")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Chart)
            and self._stored._replace(series=()) == other._stored._replace(series=())
            and self.series == other.series
        )

    @cached_property
    @member("len(chart.series) == 1")
    def series(self) -> list[Series]:
        """In the order of the legend."""
        if self.type == "other" and not self._stored.series:
            raise Unknown(f"sheet {show(self._sheet.name)} has a kind of chart whose series cannot be read")
        return [Series(self._book, self._sheet, each) for each in self._stored.series]
