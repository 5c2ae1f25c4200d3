"""One part of an odp file, with the styles and files that its shapes refer to."""

from functools import cached_property

from lxml import etree

from ira_dsl.checkers.office.odf_styles import OFFICE, STYLE, TABLE, Properties, StyleName, Styles, attributes
from ira_dsl.checkers.office.odf_text import PARAGRAPHS, blocks
from ira_dsl.checkers.office.package import Element, local_name
from ira_dsl.checkers.office.runs import Paragraph
from ira_dsl.checkers.slides.files import Files
from ira_dsl.checkers.slides.odp.paint import read_fill
from ira_dsl.checkers.slides.odp.text import SlideText
from ira_dsl.checkers.slides.paint import Fill

PRESENTATION = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}"

_OUTLINE_LEVELS = 9


class Source:
    def __init__(self, files: Files, part: str) -> None:
        self.files, self.budget = files, files.budget
        self.styles = Styles(files.package, part)
        self._text = SlideText(self.styles)
        self._shape_styles: dict[StyleName, tuple[StyleName, ...]] = {}
        self._spelled: dict[str, tuple[StyleName, ...]] = {}

    @cached_property
    def table_templates(self) -> dict[str, dict[str, str | None]]:
        """By name, each with the cell style of each region."""
        if "styles.xml" not in self.files.package:
            return {}
        return {
            attributes(template).get("name") or attributes(template).get("style-name", ""): {
                local_name(region): attributes(region).get("style-name")
                for region in template.iterchildren("{*}*")
            }
            for template in self.files.package.xml("styles.xml").iterfind(
                f"{OFFICE}styles/{TABLE}table-template"
            )
        }

    def shape_styles(self, name: StyleName) -> tuple[StyleName, ...]:
        """LibreOffice often gives each shape a style of its own. The first of those alike stands for all."""
        if name not in self._shape_styles:
            style, spelling = self.styles.find(*name), str(name)
            if style is not None and style.get(f"{STYLE}parent-style-name"):
                spelling = etree.tostring(style, encoding=str).replace(f' style:name="{name[1]}"', "", 1)
            if spelling not in self._spelled:
                unstyled = name[0] == "graphic" and not self.styles.display_name(*name)
                self._spelled[spelling] = (("graphic", "standard"), name) if unstyled else (name,)
            self._shape_styles[name] = self._spelled[spelling]
        return self._shape_styles[name]

    def fill(self, properties: Properties) -> Fill:
        return read_fill(properties, self.styles, self.files)

    def paragraphs(self, holder: Element, names: tuple[StyleName, ...], number: int) -> list[Paragraph]:
        """Read the text of a shape or cell with the styles `names`, on the slide with this `number`."""
        paragraphs = []
        for block, item in blocks(holder):
            if block.tag in PARAGRAPHS:
                self.budget.spend(1 + len(block))
                paragraph = self._text.on_slide(
                    block, self._at_level(names, item.level) if item and item.level else names, item, number
                )
                self.files.characters.spend(sum(len(text) for text, _ in paragraph.spans))
                paragraphs.append(paragraph)
        return paragraphs

    def _at_level(self, names: tuple[StyleName, ...], level: int) -> tuple[StyleName, ...]:
        """An outline names the style of its first level. Deeper ones have styles that are numbered on."""
        first = self.styles.chain(*names[0])[-1:] if names[0][0] == "presentation" else []
        name = attributes(first[0]).get("name", "") if first else ""
        if not name.endswith("outline1"):
            return names
        return (*names, ("presentation", f"{name[:-1]}{min(level + 1, _OUTLINE_LEVELS)}"))
