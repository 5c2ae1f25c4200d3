"""GNOME's settings, from the GSettings schemas and without any distribution's overrides."""

from pathlib import Path

from ira_dsl.checkers.office.package import Element, parse_xml
from ira_dsl.checkers.settings.gvariant_text import parse_gvariant
from tools.catalogue.rows import Row, Rows


def gnome_rows(root: Path) -> Rows:
    files = sorted((root / "usr/share/glib-2.0/schemas").glob("*.xml"))
    by_id = {
        (element.tag == "schema", element.attrib["id"]): element
        for file in files
        for element in parse_xml(file.read_bytes(), str(file)).iter("schema", "enum", "flags")
    }
    nicks = {
        name: [value.attrib["nick"] for value in element.iter("value")]
        for (is_schema, name), element in by_id.items()
        if not is_schema
    }
    rows: Rows = {}
    for (is_schema, name), schema in by_id.items():
        if is_schema:
            parent = by_id.get((True, schema.get("extends", "")), schema)
            for key in (*parent.iter("key"), *schema.iter("key")):
                # A schema with no path is used at many, such as a terminal's profile.
                path = schema.attrib["path"] + key.attrib["name"] if "path" in schema.attrib else ""
                rows[f"{name} {key.get('name')}"] = {"path": path} | _row(key, nicks)
    return rows


def _row(key: Element, nicks: dict[str, list[str]]) -> Row:
    row: Row = {"type": key.get("type") or ("s" if key.get("enum") else "as")}
    if key.find("default[@l10n]") is None:
        row["default"] = parse_gvariant(key.findtext("default", ""))
    named = key.get("enum") or key.get("flags")
    if values := nicks[named] if named else [choice.attrib["value"] for choice in key.iter("choice")]:
        row |= {"values": values, "strict": True}
    for bounds in key.iter("range"):
        row["bounds"] = [
            parse_gvariant(bounds.get("min", "-1e99")),
            parse_gvariant(bounds.get("max", "1e99")),
        ]
    return row
