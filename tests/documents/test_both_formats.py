"""The same content reads the same, whoever wrote it and in whichever format."""

import pytest

from tests.support.document_edits import small_edits
from tests.support.documents import changed, loaded
from tests.support.judging import assert_passes
from tests.support.office import convert

FACTS = [
    '[p.text for p in D.paragraphs if p.heading == 1] == ["1. Boats", "2. Moorings"]',
    'D.paragraphs[1].text == "Keep oars and ropes in H2O dry" and "secret" not in D.text',
    '[r.text.strip() for r in D.runs if r.hidden] == ["secret"]',
    'D.passages("bold") == ["1. Boats", "oars", "2. Moorings"] and D.passages("italic") == ["ropes"]',
    '[[c.subscript for c in match] for match in D.find("H2O")] == [[False, True, False]]',
    'all([c.highlight, c.color, c.size] == ["yellow", "dark red", 14] for c in D.find("dry")[0])',
    'all(r.font == "arial" for r in D.paragraphs[1].runs) and D.paragraphs[1].runs[0].size == 11',
    'D.paragraphs[1].runs[0].font != "Liberation Sans"',
    'D.paragraphs[1].style == "Normal" and D.paragraphs[1].style == "Default Paragraph Style"',
    'D.paragraphs[2].text == "Launch on Monday.\\nReturn on Monday too."',
    'D.paragraphs[2].alignment == "justify" and D.paragraphs[2].line_spacing == 1.5',
    "[[p.space_before, p.indent, p.first_line] for p in D.paragraphs][2] == [pt(6), cm(2), cm(-1)]",
    '[[p.style, p.shown, p.line_spacing] for p in D.paragraphs][3] == ["Price line", "CANOE\\t12", 2]',
    '[[t.position, t.alignment] for t in D.paragraphs[3].tabs] == [[cm(12), "right"]]',
    '[[p.bullet, p.numbered, p.level] for p in D.paragraphs[4:6]] == [["•", False, 0], ["1.", True, 0]]',
    'D.tracked_changes and D.paragraphs[6].text == "Fees are high"',
    '[[c.text, c.author, c.anchor.text] for c in D.comments] == [["Too high", "Treasurer", "Fees are high"]]',
    'D.page_breaks == 1 and [p.text for p in D.paragraphs if p.page_breaks > 0] == ["2. Moorings"]',
    '[t.texts for t in D.tables] == [[["Berths", ""], ["North", "4"], ["South", ""]]]',
    'D.tables[0].rows[0][0].column_span == 2 and D.tables[0].borders == "all"',
    'D.tables[0].section == D.tables[0].above == "2. Moorings" and "North\\t4" in D.text',
    "[[p.width, p.height, p.inline] for p in D.pictures] == [[cm(6), cm(4), True]]",
    'D.pictures[0].image == image("photo.png") and D.pictures[0].below == "Ask at the office."',
    '[h.text for h in D.headers] == ["Boat club"] and [f.page_number for f in D.footers] == ["right"]',
    '[[s.orientation, s.margins["left"]] for s in D.page_styles] == [["landscape", cm(3)]]',
]


@pytest.mark.parametrize("name", ["a.docx", "saved/a.docx", "a.odt"])
@pytest.mark.parametrize("fact", FACTS)
def test_reading(handbooks, name, fact):
    assert_passes(fact.replace("D.", f'document("{name}").'), handbooks)


@pytest.mark.parametrize(
    ("old", "new"), [("a.docx", "saved/a.docx"), ("a.odt", "saved/a.odt"), ("a.docx", "a.odt")]
)
def test_saving_changes_nothing_and_every_small_edit_does(handbooks, old, new):
    old, new = (loaded(handbooks / "home/user" / name) for name in (old, new))
    assert changed(old, new) == []
    for seed in range(3):
        assert all(changed(old, edited) for edited in small_edits(new, seed))


def test_older_formats_are_read_through_libreoffice(handbooks):
    home = handbooks / "home/user"
    convert([home / "a.docx"], "doc", home)
    assert_passes('document("a.doc").tables[0].texts == document("a.docx").tables[0].texts', handbooks)
