"""A document with one of everything, as python-docx writes it."""

import io
from collections.abc import Callable
from pathlib import Path

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.shared import Cm, Pt, RGBColor

from tests.support.artifacts import saved, scene
from tests.support.documents import WORD, run

PHOTO = saved(scene(size=(60, 40)))


def append_markup(paragraph, markup: str) -> None:
    paragraph._p.extend(parse_xml(f"<w:p {WORD}>{markup}</w:p>"))


def starting(document, text: str):
    return next(each for each in document.paragraphs if each.text.startswith(text))


def _add_styles(document) -> None:
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Arial", Pt(11)
    price = document.styles.add_style("Price line", WD_STYLE_TYPE.PARAGRAPH)
    price.base_style = normal
    price.font.all_caps, price.paragraph_format.line_spacing = True, 2
    price.paragraph_format.tab_stops.add_tab_stop(Cm(12), WD_TAB_ALIGNMENT.RIGHT)


def _add_text(document) -> None:
    document.add_heading("1. Boats", 1)
    mixed = document.add_paragraph("Keep ")
    mixed.add_run("oars").bold = True
    mixed.add_run(" and ")
    mixed.add_run("ropes", "Emphasis")
    mixed.add_run(" in H")
    mixed.add_run("2").font.subscript = True
    mixed.add_run("O ")
    dry = mixed.add_run("dry").font
    dry.highlight_color, dry.color.rgb, dry.size = WD_COLOR_INDEX.YELLOW, RGBColor(192, 0, 0), Pt(14)
    mixed.add_run(" secret").font.hidden = True
    spaced = document.add_paragraph("Launch on Monday.\nReturn on Monday too.").paragraph_format
    spaced.alignment, spaced.line_spacing, spaced.space_before = WD_ALIGN_PARAGRAPH.JUSTIFY, 1.5, Pt(6)
    spaced.left_indent, spaced.first_line_indent = Cm(2), Cm(-1)
    document.add_paragraph("Canoe\t12", "Price line")
    document.add_paragraph("Bail", "List Bullet")
    document.add_paragraph("Row", "List Number")
    tracked = document.add_paragraph("Fees are ")
    append_markup(
        tracked,
        '<w:del w:id="1" w:author="A"><w:r><w:delText>low</w:delText></w:r></w:del>'
        f'<w:ins w:id="2" w:author="A">{run("high")}</w:ins>',
    )
    document.add_comment(tracked.runs, "Too high", author="Treasurer")


def _add_objects(document) -> None:
    document.add_heading("2. Moorings", 1).paragraph_format.page_break_before = True
    table = document.add_table(3, 2, "Table Grid")
    table.cell(0, 0).merge(table.cell(0, 1))
    for (row, column), text in {(0, 0): "Berths", (1, 0): "North", (1, 1): "4", (2, 0): "South"}.items():
        table.cell(row, column).text = text
    document.add_paragraph("The quay looks like this.")
    document.add_picture(io.BytesIO(PHOTO), width=Cm(6))
    document.add_paragraph("Ask at the office.")
    document.add_paragraph("Pay by the first of May.")


def _add_page(document) -> None:
    page = document.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
    page.left_margin = Cm(3)
    page.header.paragraphs[0].text = "Boat club"
    number = page.footer.paragraphs[0]
    number.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    append_markup(number, f'<w:fldSimple w:instr="PAGE">{run("1")}</w:fldSimple>')


def write_handbook(path: Path, edit: Callable = lambda document: None) -> Path:
    document = docx.Document()
    for step in (_add_styles, _add_text, _add_objects, _add_page, edit):
        step(document)
    path.parent.mkdir(parents=True, exist_ok=True)
    document.save(path)
    return path
