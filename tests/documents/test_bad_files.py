import zipfile
from collections.abc import Iterator
from copy import deepcopy
from random import Random

import pytest
from lxml import etree

from ira_dsl.checkers.state import Content
from tests.support.artifacts import damaged, parts_of, read_or_refuse, verdict_on, zip_of
from tests.support.documents import docx, loaded, odt, paragraph, rewritten, table, zipped

WORD_FILE, ODT_FILE = docx(paragraph("a")), odt("<text:p>a</text:p>")
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def without(content: Content, part: str) -> bytes:
    return zip_of({name: data for name, data in parts_of(content.data).items() if name != part})


def declaring(entities: str, body: str) -> Content:
    return rewritten(docx(body), "word/document.xml", "<w:document", f"<!DOCTYPE d [{entities}]><w:document")


def on(name: str, data: bytes, tmp_path) -> str:
    return verdict_on(f'document("{name}").text != "b"', tmp_path, {name: data})


BROKEN = {
    "empty.docx": b"",
    "text.docx": b"Dear reader",
    "cut.docx": WORD_FILE.data[:-30],
    "odt.docx": ODT_FILE.data,
    "docx.odt": WORD_FILE.data,
    "docx.doc": WORD_FILE.data,
    "docx.dotx": WORD_FILE.data,
    "odt.ott": ODT_FILE.data,
    "template.docx": rewritten(WORD_FILE, "[Content_Types].xml", "document.main", "template.main").data,
    "sheet.odt": rewritten(ODT_FILE, "mimetype", ".text", ".spreadsheet").data,
    "untyped.docx": without(WORD_FILE, "[Content_Types].xml"),
    "unlisted.odt": without(ODT_FILE, "META-INF/manifest.xml"),
    "unclosed.docx": docx("<w:p>").data,
    "bzip2.docx": zip_of(parts_of(WORD_FILE.data), zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_and_misnamed_files_fail(tmp_path, name):
    assert on(name, BROKEN[name], tmp_path).startswith("fail")


def test_an_entity_reads_no_file(tmp_path):
    (tmp_path / "private").write_text("hush")
    content = declaring(f'<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">', paragraph("&e;"))
    verdict = on("a.docx", content.data, tmp_path)
    assert verdict.startswith("fail") and "hush" not in verdict


UNSEEN = {
    "password": lambda: Content("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")),
    "embedded file": lambda: docx('<w:altChunk r:id="x"/>'),
    "limit on XML in a text document": lambda: docx(" " * 40_000_000),
    "limit on markup": lambda: docx("<a/>" * 2_100_000),
    "limit on expansion of XML entities": lambda: declaring(LAUGHS, paragraph("&e10;")),
    "limit on XML that declares entities": lambda: declaring('<!ENTITY e "<a/>">', "&e;   " * 400_000),
    "limit on nesting of XML": lambda: docx("<w:sdt>" * 1000 + "</w:sdt>" * 1000),
    "limit on paragraphs, runs, cells": lambda: docx("<w:tbl>" + "<w:tr/>" * 100_000 + "</w:tbl>"),
    "cells and notes": lambda: docx(table(['<w:tc><w:tcPr><w:gridSpan w:val="999999999"/></w:tcPr></w:tc>'])),
    "200,000 items": lambda: odt(
        '<table:table><table:table-row table:number-rows-repeated="1000000"/></table:table>'
    ),
    "limit on repeated spaces": lambda: odt('<text:p><text:s text:c="999999999999"/></text:p>'),
    "limit on runs and tabs": lambda: odt(f"<text:p>{'<text:tab/>' * 110_000}</text:p>"),
    "limit on characters in one paragraph": lambda: docx(paragraph("a" * 300_000)),
}


@pytest.mark.parametrize("reason", UNSEEN)
def test_what_cannot_be_seen_is_unknown(tmp_path, reason):
    content = UNSEEN[reason]()
    verdict = on(content.name, content.data, tmp_path)
    assert verdict.startswith("unknown") and reason in verdict


def test_ignored_rewording_has_a_limit(tmp_path):
    new, old = ({"a.docx": docx(paragraph(letter * 200_000) * 6).data} for letter in "ab")
    assert "limit on old and new text" in verdict_on('unchanged("a.docx", ["text"])', tmp_path, new, old)


@pytest.mark.parametrize(
    ("make", "opening", "closing", "inner", "depth"),
    [
        (
            docx,
            "<w:p><w:r><w:pict><w:txbxContent>",
            "</w:txbxContent></w:pict></w:r></w:p>",
            paragraph("a"),
            62,
        ),
        (odt, "<text:p><draw:rect>", "</draw:rect></text:p>", "<text:p>a</text:p>", 125),
    ],
    ids=["docx", "odt"],
)
def test_the_deepest_nesting_is_read(tmp_path, make, opening, closing, inner, depth):
    content = make(opening * depth + inner + closing * depth)
    assert on(content.name, content.data, tmp_path).startswith("pass")


def mutated(content: Content, count: int) -> Iterator[bytes]:
    """Copies that are still XML, with elements lost or misplaced and attributes made absurd."""
    parts, random = parts_of(content.data), Random(0)
    names = [name for name in parts if name.endswith(("document.xml", "content.xml", "footer1.xml", ".rels"))]
    for _ in range(count):
        name = random.choice(names)
        root = etree.fromstring(parts[name])
        elements = list(root.iter())[1:]
        for element in random.sample(elements, min(len(elements), 12)):
            action = random.randrange(4)
            if action == 0:
                element.getparent().remove(element)
            elif action == 1:
                random.choice(elements).append(deepcopy(element))
            elif element.attrib:
                absurd = random.choice(["", "-1", "0", "1e999", "9" * 30, "²", "x", "-5cm", "70%"])
                element.set(random.choice(element.keys()), absurd)
        yield zipped(content.name, {**parts, name: etree.tostring(root)}).data


@pytest.mark.parametrize("name", ["saved/a.docx", "a.odt"])
def test_damage_is_never_our_own_fault(handbooks, name):
    content = loaded(handbooks / "home/user" / name)
    assert read_or_refuse(content.name, content.data, [*damaged(content.data, 40), *mutated(content, 40)])
