"""Each edit is noticed, through a re-save too, and is hidden by the entry that a person would write."""

import io
from copy import deepcopy

import pytest
from pptx import Presentation
from pptx.enum.text import PP_ALIGN
from pptx.util import Cm, Pt

from ira_dsl.checkers.slides import DECK
from tests.support.decks import (
    add_slide,
    add_text,
    add_transition,
    differences,
    paint,
    png,
    read,
    rewritten,
    saved,
    showcase,
    titled,
    xml,
)
from tests.support.judging import assert_passes, judge, make_state
from tests.support.office import convert


def shape(deck, slide: int, number: int):
    return deck.slides[slide - 1].shapes[number - 1]


def line(deck, number: int):
    return shape(deck, 1, 2).text_frame.paragraphs[number - 1]


def cell(deck, row: int, column: int):
    return shape(deck, 3, 2).table.cell(row - 1, column - 1)


def setting(find, name: str, value):
    return lambda deck: setattr(find(deck), name, value)


def remove(element) -> None:
    element.getparent().remove(element)


def move_slide(deck, old: int, new: int) -> None:
    deck.slides._sldIdLst.insert(new - 1, deck.slides._sldIdLst[old - 1])


def swap_picture(deck) -> None:
    _, picture = deck.slides[1].part.get_or_add_image_part(io.BytesIO(png("white")))
    shape(deck, 2, 5).element.blipFill[0].rEmbed = picture


def append_line(deck) -> None:
    shape(deck, 1, 2).text_frame.add_paragraph().text = "Water"


def append_row(deck) -> None:
    table = shape(deck, 3, 2).table
    table._tbl.append(deepcopy(table.rows[1]._tr))


def stamp_master(deck) -> None:
    stamp = add_text(deck.slides[3], "Draft", 12, 17)
    deck.slide_master.shapes._spTree.append(stamp.element)


def recolor_master_titles(deck) -> None:
    style = deck.slide_master.element.xpath("//p:titleStyle//a:defRPr")[0]
    style.replace(style[0], xml('<a:solidFill><a:srgbClr val="CC0000"/></a:solidFill>'))


EDITS = {
    "text at slide 1 body paragraph 3": setting(lambda d: line(d, 3).runs[0], "text", "Mow"),
    "bold at slides 1,3 body": setting(lambda d: line(d, 1).runs[0].font, "bold", True),
    "size at slide 'Plan' textboxes": setting(lambda d: line(d, 1).runs[0].font, "size", Pt(31)),
    "font at slide 1 shape 'two spades'": setting(lambda d: line(d, 2).runs[0].font, "name", "Georgia"),
    "alignment at slide 1 body paragraphs 1-2": setting(lambda d: line(d, 1), "alignment", PP_ALIGN.CENTER),
    "level at slide 1 shape 2": setting(lambda d: line(d, 3), "level", 1),
    "bullet at slide 1": lambda d: line(d, 1)._p.get_or_add_pPr().append(xml("<a:buNone/>")),
    "slide 1 body paragraph 4": append_line,
    "color at titles": recolor_master_titles,
    "slide 1 notes": setting(lambda d: d.slides[0].notes_slide.notes_text_frame, "text", "Hurry."),
    "background at slide 3": lambda d: paint(d.slides[2].background.fill, "F0F0F0"),
    "transition at slide 2": lambda d: add_transition(d.slides[1], "fade"),
    "hidden at slide 2": lambda d: d.slides[1].element.set("show", "0"),
    "position at slide 2 pictures": setting(lambda d: shape(d, 2, 5), "left", Cm(4.1)),
    "size at slide 2 picture": setting(lambda d: shape(d, 2, 5), "height", Cm(4.1)),
    "crop at slide 2": setting(lambda d: shape(d, 2, 5), "crop_top", 0.1),
    "image at slide 2": swap_picture,
    "rotation at slide 2 figure": setting(lambda d: shape(d, 2, 2), "rotation", 35),
    "fill at slide 2 group": lambda d: paint(shape(d, 2, 3).shapes[0].fill, "112233"),
    "stacking": lambda d: d.slides[1].shapes._spTree.append(shape(d, 2, 2).element),
    "slide 2 line": lambda d: remove(shape(d, 2, 4).element),
    "new_shapes at slide 4": lambda d: add_text(d.slides[3], "Stray", 12, 9),
    "text at slide 3 table row 2 column 1": setting(lambda d: cell(d, 2, 1), "text", "Kale"),
    "fill at slide 3 table row 1": lambda d: paint(cell(d, 1, 2).fill, "00FF00"),
    "rows at slide 3 table": append_row,
    "slide 3 chart": lambda d: setattr(
        shape(d, 3, 3).chart._chartSpace.xpath("//c:val//c:v")[0], "text", "9"
    ),
    "master": stamp_master,
    "order at slide 1": lambda d: move_slide(d, 1, 4),
    "slide 4": lambda d: remove(d.slides._sldIdLst[3]),
    "new_slides": lambda d: add_slide(d, "Extra"),
    "orientation": setting(lambda d: d, "slide_height", Cm(30)),
}


def edited(entry: str) -> bytes:
    EDITS[entry](deck := showcase())
    return saved(deck)


@pytest.fixture(scope="module")
def original():
    return saved(showcase())


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """Each edited deck as it was built, and as LibreOffice saves it: half as pptx, half as odp."""
    folder = tmp_path_factory.mktemp("edits")
    files = [folder / f"{number}.pptx" for number in range(len(EDITS))]
    for file, entry in zip(files, EDITS, strict=True):
        file.write_bytes(edited(entry))
    again = convert(files[::2], "pptx", folder / "again") + convert(files[1::2], "odp", folder / "again")
    by_name = {file.stem: file for file in again}
    return {entry: (file, by_name[file.stem]) for entry, file in zip(EDITS, files, strict=True)}


@pytest.mark.parametrize("name", ["showcase", "poster"])
@pytest.mark.parametrize("suffix", ["pptx", "odp"])
def test_a_plain_save_changes_nothing(built, name, suffix):
    assert differences(built / f"home/user/{name}.pptx", built / f"home/user/again/{name}.{suffix}") == []


@pytest.mark.parametrize("entry", EDITS)
def test_edit_is_noticed_and_can_be_ignored(original, versions, entry):
    for version in versions[entry]:
        found = differences(original, version)
        assert found, version
        assert differences(original, version, entry) == []
        assert differences(original, version, *(each.selector for each in found)) == []


@pytest.mark.parametrize("entry", EDITS)
def test_suggested_condition_tells_the_versions_apart(tmp_path, original, entry):
    new = edited(entry)
    before = make_state(tmp_path / "before", {"deck.pptx": original})
    after = make_state(tmp_path / "after", {"deck.pptx": new})
    assert judge('unchanged("~/deck.pptx")', after, before).status == "fail"
    for condition in filter(None, (each.condition for each in differences(original, new))):
        assert_passes(condition, after, before)
        assert judge(condition, before, before).status == "fail"


@pytest.mark.parametrize(
    ("edit", "entry"),
    [
        ("text at slide 1 body paragraph 3", "slide 1 body paragraph 2"),
        ("text at slide 1 body paragraph 3", "format"),
        ("bold at slides 1,3 body", "bold at slide 1 title"),
        ("bold at slides 1,3 body", "slides 2-4"),
        ("text at slide 3 table row 2 column 1", "slide 3 table row 1"),
        ("text at slide 3 table row 2 column 1", "slide 3 table column 2"),
        ("text at slide 3 table row 2 column 1", "slide 3 textboxes"),
        ("size at slide 2 picture", "position"),
        ("position at slide 2 pictures", "size"),
        ("new_shapes at slide 4", "slide 4 title"),
        ("slide 4", "order"),
        ("master", "slide 1"),
        ("master", "color at master"),
        ("new_shapes at slide 4", "new_shapes at master"),
    ],
)
def test_an_entry_hides_no_more_than_it_says(original, edit, entry):
    assert differences(original, edited(edit), entry)


def test_the_master_is_a_place(original):
    assert differences(original, edited("master"), "new_shapes at master") == []


def test_master_placeholders_have_the_masters_format(built, versions):
    plain = [
        built / f"home/user/{name}" for name in ("showcase.pptx", "again/showcase.pptx", "again/showcase.odp")
    ]
    for files, color in ((plain, "#000000"), (versions["color at titles"], "#cc0000")):
        for file in files:
            shapes = {each.kind: each for each in read(file).slides[0].master_placeholders}
            assert shapes.keys() == {"title", "body", "date", "footer", "number"}
            assert [run.color for run in shapes["title"].runs] == [color]


def test_ignoring_a_slide_does_not_allow_a_new_one_in_its_place():
    old, new = titled("One", "Two"), titled("One", "Stray", "Two")
    assert [each.message for each in differences(old, new, "slide 2")] == ['slide 2 "Stray" was added']
    assert differences(old, titled("One", "Two", "Three"), "slide 3") == []


def test_indents_that_shrank_with_overflowing_text_are_no_change(original):
    indented = rewritten(
        original, "ppt/slides/slide1.xml", '<a:pPr lvl="1"/>', '<a:pPr lvl="1" marL="400000"/>'
    )
    assert differences(original, indented)
    deck = Presentation(io.BytesIO(indented))
    shape(deck, 1, 2).text_frame._bodyPr.append(xml('<a:normAutofit fontScale="55000"/>'))
    assert differences(original, deck) == []


def test_a_link_has_the_colour_it_was_given_though_saving_again_loses_it(built):
    deck = showcase()
    paint(shape(deck, 1, 3).text_frame.paragraphs[0].runs[2].font.fill, "FFFF00")
    assert [read(each).slides[0].runs[-1].color for each in (showcase(), deck)] == ["#0000ff", "#ffff00"]
    assert differences(deck, built / "home/user/again/showcase.pptx") == []


def test_a_quoted_title_may_hold_an_apostrophe():
    assert differences(titled("One", "Let’s go"), titled("One"), "slide 'Let's go'") == []


@pytest.mark.parametrize(
    "entry", ["", "slide 0", "slides 4-2", "slide 2 heading", "colour", "bold at page 1"]
)
def test_a_wrong_entry_gets_a_repair(entry):
    with pytest.raises(ValueError, match="slide 2 title"):
        DECK.selector(entry)
