"""Each edit is found after LibreOffice has saved it, is hidden by what names it, and by nothing else."""

import io
from typing import NamedTuple

import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Cm

from ira_dsl.checkers.files.compare import differences, outline
from tests.support.artifacts import saved, scene, verdict_on
from tests.support.documents import changed, docx, loaded, paragraph, run
from tests.support.handbook import PHOTO, starting, write_handbook
from tests.support.office import convert


class Case(NamedTuple):
    edit: object
    message: str
    hidden_by: list[str]
    not_by: list[str]


def replace(start, old, new):
    def edit(document):
        for each in starting(document, start).runs:
            each.text = each.text.replace(old, new)

    return edit


def format_paragraph(start, **values):
    def edit(document):
        for name, value in values.items():
            setattr(starting(document, start).paragraph_format, name, value)

    return edit


def insert_table(document):
    starting(document, "Pay")._p.addprevious(document.add_table(2, 2)._tbl)


def swap_picture(document):
    (part,) = document.part.package.image_parts
    part._blob = saved(scene(1, (60, 40)))


def insert_picture(document):
    starting(document, "Pay").insert_paragraph_before().add_run().add_picture(io.BytesIO(PHOTO))


CASES = {
    "word": Case(
        replace("Launch", "Monday", "Friday"),
        'paragraph 3: text was "Monday", is now "Friday"',
        ["text 'Monday'", "text at paragraph 3", "paragraph 'Launch'", "section 'Boats'"],
        ["text 'Launch'", "paragraph 2", "format", "case", "section 'Moorings'"],
    ),
    "case": Case(
        replace("1. Boats", "Boats", "BOATS"), '"BOATS"', ["case at headings"], ["case at paragraph 2"]
    ),
    "bold": Case(
        lambda d: setattr(starting(d, "Keep").runs[1], "bold", False),
        'paragraph 2: bold of "oars" was True, is now False',
        ["bold", "format", "bold at text 'oars'"],
        ["italic", "text", "bold at text 'ropes'"],
    ),
    "hiding": Case(
        lambda d: setattr(starting(d, "Ask").runs[0].font, "hidden", True), "hidden", ["hidden"], ["format"]
    ),
    "centring": Case(
        format_paragraph("Ask", alignment=WD_ALIGN_PARAGRAPH.CENTER),
        'alignment was "left", is now "center"',
        ["alignment at paragraph 'Ask'"],
        ["alignment at headings"],
    ),
    "style edit": Case(
        lambda d: setattr(d.styles["Price line"].paragraph_format, "line_spacing", 1),
        "paragraph 4: line_spacing was 2, is now 1",
        ["line_spacing"],
        ["style"],
    ),
    "heading": Case(
        lambda d: setattr(starting(d, "Ask"), "style", "Heading 2"), "is now", ["heading", "style"], ["bold"]
    ),
    "page break": Case(
        format_paragraph("Pay", page_break_before=True),
        "page breaks were 0, are now 1",
        ["page_breaks", "page_breaks at paragraph 'Pay'"],
        ["page_breaks at paragraph 2", "format"],
    ),
    "empty line": Case(
        lambda d: starting(d, "Pay").insert_paragraph_before(), "empty lines", ["blank_lines"], ["format"]
    ),
    "appending": Case(
        lambda d: d.add_paragraph("Thanks"),
        '"Thanks"',
        ["new_paragraphs", "paragraph 13", "section '2. Moorings'"],
        ["new_paragraphs at paragraph 2", "paragraph 12", "tables", "contents"],
    ),
    "deleting": Case(
        lambda d: d.element.body.remove(starting(d, "Ask")._p),
        'paragraph 11 was deleted: "Ask at the office."',
        ["deleted", "paragraph 11"],
        ["inserted", "paragraph 12"],
    ),
    "cell": Case(
        lambda d: setattr(d.tables[0].cell(1, 1), "text", "5"),
        "table 1 row 2 column 2",
        ["table 1 row 2", "table 1 column 2", "tables"],
        ["table 1 row 3", "table 2", "new_tables"],
    ),
    "row": Case(lambda d: d.tables[0].add_row(), "a row was inserted", ["table 1", "inserted"], ["text"]),
    "table": Case(
        insert_table,
        "a table of 2 rows and 2 columns was inserted",
        ["new_tables", "tables", "table 2", "new_tables at paragraph 11"],
        ["table 1", "text", "new_tables at paragraph 2"],
    ),
    "picture": Case(
        insert_picture, "a new picture", ["new_pictures", "pictures", "picture 2"], ["picture 1"]
    ),
    "other picture": Case(swap_picture, "picture 1 was replaced", ["picture 1"], ["new_pictures"]),
    "picture size": Case(
        lambda d: setattr(d.inline_shapes[0], "width", Cm(3)),
        "picture 1 measured",
        ["picture_size"],
        ["format"],
    ),
    "header": Case(
        lambda d: setattr(d.sections[0].header.paragraphs[0], "text", "Boat shed"),
        "the header",
        ["header"],
        ["footer"],
    ),
    "typed page number": Case(
        lambda d: setattr(d.sections[0].footer.paragraphs[0], "text", "1"), "{page}", ["footer"], ["page"]
    ),
    "margin": Case(lambda d: setattr(d.sections[0], "left_margin", Cm(2)), "margins", ["page"], ["format"]),
    "comment": Case(
        lambda d: d.add_comment(starting(d, "Ask").runs, "Whom?"), "is new", ["comments"], ["footnotes"]
    ),
}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    files = [write_handbook(folder / "made" / f"{name}.docx", case.edit) for name, case in CASES.items()]
    for ending in ("docx", "odt"):
        convert(files, ending, folder)
    return folder


@pytest.mark.parametrize("ending", ["docx", "odt"])
@pytest.mark.parametrize("name", CASES)
def test_an_edit(handbooks, edited, name, ending):
    old, new = loaded(handbooks / f"home/user/a.{ending}"), loaded(edited / f"{name}.{ending}")
    case, found = CASES[name], list(differences(old, new))
    assert case.message in found[0].message
    assert [entry for entry in case.hidden_by if changed(old, new, entry)] == []
    assert [entry for entry in case.not_by if not changed(old, new, entry)] == []
    assert changed(old, new, *(each.selector for each in found)) == []


@pytest.mark.parametrize("name", CASES)
def test_a_suggested_condition_tells_the_versions_apart(handbooks, edited, tmp_path, name):
    old, new = loaded(handbooks / "home/user/a.docx"), loaded(edited / f"{name}.docx")
    for condition in filter(None, (each.condition for each in differences(old, new))):
        condition = condition.replace(new.path, "a.docx")
        verdicts = [verdict_on(condition, tmp_path, {"a.docx": each.data})[:4] for each in (old, new)]
        assert verdicts == ["fail", "pass"], condition


def test_where_runs_are_split_does_not_matter():
    assert changed(docx(paragraph("One two")), docx(paragraph("On", "e t", run("", "<w:b/>"), "wo"))) == []


def test_moving_a_paragraph_is_a_change():
    assert changed(*(docx("".join(map(paragraph, order))) for order in ("abc", "bca")))


@pytest.mark.parametrize(("lines", "is_change"), [(1, False), (30, True)])
def test_empty_lines_beside_a_page_break(lines, is_change):
    second = paragraph("Two", properties="<w:pageBreakBefore/>")
    old, new = (docx(paragraph("One") + paragraph() * count + second) for count in (0, lines))
    assert bool(changed(old, new)) == is_change


def test_ignored_wording_does_not_hide_a_lost_format():
    old, new = docx(paragraph("Come ", run("today", "<w:b/>"))), docx(paragraph("Go today"))
    assert changed(old, new, "text") == ['paragraph 1: bold of "today" was True, is now False']


def test_a_new_table_of_contents_is_a_place():
    styles = '<w:style w:styleId="T"><w:name w:val="toc 1"/></w:style>'
    entry = paragraph("Boats 1", properties='<w:pStyle w:val="T"/>')
    old, new = (docx(each + paragraph("Boats"), styles=styles) for each in ("", entry))
    assert changed(old, new) and not changed(old, new, "contents")


def test_the_outline_numbers_paragraphs_as_ignore_does(handbooks):
    lines = outline(loaded(handbooks / "home/user/a.docx")).splitlines()
    assert 'mostly font="Arial" size=11' in lines[0]
    assert lines[4].startswith('4 "Canoe\\t12" style="Price line" line_spacing=2 tabs=[right at 12 cm')
    assert 'the footer: "1", page number right' in lines


def test_the_outline_of_a_book_is_short():
    assert len(outline(docx(paragraph("Some words. " * 50) * 3000))) < 5000


def test_the_outline_shows_a_short_document_whole_and_the_opening_of_a_long_one():
    opening, other = "It opens so. " * 40, "Some words. " * 25
    assert "…" not in outline(docx(paragraph(opening) + paragraph(other) * 8))
    assert opening in outline(docx(paragraph("Title") + paragraph(opening) + paragraph(other) * 80))
