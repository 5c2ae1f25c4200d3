"""Small edits to any docx or odt file, made in its markup so that our readers have no part in them."""

from collections.abc import Iterator
from copy import deepcopy
from random import Random

from lxml import etree

from ira_dsl.checkers.state import Content
from tests.support.artifacts import parts_of
from tests.support.documents import ODF, WORD, zipped

# The same change as Word and as OpenDocument spell it. No document has these values already.
_RUN_FORMATS = [
    ('<w:sz w:val="37"/>', 'fo:font-size="18.5pt"'),
    ('<w:color w:val="12AB34"/>', 'fo:color="#12ab34"'),
    ('<w:rFonts w:ascii="Gill Sans"/>', 'fo:font-family="Gill Sans"'),
    ("<w:dstrike/>", 'style:text-line-through-style="solid"'),
    ("<w:vanish/>", 'text:display="none"'),
]
_PARAGRAPH_FORMATS = [
    ('<w:spacing w:line="648" w:lineRule="auto"/>', 'fo:line-height="270%"'),
    ('<w:ind w:right="1240"/>', 'fo:margin-right="62pt"'),
    ('<w:shd w:val="clear" w:fill="12AB34"/>', 'fo:background-color="#12ab34"'),
]


def _element(markup: str):
    return etree.fromstring(f"<root {WORD} {ODF}>{markup}</root>")[0]


def _set_in_word(holder, group: str, markup: str) -> None:
    if holder.find(f"{{*}}{group}") is None:
        holder.insert(0, _element(f"<w:{group}/>"))
    properties, new = holder.find(f"{{*}}{group}"), _element(markup)
    etree.strip_elements(properties, new.tag)
    properties.append(new)


def _set_in_odf(holder, group: str, attributes: str) -> None:
    """Give a paragraph or span a style of its own, which has all that its old one had."""
    key = next(iter(_element('<a text:style-name=""/>').attrib))
    name, family = holder.get(key, ""), "paragraph" if holder.tag.endswith(("}p", "}h")) else "text"
    styles = holder.getroottree().find("{*}automatic-styles")
    own = _element(f'<style:style style:name="X" style:family="{family}" style:parent-style-name="{name}"/>')
    for automatic in styles.xpath("*[@*[local-name() = 'name'] = $name]", name=name):
        own = deepcopy(automatic)
        own.attrib.update(_element('<a style:name="X"/>').attrib)
    new = _element(f"<style:{group}-properties {attributes}/>")
    if own.find(new.tag) is None:
        own.append(new)
    own.find(new.tag).attrib.update(new.attrib)
    for overriding in ("font-name", "use-window-font-color"):
        etree.strip_attributes(own, f"{{*}}{overriding}")
    styles.append(own)
    holder.set(key, "X")


def _edits(is_word: bool) -> Iterator:
    """Each takes a paragraph, and the element in it that holds some text."""
    yield lambda _, holder: setattr(holder, "text", holder.text[:2] + "q" + holder.text[2:])
    yield lambda _, holder: setattr(holder, "text", holder.text.swapcase())
    yield lambda paragraph, _: paragraph.clear()
    yield lambda paragraph, _: paragraph.addnext(deepcopy(paragraph))
    for word, odf in _RUN_FORMATS:
        yield (
            lambda _, holder, word=word, odf=odf: (
                _set_in_word(holder.getparent(), "rPr", word) if is_word else _set_in_odf(holder, "text", odf)
            )
        )
    for word, odf in _PARAGRAPH_FORMATS:
        yield (
            lambda paragraph, _, word=word, odf=odf: (
                _set_in_word(paragraph, "pPr", word) if is_word else _set_in_odf(paragraph, "paragraph", odf)
            )
        )


def small_edits(content: Content, seed: int = 0) -> Iterator[Content]:
    """Yield a copy for each kind of edit, made at a random piece of the body's text."""
    parts, random, is_word = parts_of(content.data), Random(seed), content.suffix == ".docx"
    part = "word/document.xml" if is_word else "content.xml"
    for edit in _edits(is_word):
        root = etree.fromstring(parts[part])
        holders = [
            each
            for each in root.iter(*(["{*}t"] if is_word else ["{*}p", "{*}h", "{*}span"]))
            if sum(map(str.isalpha, each.text or "")) > 2
            and not list(each.iterancestors("{*}Fallback", "{*}tracked-changes", "{*}annotation"))
            and each.text != " secret"
        ]
        holder = random.choice(holders)
        edit(holder.xpath("ancestor-or-self::*[local-name() = 'p' or local-name() = 'h'][1]")[0], holder)
        yield zipped(content.name, {**parts, part: etree.tostring(root)})
