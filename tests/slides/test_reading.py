"""The same facts hold for a deck as it was built, and as LibreOffice saves it in either format."""

import hashlib

import pytest
from pptx.util import Pt

from ira_dsl.checkers.office.package import COMPOUND_FILE
from ira_dsl.checkers.slides import DECK
from tests.support import decks
from tests.support.artifacts import parts_of, zip_of
from tests.support.decks import poster, read, rewritten, saved, showcase, titled
from tests.support.judging import assert_passes, judge, make_state
from tests.support.office import convert

SOUND_HASH = hashlib.sha256(decks.SOUND).hexdigest()
FACTS = [
    '[s.title.text for s in deck(SHOW).slides] == ["Plan", "Drawing", "Figures", "Spare"]',
    "[s.hidden for s in deck(SHOW).slides] == [False, False, False, True]",
    'deck(SHOW).orientation == "landscape" and deck(POSTER).orientation == "portrait"',
    "[deck(POSTER).width, deck(POSTER).height] == [cm(19), cm(27)]",
    '[s.kind for s in slide(SHOW, 1).shapes] == ["title", "body", "textbox", "number"]',
    'slide(SHOW, 1).text == "Plan\\nDig the beds\\nTwo spades\\nSow\\nSee this page"',
    'slide(SHOW, "plan").notes == "Speak slowly.\\nThen pause." and slide(SHOW, 2).notes == ""',
    '[s.transition for s in deck(SHOW).slides] == ["dissolve", None, None, None]',
    "slide(SHOW, 1).advance_after == 3 and slide(SHOW, 2).advance_after == None",
    # From the layout, the master and the theme.
    '[[r.font, r.size, r.color] for r in slide(SHOW, 1).title.runs] == [["Calibri", 44, "#000000"]]',
    'slide(SHOW, 1).title.paragraphs[0].alignment == "center" and slide(SHOW, 1).title.left == cm(1.27)',
    '[[p.level, p.bullet] for p in slide(SHOW, 1).body.paragraphs] == [[0, "•"], [1, "–"], [0, "•"]]',
    "[r.size for r in slide(SHOW, 1).body.runs] == [32, 28, 32]",
    '[s.background for s in deck(SHOW).slides][:2] == ["white", "#ffffcc"]',
    'slide(POSTER, 1).background == "#ddeeff"',
    '[[r.text, r.font, r.color] for r in slide(SHOW, 1).runs if r.bold] == [["this", "Georgia", "dark red"]]',
    'slide(SHOW, 1).shape("see this").runs[-1].link == "https://example.org/beds"',
    'all(p.alignment == "right" and p.line_spacing == 1.5 for p in slide(SHOW, 1).shape(3).paragraphs)',
    'all([s.form, s.rotation, s.fill] == ["star5", 30, "#00aa00"] for s in [slide(SHOW, 2).shape(2)])',
    # A group that was stretched to twice its width.
    "[[s.left, s.width] for s in slide(SHOW, 2).shape(3).members] == [[cm(4), cm(8)], [cm(14), cm(8)]]",
    'slide(SHOW, 2).shape("Two").vertical_alignment == "bottom"',
    "[[p.left, p.top, p.right] for p in slide(SHOW, 2).pictures][0] == [cm(4), cm(6), cm(10)]",
    "slide(SHOW, 2).pictures[0].image == slide(POSTER, 2).background_image",
    "slide(SHOW, 2).pictures[1].image != slide(POSTER, 2).background_image",
    'slide(SHOW, 3).tables[0].texts == [["Crop", "Kilos"], ["Leek", "4"], ["Total", ""]]',
    '[c.fill for c in slide(SHOW, 3).tables[0].columns[1]][:2] == ["#4f81bd", "#ff0000"]',
    "slide(SHOW, 3).tables[0].rows[2][0].column_span == 2",
    '[[s.kind, s.width] for s in slide(SHOW, 3).shapes[1:]] == [["table", cm(10)], ["chart", cm(10)]]',
    f'[[m.kind, m.sha256] for m in slide(POSTER, 2).media] == [["audio", "{SOUND_HASH}"]]',
    'slide(POSTER, "let\'s dig").title.text == "Let’s dig" and "boots" in slide(POSTER, 1).body.text',
    '[s.text[:2] for s in slide(POSTER, 1).textboxes] == ["01", "Le", "Br"]',
    'slide(POSTER, 2).title.text == "" and slide(SHOW, 4).body.text == ""',
    'deck(SHOW) == deck("~/showcase.pptx") and deck(SHOW) != deck(POSTER)',
    'deck(POSTER) == deck("~/poster.pptx") and slide(SHOW, 1) != slide(SHOW, 2)',
]


@pytest.mark.parametrize("version", ["~/{}.pptx", "~/again/{}.pptx", "~/again/{}.odp"])
@pytest.mark.parametrize("fact", FACTS)
def test_fact_holds_in_every_format(built, version, fact):
    for word, name in (("SHOW", "showcase"), ("POSTER", "poster")):
        fact = fact.replace(word, f'"{version.format(name)}"')
    assert_passes(fact, built)


@pytest.mark.parametrize(
    ("lookup", "reason"),
    [
        ("slide(D, 0)", "has no slide 0"),
        ("slide(D, 5)", "has no slide 5"),
        ('slide(D, "Pla")', "no slides titled"),
        ("slide(D, 1).shape(0)", "has no shape 0"),
        ('slide(D, 1).shape("e")', "has 2 shapes with the words"),
        ('slide(D, 1).shape("rake")', "has no shapes with the words"),
    ],
)
def test_what_is_missing_or_ambiguous_fails_under_not_too(built, lookup, reason):
    result = judge(f'not {lookup.replace("D", repr("~/showcase.pptx"))}.text == "x"', built)
    assert result.status == "fail" and reason in result.reason


def test_a_title_without_a_placeholder_stays_the_title_when_it_shrinks(tmp_path):
    edited = poster()
    edited.slides[0].shapes[2].text_frame.paragraphs[0].runs[0].font.size = Pt(12)
    before = make_state(tmp_path / "before", {"a.pptx": saved(poster())})
    after = make_state(tmp_path / "after", {"a.pptx": saved(edited)})
    assert_passes('[r.size for r in slide("~/a.pptx", 1).title.runs] == [12]', after, before)
    assert_passes('[r.size for r in slide("~/a.pptx", 1).body.runs] == [20]', after, before)
    assert_passes('unchanged("~/a.pptx", ignore=["size at slide 1 title"])', after, before)
    assert judge('unchanged("~/a.pptx", ignore=["size at slide 1 body"])', after, before).status == "fail"


def test_paragraphs_of_one_pattern_keep_their_own_words_and_links():
    presentation = titled("One", "Two")
    for slide, page in zip(presentation.slides, "ab", strict=True):
        slide.shapes.title.text_frame.paragraphs[0].runs[0].hyperlink.address = f"https://example.org/{page}"
    runs = [(run.text, run.link[-1]) for slide in read(presentation).slides for run in slide.runs]
    assert runs == [("One", "a"), ("Two", "b")]


def test_broken_and_misnamed_files_fail(tmp_path, odp):
    pptx = saved(titled("One"))
    without_slide = {name: data for name, data in parts_of(pptx).items() if "slides/" not in name}
    files = {
        "empty.pptx": b"",
        "cut.pptx": pptx[: len(pptx) // 2],
        "cut.odp": odp[: len(odp) // 2],
        "odp.pptx": odp,
        "pptx.odp": pptx,
        "ppt.pptx": COMPOUND_FILE + bytes(600),
        "hollow.pptx": zip_of(without_slide),
        "torn.pptx": rewritten(pptx, "ppt/slides/slide1.xml", "</p:sld>", ""),
        "text.odp": rewritten(odp, "mimetype", "presentation", "text"),
    }
    state = make_state(tmp_path, files)
    statuses = {name: judge(f'not slide("~/{name}", 1).text == "x"', state).status for name in files}
    assert statuses == dict.fromkeys(files, "fail")


def test_what_cannot_be_seen_is_unknown(tmp_path):
    styled = rewritten(saved(showcase()), "ppt/slides/slide3.xml", "5C22544A", "00000000")
    locked = COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le")
    state = make_state(tmp_path, {"styled.pptx": styled, "locked.pptx": locked, "old.ppt": COMPOUND_FILE})
    assert_passes('"Leek" in slide("~/styled.pptx", 3).text', state)
    for name, reason in (("styled.pptx", "table style"), ("locked.pptx", "password"), ("old.ppt", "binary")):
        result = judge(f'all(r.bold for r in slide("~/{name}", 3).runs)', state)
        assert result.status == "unknown" and reason in result.reason


def test_an_export_looks_like_its_own_slide_only(tmp_path):
    reworded = showcase()
    reworded.slides[0].placeholders[1].text_frame.paragraphs[2].text = "Mow"
    home = make_state(tmp_path, {"a.pptx": saved(showcase()), "b.pptx": saved(reworded)}) / "home/user"
    convert([home / "a.pptx", home / "b.pptx"], "png", home)
    alike = '[image(p).looks_like(s.render()) for p in ["a.png", "b.png"] for s in deck("a.pptx").slides]'
    assert_passes(f"{alike} == {[True] + [False] * 7}", tmp_path)


def test_outline_shows_what_rules_name():
    text = DECK.outline(decks.content(showcase()))
    for piece in ('•"Dig the beds" >–"Two spades"', "transition dissolve", "slide 4, hidden", '"Leek | 4"'):
        assert piece in text
    title = 'shape 3 textbox (.title) at 1,6 size 16x3 "Let’s dig" ("Calibri" 48pt #000000)'
    assert title in DECK.outline(decks.content(poster()))


def test_outline_of_a_long_deck_reaches_its_last_slide():
    presentation = titled()
    for number in range(50):
        decks.add_slide(presentation, f"Topic {number}", *[f"Point {number} is made at some length"] * 6)
    text = DECK.outline(decks.content(presentation))
    assert '"Point 49 is' in text and len(text) < 7500
