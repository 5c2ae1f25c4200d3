"""Cell formats, resolved through the style tables and the theme."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from ira_dsl.checkers.colors import BLACK, WHITE, Rgb
from ira_dsl.checkers.office.package import Element, Package, local_name
from ira_dsl.checkers.office.theme import Theme, hex_color, tinted
from ira_dsl.checkers.spreadsheets.grid import Style
from ira_dsl.checkers.spreadsheets.numbers.codes import COLORS
from ira_dsl.checkers.spreadsheets.xlsx.attributes import flag

# The formats that a file may use without spelling them out, as LibreOffice shows them in US English.
_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: "$#,##0_);($#,##0)",
    6: "$#,##0_);[Red]($#,##0)",
    7: "$#,##0.00_);($#,##0.00)",
    8: "$#,##0.00_);[Red]($#,##0.00)",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "m/d/yyyy"),
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    **dict.fromkeys((21, *range(32, 36)), "h:mm:ss"),
    22: "m/d/yyyy h:mm",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
    42: '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
    44: '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
_REGIONAL = _BUILT_IN.keys() - {1, 2, 3, 4, 11, 12, 13, 48, 49}
_SWITCHES = {"b": "bold", "i": "italic", "strike": "strike"}
_ALIGNS = {"centerContinuous": "center", "distributed": "justify"}
_VALIGNS = {"center": "middle", "distributed": "justify"}
_SIDES = {"left": "left", "start": "left", "right": "right", "end": "right", "top": "top", "bottom": "bottom"}
# How much of a patterned fill is ink. LibreOffice shows the blend, and saves it as a solid fill.
_INK = {"solid": 1, "darkGray": 0.75, "darkTrellis": 0.75, "gray125": 0.125, "gray0625": 0.0625}
_INK |= {"lightGrid": 0.4375, "lightTrellis": 0.375}
# What LibreOffice takes for a font that leaves these out, as openpyxl's `Font(bold=True)` does.
_UNSTATED = {"font": "Cambria", "size": 11}


class Styles(dict[str | None, Style]):
    """Maps a cell's `s` attribute to its style, resolving each when it is first met."""

    def __init__(self, package: Package, workbook: str) -> None:
        self._package, self._workbook = package, workbook
        part = package.first_related(workbook, "styles")
        self._root = package.xml(part) if part else None
        self._tables: dict[str, list[Element]] = {}
        listed = self._table("numFmts")
        self._codes = _BUILT_IN | {
            int(each.get("numFmtId", "")): each.get("formatCode", "") for each in listed
        }
        self._regional = _REGIONAL - {int(each.get("numFmtId", "")) for each in listed}

    def __missing__(self, index: str | None) -> Style:
        formats = self._table("cellXfs")
        place = int(index or 0)
        self[index] = self._resolve(formats[place]) if 0 <= place < len(formats) else Style()
        return self[index]

    @cached_property
    def theme(self) -> Theme:
        return Theme.of(self._package, self._workbook)

    def differential(self, index: str | None) -> dict[str, Any]:
        formats = self._table("dxfs")
        return self.changes(formats[int(index)]) if index and int(index) < len(formats) else {}

    def changes(self, differential: Element) -> dict[str, Any]:
        """Read what a conditional format sets."""
        readers: dict[str, Callable[[Element], dict[str, Any]]] = {
            "font": self.font,
            "fill": self._differential_fill,
            "border": lambda border: _borders(border) if _borders(border)["borders"] else {},
            "numFmt": lambda code: {"number_format": code.get("formatCode", "General")},
        }
        changes: dict[str, Any] = {}
        for part in differential.iterchildren(*(f"{{*}}{name}" for name in readers)):
            changes |= readers[local_name(part)](part)
        return changes

    def font(self, font: Element) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for child in font.iterchildren("{*}*"):
            name, value = local_name(child), child.get("val")
            if name in _SWITCHES:
                found[_SWITCHES[name]] = flag(child, default=True)
            elif name == "u":
                found["underline"] = value != "none"
            elif name == "sz" and value:
                found["size"] = float(value)
            elif name in ("name", "rFont") and value:
                found["font"] = value
            elif name == "color":
                found["color"] = self.color(child) or BLACK
        return found

    def color(self, color: Element | None) -> Rgb | None:
        if color is None:
            return None
        if (theme := color.get("theme")) is not None:
            base = self.theme.indexed_color(int(theme))
        elif (rgb := color.get("rgb")) is not None:
            base = hex_color(rgb[-6:])
        else:
            base = self._indexed(int(color.get("indexed", 64)))
        tint = float(color.get("tint", 0))
        return tinted(base, tint) if base and tint else base

    def _indexed(self, index: int) -> Rgb | None:
        if index >= 64:  # The system's own text and window colours.
            return None
        palette = self._table("colors/{*}indexedColors")
        if index < len(palette):
            return hex_color(palette[index].get("rgb", "")[-6:])
        if index < 16:  # Most uses, and not worth importing openpyxl for.
            return Rgb.of(list(COLORS.values())[index % 8])
        from openpyxl.styles.colors import COLOR_INDEX

        return Rgb.of(COLOR_INDEX[index])

    def _table(self, name: str) -> list[Element]:
        if name not in self._tables:
            self._tables[name] = [] if self._root is None else self._root.findall(f"{{*}}{name}/*")
        return self._tables[name]

    def _resolve(self, xf: Element) -> Style:
        fields: dict[str, Any] = {"number_format": self._codes.get(int(xf.get("numFmtId", 0))) or "General"}
        fields |= _UNSTATED | {
            "regional": "built-in" if int(xf.get("numFmtId", 0)) in self._regional else None
        }
        fields["locked"] = xf.find("{*}protection[@locked]") is None or flag(
            xf.find("{*}protection"), "locked"
        )
        for kind, read in (("font", self.font), ("fill", self._fill), ("border", _borders)):
            table, index = self._table(f"{kind}s"), int(xf.get(f"{kind}Id", 0))
            if index < len(table):
                fields |= read(table[index])
        if (alignment := xf.find("{*}alignment")) is not None:
            fields |= _alignment(alignment)
        return Style(**fields)

    def _fill(self, fill: Element) -> dict[str, Any]:
        stops = [self.color(stop) or WHITE for stop in fill.iterfind("{*}gradientFill/{*}stop/{*}color")]
        if stops:
            return {"fill": _blend(stops[0], stops[min(1, len(stops) - 1)], 0.5)}
        pattern = fill.find("{*}patternFill")
        if pattern is None or (kind := pattern.get("patternType", "none")) == "none":
            return {}
        ink, paper = (self.color(pattern.find(f"{{*}}{part}Color")) for part in ("fg", "bg"))
        share = _INK.get(kind, 0.25 if kind.startswith("light") else 0.5)
        return {"fill": _blend(ink or BLACK, paper or WHITE, share)}

    def _differential_fill(self, fill: Element) -> dict[str, Any]:
        """Here a solid fill has its colour in `bgColor`."""
        pattern = fill.find("{*}patternFill")
        if pattern is not None and pattern.get("patternType", "solid") == "solid":
            color = self.color(pattern.find("{*}bgColor")) or self.color(pattern.find("{*}fgColor"))
            return {"fill": color} if color else {}
        return self._fill(fill)


def _blend(ink: Rgb, paper: Rgb, share: float) -> Rgb:
    pairs = zip(bytes.fromhex(ink[1:]), bytes.fromhex(paper[1:]), strict=True)
    return Rgb.of(bytes(under + int((over - under) * share) for over, under in pairs).hex())


def _borders(border: Element) -> dict[str, Any]:
    drawn = {local_name(side) for side in border.iterchildren("{*}*") if side.get("style", "none") != "none"}
    return {"borders": tuple(sorted({_SIDES[side] for side in drawn & _SIDES.keys()}))}


def _alignment(alignment: Element) -> dict[str, Any]:
    across, down = alignment.get("horizontal", "general"), alignment.get("vertical", "bottom")
    turn = int(alignment.get("textRotation", 0))
    return {
        "align": _ALIGNS.get(across, across),
        "valign": _VALIGNS.get(down, down),
        "wrap": flag(alignment, "wrapText"),
        "rotation": turn if turn <= 90 else 450 - turn if turn <= 180 else 0,
    }
