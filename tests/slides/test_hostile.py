"""Decks that are made to hurt get a quick answer, and damaged ones never a fault of ours."""

import random
from contextlib import suppress
from copy import deepcopy

import pytest
from lxml import etree

from ira_dsl.checkers.slides import DECK
from ira_dsl.checkers.slides.limits import READING_TIME
from ira_dsl.limits import MB
from ira_dsl.outcomes import Absent, Unknown
from tests.support.artifacts import damaged, parts_of, read_or_refuse, verdict_on, zip_of
from tests.support.decks import content, read, rewritten, saved, showcase, titled

SLIDE, MAIN = "ppt/slides/slide1.xml", "ppt/presentation.xml"
TREE_END, PAGE_END = "</p:spTree>", "</draw:page>"
GROUP = "<p:grpSp><p:nvGrpSpPr/><p:grpSpPr/>"
LAUGHS = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
PLAIN = saved(titled("One"))


def on_slide(markup: str, deck: bytes = PLAIN) -> bytes:
    return rewritten(deck, SLIDE, TREE_END, markup + TREE_END)


def on_page(odp: bytes, markup: str) -> bytes:
    return rewritten(odp, "content.xml", PAGE_END, markup + PAGE_END)


def with_entities(declarations: str, used: str) -> bytes:
    declared = rewritten(PLAIN, SLIDE, "<p:sld ", f"<!DOCTYPE sld [{declarations}]><p:sld ")
    return rewritten(declared, SLIDE, "One", used)


def repeated(deck: bytes, times: int) -> bytes:
    return rewritten(deck, MAIN, "</p:sldIdLst>", '<p:sldId r:id="rId7"/>' * times + "</p:sldIdLst>")


def declared_huge(deck: bytes) -> bytes:
    """Sizes are checked before anything is unpacked, so the directory's word for it is enough."""
    at = deck.rindex(b"PK\1\2") + 24
    return deck[:at] + (4000 * MB).to_bytes(4, "little") + deck[at + 4 :]


def odp_table(rows: int, columns: int) -> str:
    cell = f'<table:table-cell table:number-columns-repeated="{columns}"/>'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    return f"<draw:frame><table:table>{row}</table:table></draw:frame>"


PPTX_ATTACKS = {
    "unpacked size": lambda: declared_huge(PLAIN),
    "XML read from one deck": lambda: on_slide(" " * 33 * MB),
    "XML read from one deck (32": lambda: repeated(on_slide(" " * MB), 4000),
    "text in a deck": lambda: rewritten(PLAIN, SLIDE, "One", "a b " * MB),
    "slides in a deck": lambda: repeated(PLAIN, 5000),
    "groups within groups": lambda: on_slide(GROUP * 200 + "</p:grpSp>" * 200),
    "nesting of XML": lambda: on_slide(GROUP * 50_000 + "</p:grpSp>" * 50_000),
    "runs in a deck": lambda: rewritten(PLAIN, SLIDE, "<a:p>", "<a:p>" + "<a:br/>" * 400_000),
    "expansion of XML entities": lambda: with_entities(f'<!ENTITY e0 "ha">{LAUGHS}', "&e9;"),
}
ODP_ATTACKS = {
    "runs in a deck": odp_table(1_000_000, 1),
    "cells, paragraphs": odp_table(1, 1_000_000),
    "groups within groups": "<draw:g>" * 200 + "</draw:g>" * 200,
    "repeated spaces": '<draw:rect><text:p><text:s text:c="999999999"/></text:p></draw:rect>',
}


def verdict(root, name: str, old: bytes, new: bytes) -> str:
    return verdict_on(f'unchanged("~/{name}")', root, {name: new}, {name: old})


@pytest.mark.parametrize("limit", PPTX_ATTACKS)
def test_pptx_past_a_limit_is_unknown(tmp_path, limit):
    found = verdict(tmp_path, "a.pptx", PLAIN, PPTX_ATTACKS[limit]())
    assert found.startswith("unknown") and limit in found


@pytest.mark.parametrize("limit", ODP_ATTACKS)
def test_odp_past_a_limit_is_unknown(tmp_path, odp, limit):
    found = verdict(tmp_path, "a.odp", odp, on_page(odp, ODP_ATTACKS[limit]))
    assert found.startswith("unknown") and limit in found


def test_time_adds_up_over_shapes_that_inherit_from_a_huge_definition(tmp_path, monkeypatch):
    monkeypatch.setattr(READING_TIME, "most", 0.2)
    stops = '<a:gs><a:srgbClr val="000000"/></a:gs>' * 20_000
    themed = rewritten(PLAIN, "ppt/theme/theme1.xml", "<a:gsLst>", f"<a:gsLst>{stops}")
    styled = on_slide('<p:sp><p:style><a:fillRef idx="2"/></p:style></p:sp>' * 20_000, themed)
    assert "processor time to read a deck" in verdict(tmp_path, "a.pptx", PLAIN, styled)


def test_entities_are_refused_and_read_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("One")
    for declaration in (f'<!ENTITY e SYSTEM "{secret.as_uri()}">', '<!ENTITY e "One">'):
        found = verdict(tmp_path, "a.pptx", PLAIN, with_entities(declaration, "&e;"))
        assert found.startswith("fail") and "entit" in found.lower()


def test_relationship_loops_end():
    looped = rewritten(
        PLAIN, "ppt/slides/_rels/slide1.xml.rels", "../slideLayouts/slideLayout6.xml", "slide1.xml"
    )
    own_master = rewritten(
        PLAIN, "ppt/slideLayouts/_rels/slideLayout6.xml.rels", "../slideMasters/slideMaster1", "slideLayout6"
    )
    assert [read(deck).slides[0].text for deck in (looped, own_master)] == ["One", "One"]


def test_a_style_that_is_its_own_parent_ends(odp):
    name = '<style:style style:name="standard"'
    looped = rewritten(odp, "styles.xml", name, f'{name} style:parent-style-name="standard"')
    assert read(looped, "a.odp") == read(odp, "a.odp")


ODD_VALUES = ("", "0", "-1", "1e999", "nan", "9" * 400, "²", "true", "rId1", "-5cm", "0%", "rotate(1e99)")


def mutated(parts: dict[str, bytes], chance: random.Random) -> bytes:
    """Well-formed, but with elements and attributes lost, moved or given odd values."""
    wanted = ("slides/", "Layout2", "Master1", "theme1", "chart1", "presentation.", "content.", "styles.")
    name = chance.choice([name for name in parts if any(word in name for word in wanted)])
    root = etree.fromstring(parts[name])
    elements = list(root.iter("{*}*"))[1:]
    for element in chance.choices(elements, k=1 + len(elements) // 12):
        action, parent = chance.randrange(8), element.getparent()
        if action == 0 and parent is not None:
            parent.remove(element)
        elif action == 1:
            element.insert(0, deepcopy(chance.choice(elements)) if len(element) < 5 else etree.Comment("x"))
        elif action == 2:
            element.attrib.clear()
        elif element.attrib:
            element.set(chance.choice(element.keys()), chance.choice(ODD_VALUES))
    return zip_of(parts | {name: etree.tostring(root)}, compression=0)


def survives(data: bytes, name: str, seed: int) -> bool:
    """Read a mutant in every way. Return whether it was read; a refusal is fine too."""
    original, mutant = content(data, name), content(mutated(parts_of(data), random.Random(seed)), name)
    with suppress(Absent, Unknown):
        DECK.outline(mutant)
        list(DECK.differences(original, mutant, []))
        list(DECK.differences(mutant, original, [DECK.selector("bold at body")]))
        return True
    return False


def test_mutated_and_damaged_decks_are_read_or_refused(odp):
    for name, data in (("a.pptx", saved(showcase())), ("a.odp", odp)):
        assert sum(survives(data, name, seed) for seed in range(40)) > 20
        assert read_or_refuse(name, data, damaged(data, 30)) > 0
