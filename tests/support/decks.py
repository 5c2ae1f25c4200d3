"""Decks for tests, written with python-pptx."""

import io
from pathlib import Path

from lxml import etree
from PIL import Image, ImageDraw
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Cm, Pt

from ira_dsl.checkers.slides import DECK
from ira_dsl.checkers.slides.opening import read_deck
from ira_dsl.checkers.state import Content
from tests.support.artifacts import replaced

TITLE_AND_BODY, TITLE_ONLY, BLANK = 1, 5, 6
SOUND = b"RIFF$\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\0\0\0\0"


def xml(text: str):
    """Parse a fragment that uses the usual prefixes."""
    return parse_xml(f"<p:wrap {nsdecls('a', 'p', 'r')}>{text}</p:wrap>")[0]


def png(color: str = "red") -> bytes:
    picture = Image.new("RGB", (120, 80), "navy")
    ImageDraw.Draw(picture).ellipse((10, 10, 70, 70), color)
    picture.save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def saved(presentation) -> bytes:
    presentation.save(buffer := io.BytesIO())
    return buffer.getvalue()


def content(source, name: str = "deck.pptx") -> Content:
    """Take a path, a file's bytes or a python-pptx presentation."""
    if isinstance(source, Path):
        return Content(str(source), source.read_bytes())
    return Content(f"/home/user/{name}", source if isinstance(source, bytes) else saved(source))


def read(source, name: str = "deck.pptx"):
    return read_deck(content(source, name))


def differences(old, new, *ignore: str):
    return list(DECK.differences(content(old), content(new), [DECK.selector(each) for each in ignore]))


def add_slide(presentation, title: str, *lines: str):
    """A line that starts with `>` is one level down."""
    slide = presentation.slides.add_slide(presentation.slide_layouts[TITLE_AND_BODY if lines else TITLE_ONLY])
    slide.shapes.title.text = title
    if lines:
        frame = slide.placeholders[1].text_frame
        frame.text = "\n".join(line.lstrip(">") for line in lines)
        for paragraph, line in zip(frame.paragraphs, lines, strict=True):
            paragraph.level = line.count(">")
    return slide


def titled(*titles: str):
    presentation = Presentation()
    for title in titles:
        add_slide(presentation, title)
    return presentation


def add_transition(slide, effect: str, attributes: str = "") -> None:
    slide.element.append(xml(f"<p:transition {attributes}><p:{effect}/></p:transition>"))


def paint(fill, digits: str) -> None:
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(digits)


def _text_slide(presentation) -> None:
    slide = add_slide(presentation, "Plan", "Dig the beds", ">Two spades", "Sow")
    slide.notes_slide.notes_text_frame.text = "Speak slowly.\nThen pause."
    add_transition(slide, "dissolve", 'advTm="3000"')
    frame = slide.shapes.add_textbox(Cm(2), Cm(15), Cm(12), Cm(2)).text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.SHAPE_TO_FIT_TEXT
    paragraph = frame.paragraphs[0]
    paragraph.alignment, paragraph.line_spacing, paragraph.space_after = PP_ALIGN.RIGHT, 1.5, Pt(6)
    plain, marked, link = (paragraph.add_run() for _ in range(3))
    plain.text, marked.text, link.text = "See ", "this", " page"
    marked.font.bold, marked.font.size, marked.font.name = True, Pt(21), "Georgia"
    marked.font.color.theme_color, marked.font.color.brightness = MSO_THEME_COLOR.ACCENT_2, -0.25
    link.hyperlink.address = "https://example.org/beds"
    number = presentation.slide_layouts[TITLE_AND_BODY].placeholders[4]
    slide.shapes._spTree.append(parse_xml(etree.tostring(number.element)))


def _drawing_slide(presentation) -> None:
    slide = add_slide(presentation, "Drawing")
    paint(slide.background.fill, "FFFFCC")
    shapes = slide.shapes
    star = shapes.add_shape(MSO_SHAPE.STAR_5_POINT, Cm(1), Cm(5), Cm(4), Cm(3))
    star.rotation = 30
    paint(star.fill, "00AA00")
    group = shapes.add_group_shape()
    for index, word in enumerate(("One", "Two")):
        box = group.shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, Cm(2 + 5 * index), Cm(10), Cm(4), Cm(2))
        box.text_frame.text, box.text_frame.vertical_anchor = word, MSO_ANCHOR.BOTTOM
    group.left, group.width = Cm(4), Cm(18)
    shapes.add_connector(MSO_CONNECTOR.STRAIGHT, Cm(2), Cm(16), Cm(9), Cm(14))
    shapes.add_picture(io.BytesIO(png()), Cm(4), Cm(6), Cm(6), Cm(4))
    cropped = shapes.add_picture(io.BytesIO(png("yellow")), Cm(14), Cm(5), Cm(3), Cm(4))
    cropped.crop_right = 0.5


def _data_slide(presentation) -> None:
    shapes = add_slide(presentation, "Figures").shapes
    table = shapes.add_table(3, 2, Cm(1), Cm(5), Cm(10), Cm(6)).table
    for index, text in enumerate(("Crop", "Kilos", "Leek", "4", "Total", "")):
        table.cell(*divmod(index, 2)).text = text
    table.cell(2, 0).merge(table.cell(2, 1))
    paint(table.cell(1, 1).fill, "FF0000")
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Leek", (1, 2.5))
    data.add_series("Kale", (3, 4))
    shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Cm(13), Cm(5), Cm(10), Cm(8), data)


def showcase():
    """Four slides with one of nearly everything."""
    presentation = Presentation()
    for add in (_text_slide, _drawing_slide, _data_slide):
        add(presentation)
    spare = add_slide(presentation, "Spare")
    spare.element.set("show", "0")
    return presentation


def add_text(slide, text: str, size: int, top: float):
    box = slide.shapes.add_textbox(Cm(1), Cm(top), Cm(16), Cm(3))
    box.text_frame.word_wrap, box.text_frame.text = True, text
    box.text_frame.paragraphs[0].runs[0].font.size = Pt(size)
    return box


def poster():
    """Upright slides as a design tool exports them: no placeholders, and much taken from the master."""
    presentation = Presentation()
    presentation.slide_width, presentation.slide_height = Cm(19), Cm(27)
    paint(presentation.slide_master.background.fill, "DDEEFF")
    first, second = (presentation.slides.add_slide(presentation.slide_layouts[BLANK]) for _ in range(2))
    add_text(first, "Bring boots, gloves and a flask", 20, 12)
    add_text(first, "01", 90, 1)
    add_text(first, "Let’s dig", 48, 6)
    second.shapes.add_movie(io.BytesIO(SOUND), Cm(2), Cm(2), Cm(3), Cm(3), mime_type="audio/x-wav")
    for relationship in second.part.rels.values():
        if relationship.reltype.endswith("media"):
            relationship.target_part.partname = PackURI("/ppt/media/bell.wav")
    _, picture = second.part.get_or_add_image_part(io.BytesIO(png()))
    fill = f'<a:blipFill><a:blip r:embed="{picture}"/><a:stretch><a:fillRect/></a:stretch></a:blipFill>'
    second.element.cSld.insert(0, xml(f"<p:bg><p:bgPr>{fill}<a:effectLst/></p:bgPr></p:bg>"))
    return presentation


def rewritten(data: bytes, part: str, old: str, new: str) -> bytes:
    """Replace the first occurrence of some text in one part of a deck."""
    return replaced(data, part, old, new, times=1)
