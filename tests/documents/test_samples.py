"""Other people's documents, against python-docx, odfpy and LibreOffice."""

import shutil
from pathlib import Path

import docx
import pytest
from odf import opendocument, teletype

from ira_dsl.checkers.documents.parts import paragraphs_in
from tests.support.document_edits import small_edits
from tests.support.documents import changed, loaded, read
from tests.support.office import convert
from tests.support.requirements import shared_files

SAMPLES = [*shared_files("format-samples/*/*.docx"), *shared_files("format-samples/*/*.odt")]
INITIAL = [*shared_files("corpus/*/*/before/**/*.docx"), *shared_files("corpus/*/*/before/**/*.odt")]

# python-docx leaves out text that Word and LibreOffice show.
PEER_MISSES = {
    "52449.docx": "a content control and a simple field",
    "55966.docx": "content controls",
    "Bug54771b.docx": "content controls in cells",
    "bug65738.docx": "a nested table",
    "delins.docx": "tracked insertions",
    "form_footnotes.docx": "smart tags",
    "smarttag-snippet.docx": "smart tags",
}
# Here the saved file really differs, in its markup and on the screen.
SAVING_ALTERS = {
    "55966.docx": "a content control loses a line break and its colour",
    "Bug54771b.docx": "content controls lose their font and size",
    "Numbering.docx": "a list is indented further",
    "bug65738.docx": "two link styles become one",
    "par-hlink-frags.docx": "a relative link follows the file to another folder",
}


def peer_texts(path: Path) -> list[str]:
    """Return the body's paragraphs, and for docx then the tables' cells."""
    if path.suffix == ".odt":
        return list(map(teletype.extractText, odf_paragraphs(opendocument.load(str(path)).text)))
    document = docx.Document(path)
    cells = {cell._tc: cell for table in document.tables for row in table.rows for cell in row.cells}
    return [each.text for each in (*document.paragraphs, *cells.values())]


def odf_paragraphs(parent):
    for child in parent.childNodes:
        yield from [child] if child.tagName in ("text:p", "text:h") else odf_paragraphs(child)


def assert_agrees_with_peer(path: Path) -> None:
    document = read(loaded(path))
    cells = [cell for table in document.tables for row in table.rows for cell in row]
    found = paragraphs_in(document.blocks) if path.suffix == ".odt" else [*document.paragraphs, *cells]
    ours = [each.text.strip() for each in found if each.text.strip()]
    theirs = [text.strip() for text in peer_texts(path) if text.strip()]
    if path.name in PEER_MISSES:
        letters = iter("".join(ours))
        assert ours != theirs and all(letter in letters for letter in "".join("".join(theirs).split()))
    else:
        assert ours == theirs


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_text_agrees_with_the_peer(path):
    assert_agrees_with_peer(path)


def test_text_of_our_own_documents_agrees_with_the_peer(tmp_path):
    document = docx.Document()
    document.add_heading("Tides")
    document.add_paragraph("High\tat  noon,\nlow at dusk — «bientôt»", "List Bullet")
    document.add_table(2, 2).cell(1, 0).text = "4 m"
    document.save(path := tmp_path / "a.docx")
    for each in (path, *convert([path], "odt", tmp_path)):
        assert_agrees_with_peer(each)


@pytest.fixture(scope="module")
def resaved(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("resaved"), {}
    for ending in ("docx", "odt"):
        files = [path for path in SAMPLES + INITIAL if path.suffix == f".{ending}"]
        copies = [Path(shutil.copy(path, folder / f"{at}.{ending}")) for at, path in enumerate(files)]
        found |= zip(files, convert(copies, ending, folder / "saved"), strict=True)
    return found


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_saving_a_sample_changes_nothing(resaved, path):
    assert bool(changed(loaded(path), loaded(resaved[path]))) == (path.name in SAVING_ALTERS)


@pytest.mark.parametrize("path", INITIAL, ids=lambda path: path.name)
def test_saving_an_initial_document_changes_nothing_and_every_small_edit_does(resaved, path):
    old, new = loaded(path), loaded(resaved[path])
    assert changed(old, new) == []
    assert [at for at, edited in enumerate(small_edits(new)) if not changed(old, edited)] == []
