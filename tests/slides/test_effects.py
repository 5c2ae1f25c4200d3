"""Shadows, filters, lines, links, animations, comments and SmartArt: read, and told from a plain re-save."""

import io

import pytest
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import nsdecls
from pptx.util import Cm

from tests.support.decks import add_slide, add_text, differences, png, read, rewritten, saved, titled, xml
from tests.support.judging import assert_passes, judge, make_state
from tests.support.office import convert

RED = '<a:solidFill><a:srgbClr val="FF0000"/></a:solidFill>'
SHADOW = '<a:effectLst><a:outerShdw dist="90000"><a:srgbClr val="202080"/></a:outerShdw></a:effectLst>'
DIAGRAM = "http://schemas.openxmlformats.org/drawingml/2006/diagram"
PICTURE, BOX, LINE, LINK, TABLE = range(1, 6)


def attach(owner, name: str, content_type: str, relationship: str, text: str) -> str:
    return owner.relate_to(Part(PackURI(name), content_type, owner.package, text.encode()), relationship)


def comment(deck, text: str) -> None:
    author = '<p:cmAuthor id="0" name="Reviewer" initials="R" lastIdx="1" clrIdx="0"/>'
    authors = f"<p:cmAuthorLst {nsdecls('p')}>{author}</p:cmAuthorLst>"
    kinds = CONTENT_TYPE.PML_COMMENT_AUTHORS, RELATIONSHIP_TYPE.COMMENT_AUTHORS
    attach(deck.part, "/ppt/commentAuthors.xml", *kinds, authors)
    remark = f'<p:cm authorId="0" idx="1"><p:pos x="9" y="9"/><p:text>{text}</p:text></p:cm>'
    kinds = CONTENT_TYPE.PML_COMMENTS, RELATIONSHIP_TYPE.COMMENTS
    attach(
        deck.slides[0].part,
        "/ppt/comments/comment1.xml",
        *kinds,
        f"<p:cmLst {nsdecls('p')}>{remark}</p:cmLst>",
    )


def animate(slide, shape, kind: str) -> None:
    step = (
        f'<p:set><p:cBhvr><p:cTn id="6" dur="1"/><p:tgtEl><p:spTgt spid="{shape.shape_id}"/></p:tgtEl>'
        "<p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst></p:cBhvr>"
        '<p:to><p:strVal val="visible"/></p:to></p:set>'
    )
    effect = f'presetID="1" presetClass="{kind}" nodeType="clickEffect"'
    nodes = (
        ("par", effect),
        ("par", ""),
        ("par", ""),
        ("seq", 'nodeType="mainSeq"'),
        ("par", 'nodeType="tmRoot"'),
    )
    for tag, attributes in nodes:
        step = f"<p:{tag}><p:cTn {attributes}><p:childTnLst>{step}</p:childTnLst></p:cTn></p:{tag}>"
    slide.element.append(xml(f"<p:timing><p:tnLst>{step}</p:tnLst></p:timing>"))


def sample(animated: int = BOX, kind: str = "entr", remark: str = "Count again"):
    slide = (deck := titled("Effects")).slides[0]
    slide.shapes.add_picture(io.BytesIO(png()), Cm(1), Cm(5))
    slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, Cm(8), Cm(5), Cm(4), Cm(2)).text = "Box"
    slide.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, Cm(14), Cm(5), Cm(18), Cm(7))
    add_text(slide, "Map", 18, 9).text_frame.paragraphs[0].runs[0].hyperlink.address = "https://example.org/"
    table = slide.shapes.add_table(3, 2, Cm(1), Cm(13), Cm(10), Cm(3)).table
    for cell, text in zip(table.iter_cells(), "abcdef", strict=True):
        cell.text = text
    animate(slide, slide.shapes[animated], kind)
    comment(deck, remark)
    return deck


def with_markup(index: int, path: str, markup: str):
    deck = sample()
    deck.slides[0].shapes[index].element.xpath(path)[0].append(xml(markup))
    return deck


def with_link_color():
    """Impress keeps a link's own colour only where this mark asks for it."""
    mark = '<hlinkClr xmlns="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor" val="tx"/>'
    marks = f'<a:extLst><a:ext uri="{{A12FA001-AC4F-418D-AE19-62706E023703}}">{mark}</a:ext></a:extLst>'
    deck = with_markup(LINK, ".//a:hlinkClick", marks)
    deck.slides[0].shapes[LINK].element.xpath(".//a:rPr")[0].insert(0, xml(RED))
    return deck


def spaced_out():
    deck = sample()
    deck.slides[0].shapes[LINK].element.xpath(".//a:rPr")[0].set("spc", "300")
    return deck


def lined(markup: str):
    return with_markup(LINE, "p:spPr", f'<a:ln w="25400">{markup}</a:ln>')


# The entry that hides an edit, the edited deck, and what then holds of its slide, `s`.
EDITS = {
    "shadow at picture": (
        lambda: with_markup(PICTURE, "p:spPr", SHADOW),
        's.pictures[0].shadow == "#202080"',
    ),
    "filters": (
        lambda: with_markup(PICTURE, ".//a:blip", "<a:grayscl/>"),
        's.pictures[0].filters == ["grayscale"]',
    ),
    "image": (
        lambda: with_markup(PICTURE, ".//a:blip", '<a:lum bright="40000"/>'),
        's.pictures[0].filters == ["brighter"]',
    ),
    "opacity": (
        lambda: with_markup(PICTURE, ".//a:blip", '<a:alphaModFix amt="50000"/>'),
        "s.pictures[0].opacity == 0.5",
    ),
    "outline at line": (lambda: lined('<a:prstDash val="dash"/>'), 's.shapes[3].outline == "blue"'),
    "outline": (lambda: lined('<a:tailEnd type="triangle"/>'), 's.shapes[3].outline == "blue"'),
    "outline_width": (
        lambda: with_markup(LINE, "p:spPr", '<a:ln w="76200"/>'),
        "s.shapes[3].outline_width == pt(6)",
    ),
    "color at shape 'Map'": (with_link_color, 's.shape("Map").runs[0].color == "#ff0000"'),
    "letter_spacing": (spaced_out, 's.shape("Map").runs[0].letter_spacing == 3'),
    "borders at table row 2 column 1": (
        lambda: with_markup(TABLE, ".//a:tcPr", f'<a:lnB w="38100">{RED}</a:lnB>'),
        's.tables[0].rows[1][0].borders[0] == "red" and s.tables[0].rows[1][1].borders[0] == "white"',
    ),
    "animations": (
        lambda: sample(animated=PICTURE),
        's.pictures[0].animations == ["entrance"] and len(s.shape("Box").animations) == 0',
    ),
    "animations at shape 'Box'": (lambda: sample(kind="exit"), 's.animations == ["exit"]'),
    "comments": (lambda: sample(remark="Fine"), 's.comments == ["Fine"]'),
}
# LibreOffice rewrites each of these when it saves.
KEPT = {
    "plain": sample,
    "theme's shadow": lambda: with_markup(BOX, "p:spPr", "<a:effectLst/>"),
    "applied filter": lambda: with_markup(PICTURE, ".//a:blip", '<a:lum bright="20000" contrast="40000"/>'),
    "link's colour": lambda: rewritten(
        saved(sample()), "ppt/slides/slide1.xml", "<a:hlinkClick", f"{RED}<a:hlinkClick"
    ),
}


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """Each deck as it was built, and as LibreOffice saves it in both formats."""
    folder = tmp_path_factory.mktemp("effects")
    builders = {name: build for name, (build, _) in EDITS.items()} | KEPT
    files = [folder / f"{number}.pptx" for number in range(len(builders))]
    for file, build in zip(files, builders.values(), strict=True):
        file.write_bytes(deck if isinstance(deck := build(), bytes) else saved(deck))
    again = (convert(files, to, folder / "again") for to in ("pptx", "odp"))
    return dict(zip(builders, zip(files, *again, strict=True), strict=True))


@pytest.mark.parametrize("name", [*EDITS, *KEPT])
def test_saving_again_changes_nothing(versions, name):
    built, *again = versions[name]
    assert [differences(built, each) for each in again] == [[], []]


@pytest.mark.parametrize("entry", EDITS)
def test_edit_is_read_noticed_and_can_be_ignored(tmp_path, versions, entry):
    for number, version in enumerate(versions[entry]):
        assert differences(versions["plain"][0], version), version
        assert differences(versions["plain"][0], version, entry) == []
        state = make_state(tmp_path / str(number), {version.name: version.read_bytes()})
        assert_passes(f'all({EDITS[entry][1]} for s in deck("~/{version.name}").slides)', state)


def test_a_border_is_ignored_only_at_the_cells_that_share_it(versions):
    old, new = versions["plain"][0], versions["borders at table row 2 column 1"][0]
    hidden = [not differences(old, new, f"borders at table row {row}") for row in (1, 2, 3)]
    assert hidden == [True, True, False]


def test_a_new_row_shifts_stripes_and_changes_no_other_cell():
    rows = (deck := sample()).slides[0].shapes[TABLE].table._tbl.tr_lst
    rows[0].addnext(xml('<a:tr h="360000"><a:tc/><a:tc/></a:tr>'))
    assert [each.selector for each in differences(sample(), deck)] == ["rows at slide 1 shape 6"]


def test_text_effects_of_odp_are_noticed(tmp_path, versions):
    old = versions["plain"][2]
    new = tmp_path / "new.odp"
    plain = '<style:style style:name="T1" style:family="text"><style:text-properties'
    new.write_bytes(
        rewritten(old.read_bytes(), "content.xml", plain, f'{plain} style:font-relief="embossed"')
    )
    assert read(new).slides[0].title.runs[0].effects == ("relief",)
    assert [each.selector for each in differences(old, new)] == ["effects at slide 1 title paragraph 1"]


def test_a_space_at_the_end_is_no_change_but_one_at_the_start_is():
    assert [bool(differences(titled("One"), titled(text))) for text in ("One ", " One")] == [False, True]


def smart_art(*words: str) -> bytes:
    slide = add_slide(deck := titled(), "Steps")
    points = "".join(f"<d:pt><d:t><a:p><a:r><a:t>{word}</a:t></a:r></a:p></d:t></d:pt>" for word in words)
    model = f'<d:dataModel xmlns:d="{DIAGRAM}" {nsdecls("a")}><d:ptLst>{points}</d:ptLst></d:dataModel>'
    kinds = CONTENT_TYPE.DML_DIAGRAM_DATA, RELATIONSHIP_TYPE.DIAGRAM_DATA
    data = attach(slide.part, "/ppt/diagrams/data1.xml", *kinds, model)
    graphic = f'<a:graphicData><d:relIds xmlns:d="{DIAGRAM}" r:dm="{data}"/></a:graphicData>'
    slide.shapes._spTree.append(xml(f"<p:graphicFrame><a:graphic>{graphic}</a:graphic></p:graphicFrame>"))
    return saved(deck)


def test_smart_art_has_words_but_no_known_format(tmp_path):
    state = make_state(tmp_path, {"a.pptx": smart_art("Sow", "Pick")})
    assert_passes('slide("~/a.pptx", 1).text == "Steps\\nSow\\nPick"', state)
    assert judge('all(r.size > 1 for r in slide("~/a.pptx", 1).runs)', state).status == "unknown"
    found = differences(smart_art("Sow", "Pick"), smart_art("Sow", "Eat"))
    assert [each.selector for each in found] == ["text at slide 1 shape 2 paragraph 2"]
