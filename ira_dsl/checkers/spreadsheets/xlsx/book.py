"""An xlsx workbook's sheets. Each is opened only when something of it is asked for."""

from datetime import datetime
from functools import cached_property, partial

from ira_dsl.checkers.office.package import Element, Package, Relationship, relationship_id
from ira_dsl.checkers.spreadsheets.drawings import picture, shape
from ira_dsl.checkers.spreadsheets.grid import Grid
from ira_dsl.checkers.spreadsheets.limits import SHEETS, Budgets
from ira_dsl.checkers.spreadsheets.model import (
    EPOCH,
    Drawing,
    Layout,
    Names,
    Printing,
    StoredBook,
    StoredChart,
    StoredPivot,
    StoredSheet,
    View,
    reading,
)
from ira_dsl.checkers.spreadsheets.streaming import Stream
from ira_dsl.checkers.spreadsheets.xlsx.attributes import flag, unescaped
from ira_dsl.checkers.spreadsheets.xlsx.charts import read_chart
from ira_dsl.checkers.spreadsheets.xlsx.layout import read_layout, read_printing, read_view
from ira_dsl.checkers.spreadsheets.xlsx.pivots import read_pivot
from ira_dsl.checkers.spreadsheets.xlsx.rows import RowReader, Tables
from ira_dsl.checkers.spreadsheets.xlsx.strings import SharedStrings
from ira_dsl.checkers.spreadsheets.xlsx.styles import Styles
from ira_dsl.outcomes import Absent

_EPOCH_1904 = datetime(1904, 1, 1)


def read_xlsx(package: Package) -> StoredBook:
    part = next(iter(package.related("", "officeDocument")), "xl/workbook.xml")
    if part not in package or not part.endswith(".xml") or package.xml(part).find("{*}sheets") is None:
        raise Absent(f"{package.path} is not an xlsx workbook")
    root, relationships = package.xml(part), package.relationships(part)
    entries = root.findall("{*}sheets/{*}sheet")
    SHEETS.enforce(len(entries), package.path)
    styles, budgets = Styles(package, part), Budgets(package.path)
    tables = Tables(
        styles,
        SharedStrings(package, part, styles, budgets),
        budgets,
        _EPOCH_1904 if flag(root.find("{*}workbookPr"), "date1904") else EPOCH,
        flag(root.find("{*}calcPr"), "fullCalcOnLoad"),
    )
    scopes = {str(place): unescaped(entry.get("name", "")) for place, entry in enumerate(entries)}
    names = {
        (scopes.get(name.get("localSheetId", "")), name.get("name", "").lower()): name.text or ""
        for name in root.iterfind("{*}definedNames/{*}definedName")
    }
    sheets = [
        _sheet(package, entry, relationships.get(relationship_id(entry)), tables, names) for entry in entries
    ]
    view = root.find("{*}bookViews/{*}workbookView")
    active = None if view is None else scopes.get(view.get("activeTab", ""))
    return StoredBook(
        "xlsx",
        sheets,
        names,
        tables.epoch,
        active,
        language=partial(_language, package),
        swaps_fonts=partial(_is_from_libreoffice, package),
    )


def _is_from_libreoffice(package: Package) -> bool:
    return package.application()[0].startswith("LibreOffice")


def _language(package: Package) -> str | None:
    part = package.first_related("", "core-properties")
    return package.xml(part).findtext("{*}language") if part else None


def _sheet(
    package: Package, entry: Element, found: Relationship | None, tables: Tables, names: Names
) -> StoredSheet:
    name, hidden = unescaped(entry.get("name", "")), entry.get("state", "visible") != "visible"
    if found is None:  # A macro module, listed among the sheets by old applications.
        return StoredSheet(name, Grid(iter(()), (), tables.styles[None]), hidden=hidden)
    return XlsxSheet(name, package, found.target, tables, names, hidden=hidden)


class XlsxSheet(StoredSheet):
    def __init__(
        self, name: str, package: Package, part: str, tables: Tables, names: Names, *, hidden: bool
    ) -> None:
        self._names = names
        self._package, self._part, self._styles = package, part, tables.styles
        self._stream = Stream(package, part, tables.budgets)
        reader = RowReader(self._stream, tables)
        super().__init__(name, Grid(iter(reader), reader.columns, tables.styles[None]), hidden=hidden)

    @cached_property
    def layout(self) -> Layout:
        with reading(self._stream.subject):
            return read_layout(self._root(), self._package, self._part, self._styles)

    def printing(self) -> Printing:
        areas, titles = (
            self._names.get((self.name, f"_xlnm.print_{kind}"), "") for kind in ("area", "titles")
        )
        with reading(self._stream.subject):
            return read_printing(self._root(), areas, titles)

    def view(self) -> View:
        with reading(self._stream.subject):
            return read_view(self._root())

    def charts(self) -> list[StoredChart]:
        with reading(f"a chart in {self._package.path}"):
            return [
                read_chart(
                    self._package, self._package.relationships(drawing)[relationship_id(frame)], self._styles
                )
                for drawing in self._drawings()
                for frame in self._package.xml(drawing).iterfind(".//{*}graphicData/{*}chart")
            ]

    def pivots(self) -> list[StoredPivot]:
        with reading(f"a pivot table in {self._package.path}"):
            return [
                read_pivot(self._package, part) for part in self._package.related(self._part, "pivotTable")
            ]

    def drawings(self) -> list[Drawing]:
        found = []
        for part in self._drawings():
            root, relationships = self._package.xml(part), self._package.relationships(part)
            for blip in root.iterfind(".//{*}pic/{*}blipFill/{*}blip"):
                image = relationships.get(relationship_id(blip, "embed"))
                found.append(picture(self._package, image.target if image else ""))
            for body in root.iterfind(".//{*}sp/{*}txBody"):
                if next(body.iterancestors("{*}AlternateContent"), None) is None:  # Slicers and controls.
                    found += shape(text.text or "" for text in body.iter("{*}t"))
        return found

    def _drawings(self) -> list[str]:
        return [part for part in self._package.related(self._part, "drawing") if part in self._package]

    def _root(self) -> Element:
        self.grid.rows()
        return self._stream.root
