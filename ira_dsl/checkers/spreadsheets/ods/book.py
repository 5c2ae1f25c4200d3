"""An ods workbook. All its sheets are in one part, which is read in one pass."""

from datetime import datetime
from functools import cached_property

from ira_dsl.checkers.office.odf_styles import (
    OFFICE,
    STYLE,
    TABLE,
    TEXT,
    Styles,
    attributes,
    require_odf,
)
from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.spreadsheets.grid import Grid, Row
from ira_dsl.checkers.spreadsheets.limits import RULES, SHEETS, Budgets
from ira_dsl.checkers.spreadsheets.model import (
    EPOCH,
    Drawing,
    Layout,
    Printing,
    StoredBook,
    StoredChart,
    StoredPivot,
    StoredSheet,
    View,
    reading,
)
from ira_dsl.checkers.spreadsheets.ods.charts import read_chart
from ira_dsl.checkers.spreadsheets.ods.drawings import Floating
from ira_dsl.checkers.spreadsheets.ods.notation import a1_formula, areas_in, references
from ira_dsl.checkers.spreadsheets.ods.pivots import read_pivot
from ira_dsl.checkers.spreadsheets.ods.rows import TableReader
from ira_dsl.checkers.spreadsheets.ods.rules import read_conditions, read_validation
from ira_dsl.checkers.spreadsheets.ods.styles import CellStyles
from ira_dsl.checkers.spreadsheets.streaming import Reader, Stream

CONFIG = "{urn:oasis:names:tc:opendocument:xmlns:config:1.0}"

_TABLE, _BODY = f"{TABLE}table", f"{OFFICE}body/{OFFICE}spreadsheet"
_FROZEN = "2"
_USUAL_PREFIXES = {"office": OFFICE[1:-1], "table": TABLE[1:-1], "text": TEXT[1:-1]}


def read_ods(package: Package) -> StoredBook:
    require_odf(package, "spreadsheet")
    budgets = Budgets(package.path)
    stream, tables = Stream(package, "content.xml", budgets), _Tables(package, budgets)
    for row in stream.read(
        Reader((f"{TABLE}table-row",), tables.from_element, b"</table:table-row>", tables.from_text)
    ):
        tables.current.rows.append(row)
    root = stream.root
    sheets = [OdsSheet(package, root, tables.reader(table)) for table in root.iterfind(f"{_BODY}/{_TABLE}")]
    return StoredBook("ods", sheets, _names(root), _epoch(root), _active(package))


class _Tables:
    """Hands each row to the reader of the table that it is in."""

    current: TableReader

    def __init__(self, package: Package, budgets: Budgets) -> None:
        self._package, self._budgets = package, budgets
        self._readers: dict[Element, TableReader] = {}
        self._is_usual = False

    def reader(self, table: Element) -> TableReader:
        if table not in self._readers:
            SHEETS.enforce(len(self._readers) + 1, self._package.path)
            root = table.getroottree().getroot()
            styles = self.current.styles if self._readers else CellStyles(Styles(self._package, root))
            self.current = self._readers[table] = TableReader(
                table, styles, Floating(self._package), self._budgets, _epoch(root)
            )
        return self._readers[table]

    def from_element(self, row: Element) -> Row | None:
        tables = list(row.iterancestors(_TABLE))
        is_sheet = len(tables) == 1
        self._is_usual = is_sheet and _USUAL_PREFIXES.items() <= tables[0].nsmap.items()
        return self.reader(tables[0]).from_element(row) if is_sheet else None

    def from_text(self, text: str) -> Row | None:
        return self.current.from_text(text) if self._is_usual else None


def _epoch(root: Element) -> datetime:
    stated = attributes(root.find(f"{_BODY}/{TABLE}calculation-settings/{TABLE}null-date")).get("date-value")
    return datetime.fromisoformat(stated[:10]) if stated else EPOCH


def _active(package: Package) -> str | None:
    if "settings.xml" not in package:
        return None
    return package.xml("settings.xml").findtext(f".//*[@{CONFIG}name='ActiveTable']")


def _names(root: Element) -> dict[tuple[str | None, str], str]:
    names = {}
    for element in root.iter(f"{TABLE}named-range", f"{TABLE}named-expression"):
        own, table = attributes(element), next(element.iterancestors(_TABLE), None)
        formula = references(own.get("cell-range-address")) or a1_formula(own.get("expression", ""))
        names[attributes(table).get("name"), own.get("name", "").lower()] = formula
    return names


class OdsSheet(StoredSheet):
    def __init__(self, package: Package, root: Element, reader: TableReader) -> None:
        self._package, self._root, self._reader = package, root, reader
        styles = reader.styles
        own = attributes(reader.table)
        hidden = styles.all.properties("table", ("table", own.get("style-name"))).get("display") == "false"
        super().__init__(
            own.get("name", ""), Grid(reader.all_rows(), reader.columns, styles[None]), hidden=hidden
        )

    @cached_property
    def layout(self) -> Layout:
        layout, table = self._reader.layout, self._reader.table
        with reading(self._package.path):
            layout.conditions = list(read_conditions(table, self._reader.styles))
            RULES.enforce(len(self._reader.validated), "a sheet")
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

    def printing(self) -> Printing:
        own, page = attributes(self._reader.table), self._page()
        with reading(self._package.path):
            across, down = (int(page.get(f"scale-to-{way}", page.get("scale-to-pages", 0))) for way in "XY")
            areas = tuple(area for _, area in areas_in(own.get("print-ranges")))
        is_landscape = page.get("print-orientation") == "landscape"
        return Printing(is_landscape, areas, tuple(self._reader.print_titles()), (across, down))

    def _page(self) -> dict[str, str]:
        if "styles.xml" not in self._package:
            return {}
        style = self._reader.table.get(f"{TABLE}style-name")
        name = self._reader.styles.all.inherited("table", style, "master-page-name") or "Default"
        masters = map(attributes, self._package.xml("styles.xml").iter(f"{STYLE}master-page"))
        master = next((each for each in masters if each.get("name") == name), {})
        layout = Styles(self._package, "styles.xml").find("page-layout", master.get("page-layout-name"))
        return attributes(None if layout is None else layout.find(f"{STYLE}page-layout-properties"))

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
        parts = self._reader.floating.objects
        with reading(f"a chart in {self._package.path}"):
            return [chart for part in parts if (chart := read_chart(self._package, part))]

    def pivots(self) -> list[StoredPivot]:
        with reading(f"a pivot table in {self._package.path}"):
            found = map(read_pivot, self._listed("data-pilot-table"))
            return [pivot for sheet, pivot in found if sheet == self.name]

    def drawings(self) -> list[Drawing]:
        return self._reader.floating.drawings

    def _listed(self, name: str) -> list[Element]:
        return self._root.findall(f"{_BODY}/{TABLE}{name}s/{TABLE}{name}")
