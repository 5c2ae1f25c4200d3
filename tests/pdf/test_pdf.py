import zlib

import pytest

from tests.support.artifacts import damaged, pdf_of, pdf_of_objects, read_or_refuse, verdict_on, zip_of
from tests.support.judging import assert_passes, make_state
from tests.support.office import convert

FIRST = ["Terms", "The well-", "lit hall costs  20", "pounds. Keys are", "Page 1"]
SECOND = ["Terms", "kept at the inn.", "Page 2"]
LETTER = pdf_of(FIRST, SECOND)


@pytest.mark.parametrize(
    "condition",
    [
        '"The well-lit hall costs 20 pounds." in pdf("a.pdf").text',
        'pdf("a.pdf").pages[1].lines == ["Terms", "kept at the inn.", "Page 2"]',
        'pdf("a.pdf").contains("Keys are kept at the inn.")',
        'not pdf("a.pdf").contains("costs 25 pounds") and not pdf("a.pdf").contains("costs -20 pounds")',
        'not pdf("a.pdf").contains("Keys at the inn.")',
        'pdf("a.pdf").contains("costs 20 pounds.\\n\\nKeys are kept at the inn.\\tPage 2")',
        'not pdf("a.pdf").contains("Keys are kept at the inn.\\ncosts 20 pounds.")',
        'not pdf("a.pdf").contains("Keys are kept at the inn.\\nKeys are kept at the inn.")',
        'pdf("a.pdf").pages[0].width == cm(21) and pdf("turned.pdf").pages[0].width == cm(29.7)',
        'pdf("a.pdf").fields == {"Name": "Ada"} and pdf("a.pdf").comments == ["Agreed"]',
        'pdf("a.pdf").metadata == {"title": "Hall hire"} and not pdf("a.pdf").encrypted',
        'pdf("first.pdf").pages == pdf("a.pdf").pages[:1] and pdf("first.pdf") != pdf("a.pdf")',
    ],
)
def test_reading(tmp_path, condition):
    files = {"a.pdf": LETTER, "first.pdf": pdf_of(FIRST), "turned.pdf": pdf_of(FIRST, rotate=90)}
    assert_passes(condition, make_state(tmp_path, files))


@pytest.mark.parametrize(
    ("data", "fault"),
    [(zip_of({"a": b""}), "is not a PDF"), (LETTER[:-200], "cut short"), (b"%PDF-1.4\n%%EOF", "broken PDF")],
    ids=["renamed", "truncated", "hollow"],
)
def test_bad_files_fail(tmp_path, data, fault):
    verdict = verdict_on('"x" not in pdf("a.pdf").text', tmp_path, {"a.pdf": data})
    assert verdict.startswith("fail") and fault in verdict


def test_a_password_is_needed_and_used(tmp_path):
    (tmp_path / "a.txt").write_text("The office is shut.")
    options = '{"EncryptFile":{"type":"boolean","value":"true"},'
    options += '"DocumentOpenPassword":{"type":"string","value":"key"}}'
    files = {
        "a.pdf": convert([tmp_path / "a.txt"], f"pdf:writer_pdf_Export:{options}", tmp_path)[0].read_bytes()
    }
    assert "needs a password" in verdict_on('pdf("a.pdf").encrypted', tmp_path, files)
    opened = 'pdf("a.pdf", "key").encrypted and pdf("a.pdf", "key").text == "The office is shut."'
    assert_passes(opened, tmp_path / "after")


@pytest.mark.parametrize(
    ("new", "fault", "selector"),
    [
        (pdf_of(FIRST), "page 2 is gone", "page 2"),
        (pdf_of(FIRST, ["Terms", "lost.", "Page 2"]), '"kept at the inn." is now "lost."', "pages 2-3"),
        (pdf_of(FIRST, SECOND, drawing="400 400 30 30 re f"), "page 1 looks different", "appearance"),
        (pdf_of(FIRST, SECOND, name="Bob"), 'field "Name" was "Ada", is now "Bob"', "fields"),
    ],
    ids=["page", "text", "drawing", "field"],
)
def test_unchanged(tmp_path, new, fault, selector):
    states = {"a.pdf": new}, {"a.pdf": LETTER}
    assert fault in verdict_on('unchanged("a.pdf")', tmp_path, *states)
    assert verdict_on(f'unchanged("a.pdf", ["{selector}"])', tmp_path, *states).startswith("pass")


def test_metadata_is_no_change(tmp_path):
    retitled = {"a.pdf": LETTER.replace(b"Hall hire", b"Room hire")}
    assert verdict_on('unchanged("a.pdf")', tmp_path, retitled, {"a.pdf": LETTER}).startswith("pass")


def test_a_page_that_inflates_without_end_is_refused(tmp_path):
    packer = zlib.compressobj()
    blocks = [packer.compress(b"0 0 1 1 re f " * 80_000) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)]
    stream = blocks[0] + blocks[1] * 900
    bomb = pdf_of_objects(
        [
            b"<</Type/Catalog/Pages 3 0 R>>",
            b"<<>>",
            b"<</Type/Pages/Kids[4 0 R]/Count 1>>",
            b"<</Type/Page/Parent 3 0 R/MediaBox[0 0 9 9]/Contents 5 0 R>>",
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    )
    verdict = verdict_on('pdf("a.pdf").text == ""', tmp_path, {"a.pdf": bomb})
    assert verdict.startswith("unknown") and ("1,280 MB" in verdict or "8 seconds" in verdict)


def test_damage_is_never_our_own_fault():
    assert read_or_refuse("a.pdf", LETTER, damaged(LETTER, 30))
