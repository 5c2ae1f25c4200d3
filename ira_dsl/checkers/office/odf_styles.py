"""OpenDocument packages: their kind, their lengths, and styles resolved through all their ancestors."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from ira_dsl.checkers.colors import Rgb
from ira_dsl.checkers.office.budget import STYLE_STEPS, Budget
from ira_dsl.checkers.office.package import Element, Package, local_name
from ira_dsl.checkers.values import POINTS_PER_CM, Length
from ira_dsl.limits import NESTING
from ira_dsl.outcomes import Absent, Unknown

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
XLINK = "{http://www.w3.org/1999/xlink}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

SIDES = ("top", "left", "bottom", "right")

StyleName: TypeAlias = tuple[str, str | None]
"""A family and a name, such as `("paragraph", "P1")`."""

Properties: TypeAlias = Mapping[str, str]
"""By attribute name without its prefix, such as `font-size`."""

_MEASURE = re.compile(r"\s*([+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+))(cm|mm|in|pt|pc|px|%)")
_POINTS = {"cm": POINTS_PER_CM, "mm": POINTS_PER_CM / 10, "in": 72, "pt": 1, "pc": 12, "px": 0.75}
_COLOR = re.compile(r"#[0-9a-fA-F]{6}")


def is_odf(package: Package) -> bool:
    return "mimetype" in package and "content.xml" in package


def require_odf(package: Package, kind: str) -> None:
    """Refuse a package that is not of `kind`: `text`, `spreadsheet` or `presentation`."""
    found = package.read("mimetype")[:100].decode(errors="replace").strip() if is_odf(package) else ""
    if not found.startswith(f"application/vnd.oasis.opendocument.{kind}"):
        raise Absent(
            f"{package.path} is not an OpenDocument {kind} file" + (f" but {found!r}" if found else "")
        )
    manifest = "META-INF/manifest.xml"
    if manifest in package and package.xml(manifest).find(".//{*}encryption-data") is not None:
        raise Unknown(f"{package.path} is protected by a password", "target")


def length(text: str | None) -> Length | None:
    match = _MEASURE.match(text or "")
    return Length(float(match[1]) * _POINTS[match[2]]) if match and match[2] != "%" else None


def fraction(text: str | None) -> float | None:
    """Read `150%` as 1.5."""
    match = _MEASURE.match(text or "")
    return float(match[1]) / 100 if match and match[2] == "%" else None


def color(text: str | None) -> Rgb | None:
    """`transparent` is no colour."""
    return Rgb.of(text) if text and _COLOR.fullmatch(text) else None


def count(text: str | None, default: int = 1) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 19 else default


def attributes(element: Element | None) -> dict[str, str]:
    """Return an element's attributes by their names without prefixes."""
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


class Styles:
    """The styles that one part can use. Master pages need `Styles(package, "styles.xml")`."""

    def __init__(self, package: Package, part: str | Element = "content.xml") -> None:
        """A part that is being streamed is given as its root."""
        parts = [each for each in ("styles.xml", part) if not isinstance(each, str) or each in package]
        roots = [package.xml(each) if isinstance(each, str) else each for each in dict.fromkeys(parts)]
        self._steps = Budget(STYLE_STEPS, package.path)
        self._sizes: dict[Element, int] = {}
        self._common = self._index(roots, "styles")
        self._automatic = self._index(roots[-1:], "automatic-styles")
        self._fonts = {
            face.get(f"{STYLE}name"): face.get(f"{SVG}font-family")
            for root in roots
            for face in root.iterfind(f"{OFFICE}font-face-decls/{STYLE}font-face")
        }
        self._resolved: dict[tuple[str, tuple[StyleName, ...]], Properties] = {}

    @staticmethod
    def _index(roots: list[Element], container: str) -> dict[StyleName, Element]:
        """A default style has no name. One with no family, such as `list-style`, goes by its tag."""
        return {
            (
                style.get(f"{STYLE}family") or local_name(style),
                style.get(f"{STYLE}name") or style.get(f"{DRAW}name"),
            ): style
            for root in roots
            for style in root.iterfind(f"{OFFICE}{container}/*")
        }

    def find(self, family: str, name: str | None) -> Element | None:
        style = self._automatic.get((family, name), self._common.get((family, name))) if name else None
        return None if style is None else self._charged(style)

    def _charged(self, style: Element) -> Element:
        """Whoever asks for a style reads all of it, and many can inherit from a huge one."""
        if style not in self._sizes:
            self._sizes[style] = sum(1 + len(each.attrib) for each in style.iter("{*}*"))
        self._steps.spend(self._sizes[style])
        return style

    def chain(self, family: str, name: str | None) -> list[Element]:
        """Return a style and its ancestors, the nearest first, without the default style."""
        chain: list[Element] = []
        style = self.find(family, name)
        while style is not None and style not in chain:
            NESTING.enforce(len(chain), "a style's ancestry")
            chain.append(self._charged(style) if chain else style)
            parent = style.get(f"{STYLE}parent-style-name")
            style = self._common.get((family, parent)) if parent else None
        return chain

    def inherited(self, family: str, name: str | None, attribute: str) -> str | None:
        """Return an attribute of the style element itself, such as `data-style-name`."""
        values = (style.get(STYLE + attribute) for style in self.chain(family, name))
        return next((value for value in values if value is not None), None)

    def display_name(self, family: str, name: str | None) -> str:
        """Name the common style that a user picked, never an automatic one."""
        for style in self.chain(family, name):
            own = style.get(f"{STYLE}name", "")
            if self._common.get((family, own)) is style:
                return style.get(f"{STYLE}display-name", own)
        return ""

    def elements(self, *names: StyleName) -> list[Element]:
        """Return the styles that apply, the weakest first: the first family's default, then `names`."""
        family = "graphic" if names[0][0] == "presentation" else names[0][0]
        default = [self._charged(self._common[family, None])] if (family, None) in self._common else []
        return default + [style for name in names for style in reversed(self.chain(*name))]

    def properties(self, group: str, *names: StyleName) -> Properties:
        """Resolve a group, such as `text` or `table-cell`, through `names`, the outermost first.

        The font is always under `font-family`; relative sizes and margins become lengths; and
        `margin`, `border` and `padding` are spread over their four sides.
        """
        if (group, names) not in self._resolved:
            resolved: dict[str, str] = {}
            for style in self.elements(*names):
                self._override(resolved, attributes(style.find(f"{{*}}{group}-properties")))
            self._resolved[group, names] = resolved
        return self._resolved[group, names]

    def _override(self, resolved: dict[str, str], own: dict[str, str]) -> None:
        if "font-name" in own:
            own["font-family"] = self._fonts.get(own["font-name"]) or own["font-name"]
        if "color" in own:
            own.setdefault("use-window-font-color", "false")
        for shorthand in own.keys() & {"margin", "border", "padding"}:
            own = {f"{shorthand}-{side}": own[shorthand] for side in SIDES} | own
        for name, value in own.items():
            if name.startswith(("font-size", "margin-")) and (share := fraction(value)) is not None:
                base = length(resolved.get(name)) or (12 if name == "font-size" else 0)
                value = f"{base * share:.3f}pt"
            resolved[name] = value
