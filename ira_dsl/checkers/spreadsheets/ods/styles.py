"""Cell styles, resolved through their ancestors."""

from typing import Any

from ira_dsl.checkers.office import odf_styles
from ira_dsl.checkers.office.odf_styles import SIDES, Properties, Styles
from ira_dsl.checkers.office.odf_text import text_format
from ira_dsl.checkers.spreadsheets.grid import Style
from ira_dsl.checkers.spreadsheets.ods.data_styles import format_code, regional

FAMILY = "table-cell"

_ALIGNS = {"start": "left", "end": "right"}
# The attribute that sets each of the text's fields.
_TEXT_FIELDS = {
    "font": "font-family",
    "size": "font-size",
    "bold": "font-weight",
    "italic": "font-style",
    "underline": "text-underline-style",
    "strike": "text-line-through-style",
    "color": "use-window-font-color",
}


class CellStyles(dict[str | None, Style]):
    """Maps a style's name to the style, resolving each when it is first met."""

    def __init__(self, styles: Styles) -> None:
        self.all = styles

    def __missing__(self, name: str | None) -> Style:
        self[name] = Style(**self._fields(name or "Default"))
        return self[name]

    def changes(self, display_name: str) -> dict[str, Any]:
        """Read what a conditional format sets: whatever its style does not take from the default one."""
        name = "".join(
            char if char.isalnum() or char in "-." else f"_{ord(char):x}_" for char in display_name
        )
        name = name if self.all.find(FAMILY, name) is not None else display_name
        plain = self[None]
        return {field: value for field, value in self._fields(name).items() if value != getattr(plain, field)}

    def span(self, names: tuple[odf_styles.StyleName, ...]) -> dict[str, Any]:
        return _text_fields(self.all.properties("text", *names)) if names else {}

    def _fields(self, name: str) -> dict[str, Any]:
        cell = self.all.properties(FAMILY, (FAMILY, name))
        align = self.all.properties("paragraph", (FAMILY, name)).get("text-align", "general")
        valign = cell.get("vertical-align", "automatic")
        data_style = self.all.inherited(FAMILY, name, "data-style-name")
        return _text_fields(self.all.properties("text", (FAMILY, name))) | {
            "number_format": format_code(self.all, data_style),
            "regional": regional(self.all, data_style),
            "locked": "protected" in cell.get("cell-protect", "protected"),
            "fill": odf_styles.color(cell.get("background-color")),
            "align": "general"
            if cell.get("text-align-source") == "value-type"
            else _ALIGNS.get(align, align),
            "valign": "bottom" if valign == "automatic" else valign,
            "wrap": cell.get("wrap-option") == "wrap",
            "rotation": round(float(cell.get("rotation-angle", "0").removesuffix("deg"))) % 360,
            "borders": tuple(side for side in sorted(SIDES) if cell.get(f"border-{side}", "none") != "none"),
        }


def _text_fields(properties: Properties) -> dict[str, Any]:
    # For a part of a cell, LibreOffice writes only this.
    if kind := properties.get("text-line-through-type"):
        properties = {**properties, "text-line-through-style": kind}
    text = text_format(properties)
    return {
        field: getattr(text, field) for field, attribute in _TEXT_FIELDS.items() if attribute in properties
    }
