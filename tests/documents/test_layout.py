"""Sections, pages, list numbers, cropping and marks, as Word stores them and as LibreOffice saves them."""

import io

import docx as word
import pytest
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.oxml import parse_xml
from docx.shared import Cm

from ira_dsl.checkers.office.fonts import ExactFontName, FontName
from tests.support.documents import WORD, changed, docx, loaded, odt, paragraph, read, rewritten, run, table
from tests.support.handbook import PHOTO
from tests.support.judging import assert_passes, make_state
from tests.support.office import convert
from tests.support.requirements import require_programs


def write_guide(path, *, restart=True, cut=25_000, first_number=5):
    document = word.Document()
    numbering = document.part.numbering_part.element
    steps = document.styles["List Number"].element.pPr.numPr.numId.val
    again = numbering.add_num(numbering.num_having_numId(steps).abstractNumId.val)
    again.add_lvlOverride(0).add_startOverride(1)
    for text in ("Weigh", "Knead", "Heat", "Bake"):
        item = document.add_paragraph(text, "List Number")
        if restart and text == "Heat":
            item._p.pPr.get_or_add_numPr().get_or_add_numId().val = again.numId
    note = document.add_paragraph("Shut until ")
    document.add_comment(note.add_run("Easter"), "Check")
    note.add_run(" or later.")
    document.add_section(WD_SECTION.CONTINUOUS)
    document.add_paragraph("Narrow")
    document.add_section(WD_SECTION.CONTINUOUS)
    picture = document.add_picture(io.BytesIO(PHOTO), Cm(3), Cm(2))
    (blip,) = picture._inline.xpath(".//a:blip")
    blip.addnext(blip.makeelement(blip.tag.replace("}blip", "}srcRect"), l=str(cut), b="50000"))
    document.add_table(1, 1).cell(0, 0).add_table(2, 3)
    document.add_paragraph("End of the part")
    wide = document.add_section()
    wide.orientation, wide.page_width, wide.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
    wide._sectPr.append(parse_xml(f'<w:pgNumType {WORD} w:start="{first_number}"/>'))
    document.add_paragraph("Wide")
    document.add_page_break()
    document.add_page_break()
    document.add_paragraph("Last")
    columns = document.sections[1]._sectPr.find("{*}cols")
    columns.set(columns.tag.replace("}cols", "}num"), "2")
    document.save(path)
    return path


@pytest.fixture(scope="module")
def guides(tmp_path_factory):
    root = make_state(tmp_path_factory.mktemp("guides"), {"photo.png": PHOTO})
    original = write_guide(root / "home/user/a.docx")
    convert([original], "docx", original.parent / "saved")
    convert([original], "odt", original.parent)
    return root


FACTS = [
    "[p.number for p in D.paragraphs[:5]] == [1, 2, 1, 2, None]",
    'D.comments[0].after == "Shut until Easter"',
    '[p.text for s in D.page_styles if s.columns == 2 for p in s.paragraphs if p.text != ""] == ["Narrow"]',
    '[s.paragraphs[0].text for s in D.page_styles if s.orientation == "landscape"] == ["Wide"]',
    "[s.first_number for s in D.page_styles if s.first_number != None] == [5]",
    'abs(D.pictures[0].crop["left"] - 0.25) < 0.01 and D.pictures[0].crop["top"] == 0',
    'D.pictures[0].image == image("photo.png").crop(15, 0, 45, 20)',
    "[len(t.columns) for t in D.tables] == [1, 3]",
]


@pytest.mark.parametrize("name", ["a.docx", "saved/a.docx", "a.odt"])
@pytest.mark.parametrize("fact", FACTS)
def test_reading(guides, name, fact):
    assert_passes(fact.replace("D.", f'document("{name}").'), guides)


@pytest.mark.parametrize("name", ["a.docx", "a.odt"])
def test_pages_are_laid_out(guides, name):
    assert_passes(f'[p.text for p in document("{name}").pages][-3:] == ["Wide", "", "Last"]', guides)


def test_laying_out_reads_no_linked_file(tmp_path):
    require_programs("soffice")
    (linked := tmp_path / "linked.txt").write_text("Linked")
    source = f'<text:section-source xlink:href="{linked.as_uri()}" text:filter-name="Text"/>'
    content = odt(f'<text:section text:name="A">{source}<text:p>Stored</text:p></text:section>')
    entry = '<m:file-entry m:full-path="{}" m:media-type="{}"/>'.format
    entries = entry("/", "application/vnd.oasis.opendocument.text") + entry("content.xml", "text/xml")
    manifest = (
        f'<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">{entries}</m:manifest>'
    )
    content = rewritten(content, "META-INF/manifest.xml", "<manifest/>", manifest)
    assert [page.text for page in read(content).pages] == ["Stored"]


@pytest.mark.parametrize(
    ("edit", "message", "hidden_by"),
    [
        ({"restart": False}, "paragraph 3: number was 1, is now 3", "number at paragraph 3"),
        ({"cut": 40_000}, "picture 1 is cropped differently", "crop at picture 1"),
        ({"first_number": 1}, "the page's first_number was 5, is now 1", "page"),
    ],
)
def test_a_change_of_layout_is_found(tmp_path, edit, message, hidden_by):
    old, new = loaded(write_guide(tmp_path / "a.docx")), loaded(write_guide(tmp_path / "b.docx", **edit))
    assert changed(old, new) == [message]
    assert changed(old, new, hidden_by) == []


def test_numbers_that_follow_a_new_item_are_no_change(tmp_path):
    old, document = loaded(path := write_guide(tmp_path / "a.docx")), word.Document(path)
    document.paragraphs[1].insert_paragraph_before("Sieve", "List Number")
    document.save(path)
    assert changed(old, loaded(path), "new_paragraphs") == []


def test_an_empty_table_within_a_cell_is_a_change():
    old, new = (docx(table([f"<w:tc>{inner}{paragraph()}</w:tc>"])) for inner in ("", table([""])))
    assert changed(old, new) == ["table 1 row 1 column 1 held 0 tables, now 1"]
    assert changed(old, new, "new_tables") == []


def test_the_end_of_a_section_is_no_empty_line():
    rest = paragraph("Two") + '<w:sectPr><w:type w:val="continuous"/></w:sectPr>'
    new = docx(paragraph("One") + paragraph(properties="<w:sectPr/>") + rest)
    assert changed(docx(paragraph("One") + rest), new) == []


def test_an_endnote_is_told_from_a_footnote():
    marks = [f'<w:r><w:{kind}noteReference w:id="1"/></w:r>' for kind in ("foot", "end")]
    notes = {
        f"{kind}notes": f'<w:{kind}note w:id="1">{paragraph("A")}</w:{kind}note>' for kind in ("foot", "end")
    }
    body = "<text:note-body><text:p>A</text:p></text:note-body>"
    mark = f'<text:note text:note-class="{{}}note">{body}</text:note>'.format
    for content in (
        docx(paragraph("One.", marks[0], " Two.", marks[1], " Three."), **notes),
        odt(f"<text:p>One.{mark('foot')} Two.{mark('end')} Three.</text:p>"),
    ):
        assert [(each.after, each.endnote) for each in read(content).footnotes] == [
            ("One.", False),
            ("One. Two.", True),
        ]


@pytest.mark.parametrize(("bottom", "drawn"), [(["bottom"], "all"), ([], "some")])
def test_a_merged_cell_draws_its_lines_for_all_its_neighbours(bottom, drawn):
    def cell(*sides, span=1):
        lines = "".join(f'<w:{side} w:val="single"/>' for side in sides)
        properties = f'<w:gridSpan w:val="{span}"/><w:tcBorders>{lines}</w:tcBorders>'
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph()}</w:tc>"

    below = [cell("top", "left", "bottom"), cell("left", "bottom", "right")]
    assert (
        read(docx(table([cell("top", "left", "right", *bottom, span=2)], below))).tables[0].borders == drawn
    )


def test_a_row_may_have_borders_that_its_table_lacks():
    own = '<w:tblPrEx><w:tblBorders><w:top w:val="single"/></w:tblBorders></w:tblPrEx>'
    assert read(docx(table(["A"]).replace("<w:tr>", f"<w:tr>{own}"))).tables[0].borders == "some"


def test_a_metric_twin_is_another_font():
    old, new = (
        docx(paragraph(run("A", f'<w:rFonts w:ascii="{font}"/>'))) for font in ("Arial", "Liberation Sans")
    )
    assert changed(old, new) == ['paragraph 1: font of "A" was "Arial", is now "Liberation Sans"']
    assert len({FontName("Arial"), ExactFontName("Arial"), ExactFontName("Arial")}) == 2


def test_lowered_text_may_shrink_but_its_neighbours_may_not():
    small, lowered = '<w:sz w:val="15"/>', '<w:position w:val="-6"/><w:sz w:val="15"/>'
    old = docx(paragraph("CO2"))
    assert changed(old, docx(paragraph("CO", run("2", lowered))), "subscript") == []
    assert changed(old, docx(paragraph(run("CO", small), run("2", lowered))), "subscript")


def test_a_row_colours_its_cells():
    style = (
        '<style:style style:name="R" style:family="table-row">'
        '<style:table-row-properties fo:background-color="#ffff00"/></style:style>'
    )
    row = '<table:table-row table:style-name="R"><table:table-cell/></table:table-row>'
    assert (
        read(odt(f"<table:table>{row}</table:table>", automatic=style)).tables[0].rows[0][0].fill == "#ffff00"
    )


def test_a_first_page_keeps_a_layout_of_its_own():
    styles = (
        '<style:style style:name="C" style:family="paragraph" style:master-page-name="Cover"/>'
        '<style:style style:name="B" style:family="paragraph">'
        '<style:paragraph-properties fo:break-before="page"/></style:style>'
    )
    masters = (
        '<office:automatic-styles><style:page-layout style:name="L">'
        '<style:page-layout-properties fo:page-width="29.7cm" fo:page-height="21cm"/>'
        "</style:page-layout></office:automatic-styles>"
        '<office:master-styles><style:master-page style:name="Standard"/>'
        '<style:master-page style:name="Cover" style:page-layout-name="L" style:next-style-name="Standard"/>'
        "</office:master-styles>"
    )
    content = odt('<text:p text:style-name="C">One</text:p><text:p text:style-name="B">Two</text:p>', styles)
    found = read(
        rewritten(content, "styles.xml", "</office:styles>", f"</office:styles>{masters}")
    ).page_styles
    assert [(each.orientation, each.paragraphs[0].text) for each in found] == [
        ("landscape", "One"),
        ("portrait", "Two"),
    ]
