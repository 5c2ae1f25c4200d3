"""An ods workbook. All its sheets are in one part, which is read in one pass."""

import posixpath
from datetime import datetime
from functools import cached_property

from ira_dsl.checkers.office.odf_styles import DRAW, OFFICE, TABLE, XLINK, Styles, attributes, require_odf
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.spreadsheets.grid import Budget, Grid
from ira_dsl.checkers.spreadsheets.model import (
    EPOCH,
    SHEETS,
    Layout,
    StoredBook,
    StoredChart,
    StoredPivot,
    StoredSheet,
    View,
    reading,
)
from ira_dsl.checkers.spreadsheets.ods.charts import read_chart
from ira_dsl.checkers.spreadsheets.ods.notation import a1_formula, areas_in, references
from ira_dsl.checkers.spreadsheets.ods.pivots import read_pivot
from ira_dsl.checkers.spreadsheets.ods.rows import TableReader
from ira_dsl.checkers.spreadsheets.ods.rules import read_conditions, read_validation
from ira_dsl.checkers.spreadsheets.ods.styles import CellStyles
from ira_dsl.checkers.spreadsheets.streaming import Stream

CONFIG = "{urn:oasis:names:tc:opendocument:xmlns:config:1.0}"

_TABLE, _BODY = f"{TABLE}table", f"{OFFICE}body/{OFFICE}spreadsheet"
_FROZEN = "2"


def read_ods(package: Package) -> StoredBook:
    require_odf(package, "spreadsheet")
    stream, budget = Stream(package, "content.xml", f"{TABLE}table-row"), Budget(package.path)
    readers: dict[Element, TableReader] = {}
    styles, epoch = None, EPOCH
    for row in stream:
        table = next(row.iterancestors(_TABLE), None)
        if table is None or next(table.iterancestors(_TABLE), None) is not None:
            continue
        if styles is None:
            root = table.getroottree().getroot()
            styles, epoch = CellStyles(Styles(package, root)), _epoch(root)
        if table not in readers:
            SHEETS.enforce(len(readers) + 1, package.path)
            readers[table] = TableReader(table, styles, budget, epoch)
        readers[table].add(row)
    styles = styles if styles is not None else CellStyles(Styles(package, stream.root))
    tables = stream.root.findall(f"{_BODY}/{_TABLE}")
    SHEETS.enforce(len(tables), package.path)
    sheets = [
        OdsSheet(
            package, stream.root, readers.get(table) or TableReader(table, styles, budget, epoch), styles
        )
        for table in tables
    ]
    return StoredBook("ods", sheets, _names(stream.root), epoch)


def _epoch(root: Element) -> datetime:
    stated = attributes(root.find(f"{_BODY}/{TABLE}calculation-settings/{TABLE}null-date")).get("date-value")
    return datetime.fromisoformat(stated[:10]) if stated else EPOCH


def _names(root: Element) -> dict[tuple[str | None, str], str]:
    names = {}
    for element in root.iter(f"{TABLE}named-range", f"{TABLE}named-expression"):
        own, table = attributes(element), next(element.iterancestors(_TABLE), None)
        formula = references(own.get("cell-range-address")) or a1_formula(own.get("expression", ""))
        names[attributes(table).get("name"), own.get("name", "").lower()] = formula
    return names


class OdsSheet(StoredSheet):
    def __init__(self, package: Package, root: Element, reader: TableReader, styles: CellStyles) -> None:
        self._package, self._root, self._reader, self._styles = package, root, reader, styles
        own = attributes(reader.table)
        hidden = styles.all.properties("table", ("table", own.get("style-name"))).get("display") == "false"
        super().__init__(
            own.get("name", ""), Grid(iter(reader.rows), reader.columns, styles[None]), hidden=hidden
        )

    @cached_property
    def layout(self) -> Layout:
        layout, table = self._reader.layout, self._reader.table
        with reading(self._package.path):
            layout.conditions = list(read_conditions(table, self._styles))
            for rule in self._listed("content-validation"):
                areas = self._reader.validated.get(rule.get(f"{TABLE}name", ""))
                if areas and (validation := read_validation(rule, tuple(areas))):
                    layout.validations.append(validation)
            for own in map(attributes, self._listed("database-range")):
                for sheet, area in areas_in(own.get("target-range-address")):
                    if sheet == self.name and own.get("display-filter-buttons") == "true":
                        layout.filter = area
        layout.protected = table.get(f"{TABLE}protected") == "true"
        return layout

    def view(self) -> View:
        if "settings.xml" not in self._package:
            return View()
        entries = self._package.xml("settings.xml").iterfind(f".//*[@{CONFIG}name='Tables']/*")
        entry = next((each for each in entries if each.get(f"{CONFIG}name") == self.name), ())
        items = {item.get(f"{CONFIG}name"): item.text or "0" for item in entry}
        with reading(self._package.path):
            rows, columns = (
                int(items[f"{way}SplitPosition"]) if items.get(f"{way}SplitMode") == _FROZEN else 0
                for way in ("Vertical", "Horizontal")
            )
            return View(rows, columns, int(items.get("ZoomValue", 100)))

    def charts(self) -> list[StoredChart]:
        objects = (found for frame in self._reader.frames for found in frame.iterchildren(f"{DRAW}object"))
        parts = (posixpath.normpath(found.get(f"{XLINK}href", "") + "/content.xml") for found in objects)
        with reading(f"a chart in {self._package.path}"):
            return [chart for part in parts if (chart := read_chart(self._package, part))]

    def pivots(self) -> list[StoredPivot]:
        with reading(f"a pivot table in {self._package.path}"):
            found = map(read_pivot, self._listed("data-pilot-table"))
            return [pivot for sheet, pivot in found if sheet == self.name]

    def pictures(self) -> int:
        """An object's frame holds an image too, as its preview."""
        return sum(len(frame) > 0 and frame[0].tag == f"{DRAW}image" for frame in self._reader.frames)

    def _listed(self, name: str) -> list[Element]:
        return self._root.findall(f"{_BODY}/{TABLE}{name}s/{TABLE}{name}")
