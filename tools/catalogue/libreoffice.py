"""LibreOffice's settings, from the schemas and data of its registry."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ira_dsl.checkers.office.package import Element, parse_xml
from ira_dsl.checkers.settings.readers.xcu import OOR, collect_values, component_path, value_of
from tools.catalogue.rows import Row, Rows

# The components behind Tools > Options and the View menu. The others are filters, menus and the like.
_COMPONENTS = (
    "Inet",
    "Office.Calc",
    "Office.Common",
    "Office.Compatibility",
    "Office.Draw",
    "Office.Impress",
    "Office.Linguistic",
    "Office.Math",
    "Office.Paths",
    "Office.Recovery",
    "Office.UI",
    "Office.UI.ToolbarMode",
    "Office.Writer",
    "Setup",
    "UserProfile",
)
# The members of other sets are data rather than settings.
_SETS = ("/org.openoffice.Setup/Office/Factories", "/org.openoffice.Office.Paths/Paths")
_TYPES = {"xs:boolean": "bool", "xs:double": "number", "xs:string": "text"} | dict.fromkeys(
    ("xs:short", "xs:int", "xs:long"), "integer"
)


def libreoffice_rows(root: Path) -> Rows:
    files = sorted(
        (root / "usr/lib/libreoffice/share/registry").glob("*.xcd"), key=lambda file: file.stem != "main"
    )
    roots = [parse_xml(file.read_bytes(), str(file)) for file in files]
    schemas = {component_path(each): each for root in roots for each in root.iter(f"{OOR}component-schema")}
    data: dict[str, Any] = {}
    for component in (each for root in roots for each in root.iter(f"{OOR}component-data")):
        collect_values(component, component_path(component), data)
    registry = _Registry(schemas, data)
    paths = [f"/org.openoffice.{name}" for name in _COMPONENTS]
    return {
        key: row
        for path in paths
        for top in schemas[path].iter("component")
        for key, row in registry.rows(top, path)
    }


class _Registry:
    def __init__(self, schemas: dict[str, Element], data: dict[str, Any]) -> None:
        self._schemas = schemas
        self._data = data

    def rows(self, group: Element, path: str) -> Iterator[tuple[str, Row]]:
        for child in group.iterchildren("prop", "group", "node-ref", "set"):
            key = f"{path}/{child.get(f'{OOR}name')}"
            if child.tag == "prop":
                yield key, self._row(child, key)
            elif child.tag != "set":
                yield from self.rows(child if child.tag == "group" else self._template(child), key)
            elif key in _SETS:
                below = (name.removeprefix(f"{key}/") for name in self._data if name.startswith(f"{key}/"))
                for member in {name.partition("/")[0] for name in below}:
                    yield from self.rows(self._template(child), f"{key}/{member}")

    def _row(self, prop: Element, key: str) -> Row:
        kind, value = prop.get(f"{OOR}type", ""), prop.find("value")
        row: Row = {"type": "list" if kind.endswith("-list") else _TYPES.get(kind, "any")}
        default = self._data.get(key, None if value is None else value_of(value))
        if row["type"] == "list" and isinstance(default, str):
            default = default.split()
        # With no value, LibreOffice works one out from the language or the desktop.
        return row if default is None else row | {"default": default}

    def _template(self, reference: Element) -> Element:
        named = reference.get(f"{OOR}component")
        schema = (
            self._schemas[f"/{named}"] if named else next(reference.iterancestors(f"{OOR}component-schema"))
        )
        return schema.findall(f"templates/*[@{OOR}name='{reference.get(f'{OOR}node-type')}']")[0]
