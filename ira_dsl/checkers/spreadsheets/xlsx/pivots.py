"""Pivot table definitions. Their output is stored as ordinary cells."""

from ira_dsl.checkers.office.package import Element, Package
from ira_dsl.checkers.spreadsheets.model import StoredMeasure, StoredPivot
from ira_dsl.checkers.spreadsheets.references import parse_area, qualified

_FUNCTIONS = {"countNums": "count numbers"}


def read_pivot(package: Package, part: str) -> StoredPivot:
    table = package.xml(part)
    cache = package.xml(package.related(part, "pivotCacheDefinition")[0])
    names = [field.get("name", "") for field in cache.iterfind("{*}cacheFields/{*}cacheField")]

    def fields(group: str, attribute: str) -> tuple[str, ...]:
        indices = (int(field.get(attribute, "")) for field in table.iterfind(f"{{*}}{group}Fields/*"))
        return tuple(names[index] for index in indices if index >= 0)  # -2 stands for the measures.

    measures = tuple(
        StoredMeasure(
            names[int(field.get("fld", ""))],
            _FUNCTIONS.get(function := field.get("subtotal", "sum"), function.lower()),
        )
        for field in table.iterfind("{*}dataFields/{*}dataField")
    )
    area = parse_area(table.findall("{*}location")[0].get("ref", ""))
    return StoredPivot(
        area, _source(cache), fields("row", "x"), fields("col", "x"), fields("page", "fld"), measures
    )


def _source(cache: Element) -> str:
    source = cache.find("{*}cacheSource/{*}worksheetSource")
    if source is None:
        return ""
    sheet, ref = source.get("sheet"), source.get("ref")
    return qualified(sheet, ref) if sheet and ref else source.get("name", "")
