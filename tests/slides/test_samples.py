"""Other people's decks: what we read agrees with other readers, and survives LibreOffice."""

import random
import shutil

import pytest
from odf import draw, opendocument, teletype, text
from pptx import Presentation
from pptx.util import Cm, Pt

from tests.support.decks import differences, paint, read, saved
from tests.support.office import convert
from tests.support.requirements import shared_files

SAMPLES = shared_files("format-samples/**/*.pptx") + shared_files("format-samples/**/*.odp")
INITIAL = shared_files("corpus/*/*/before/**/*.pptx") + shared_files("corpus/*/*/before/**/*.odp")


def _texts(shapes):
    for shape in shapes:
        if shape.element.tag.endswith("grpSp"):
            yield from _texts(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from (cell.text for cell in shape.table.iter_cells() if not cell.is_spanned)
        elif shape.has_text_frame:
            yield shape.text_frame.text


def _by_python_pptx(path):
    slides = Presentation(path).slides
    notes = [slide.notes_slide.notes_text_frame if slide.has_notes_slide else None for slide in slides]
    return [
        [*_texts(slide.shapes), each.text if each else ""] for slide, each in zip(slides, notes, strict=True)
    ]


def _by_odfpy(path):
    pages = opendocument.load(path).presentation.getElementsByType(draw.Page)
    return [[teletype.extractText(each) for each in page.getElementsByType(text.P)] for page in pages]


def assert_text_agrees(path):
    theirs = (_by_odfpy if path.suffix == ".odp" else _by_python_pptx)(path)
    ours = [[*(shape.text for shape in slide.shapes), slide.notes] for slide in read(path).slides]
    assert [" ".join(each).split() for each in ours] == [" ".join(each).split() for each in theirs]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_sample_text_agrees_with_another_reader(path):
    assert_text_agrees(path)


@pytest.mark.parametrize("name", ["poster.pptx", "again/showcase.pptx", "again/poster.odp"])
def test_built_text_agrees_with_another_reader(built, name):
    assert_text_agrees(built / "home/user" / name)


@pytest.fixture(scope="module")
def saved_again(tmp_path_factory):
    folder = tmp_path_factory.mktemp("initial")
    copies = [folder / f"{number}{path.suffix}" for number, path in enumerate(INITIAL)]
    for path, copy in zip(INITIAL, copies, strict=True):
        shutil.copyfile(path, copy)
    again = {f".{to}": convert(copies, to, folder / "again") for to in ("pptx", "odp")}
    return {path: {to: files[number] for to, files in again.items()} for number, path in enumerate(INITIAL)}


@pytest.mark.parametrize("path", INITIAL, ids=lambda path: path.name)
def test_initial_deck_means_the_same_when_saved_in_either_format(saved_again, path):
    for again in saved_again[path].values():
        assert differences(path, again) == []


def _small_edits(presentation, chance):
    """Each is a function that makes one change."""
    slide = chance.choice(list(presentation.slides))
    shapes = [shape for each in presentation.slides for shape in each.shapes]
    shown = [shape for shape in shapes if "".join(_texts([shape])).strip() or shape.shape_type == 13]
    edits = [
        lambda: paint(slide.background.fill, "FEDCBA"),
        lambda: slide.element.set("show", "0"),
        lambda: presentation.slides._sldIdLst.remove(chance.choice(presentation.slides._sldIdLst)),
    ]
    if shown:
        shape = chance.choice(shown)
        edits.append(lambda: setattr(shape, "left", shape.left + Cm(0.1)))
        edits.append(lambda: shape.element.getparent().remove(shape.element))
    paragraphs = [each for shape in shown if shape.has_text_frame for each in shape.text_frame.paragraphs]
    if runs := [run for paragraph in paragraphs for run in paragraph.runs if run.text.strip()]:
        run = chance.choice(runs)
        edits.append(lambda: setattr(run, "text", run.text + "s"))
        edits.append(lambda: setattr(run.font, "italic", not run.font.italic))
        edits.append(lambda: setattr(run.font, "size", run.font.size + Pt(1)))
    return edits


@pytest.mark.parametrize("path", INITIAL, ids=lambda path: path.name)
def test_seeded_edits_to_an_initial_deck_are_noticed(saved_again, path):
    again = saved_again[path][".pptx"]
    for seed in range(len(_small_edits(Presentation(again), random.Random(0)))):
        presentation = Presentation(again)
        _small_edits(presentation, random.Random(seed))[seed]()
        assert differences(path, saved(presentation)), f"edit {seed}"
