"""Arial is not Liberation Sans, as far as a workbook or deck can tell."""

import pytest
from openpyxl.styles import Font

from ira_dsl.checkers.values import equal
from ira_dsl.outcomes import Unknown
from tests.support import decks
from tests.support.judging import assert_passes, judge, make_state
from tests.support.office import convert
from tests.support.spreadsheets import first_sheet, xlsx

TWINS = ("Arial", "Liberation Sans")


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    """`a.xlsx` has a twin in each of A1 and B1. LibreOffice's copies are in `saved`."""

    def set_fonts(sheet):
        sheet["A1"].font, sheet["B1"].font = map(Font, TWINS)

    root = make_state(tmp_path_factory.mktemp("twins"), {"a.xlsx": xlsx([TWINS], set_fonts)})
    for to in ("xlsx", "ods"):
        convert([root / "home/user/a.xlsx"], to, root / "home/user/saved")
    return root


@pytest.mark.parametrize("name", ["a.xlsx", "saved/a.ods"])
def test_a_twin_is_another_font_where_names_are_kept(state, name):
    one, other = (f'sheet("~/{name}").cell("{address}").font' for address in ("A1", "B1"))
    assert_passes(f'{one} == "arial" and {one} != "Liberation Sans" and {one} != {other}', state)
    assert_passes(f'{other} == "Liberation Sans" and {other} != "Arial"', state)


def test_a_swapped_name_leaves_the_chosen_font_unknown(state):
    for cell in first_sheet(state / "home/user/saved/a.xlsx").range("A1:B1"):
        assert equal(cell.font, "Arial")
        assert not equal(cell.font, "Carlito")
        with pytest.raises(Unknown, match="cannot be told apart"):
            equal(cell.font, "Liberation Sans")
    assert judge('sheet("~/saved/a.xlsx").cell("A1").font == "Liberation Sans"', state).status == "unknown"


def test_a_swapped_name_equals_the_font_that_was_saved(state):
    old, new = (f'sheet("~/{name}").cell("B1").font' for name in ("a.xlsx", "saved/a.xlsx"))
    assert_passes(f"{old} == {new} and {new} == {old}", state)


def test_twins_differ_in_odp_and_are_equal_in_pptx(tmp_path):
    deck = decks.titled(*TWINS)
    for slide, font in zip(deck.slides, TWINS, strict=True):
        slide.shapes.title.text_frame.paragraphs[0].runs[0].font.name = font
    deck.save(written := tmp_path / "a.pptx")
    (odp,), (pptx,) = (convert([written], to, tmp_path / "saved") for to in ("odp", "pptx"))
    for file, expected in ((odp, [False, True]), (pptx, [True, True])):
        assert [equal(slide.runs[0].font, "Liberation Sans") for slide in decks.read(file).slides] == expected
    assert decks.differences(odp, pptx) == []
