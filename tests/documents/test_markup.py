"""Ways of storing things that the handbook does not use."""

import pytest

from tests.support.artifacts import parts_of
from tests.support.documents import docx, odt, paragraph, read, rewritten, run, table, zipped

BREAK = '<w:r><w:br w:type="page"/></w:r>'
ODT_BREAK = (
    '<style:style style:name="B" style:family="paragraph">'
    '<style:paragraph-properties fo:break-before="page"/></style:style>'
)
LOEXT = 'xmlns:loext="urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0"'


def field(code: str, result: str = "2") -> str:
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


@pytest.mark.parametrize(
    "content",
    [
        docx(paragraph("One", BREAK) + paragraph("Two")),
        docx(paragraph("One") + paragraph(BREAK, "Two")),
        docx(paragraph("One", BREAK, "Two")),
        docx(paragraph("One") + paragraph(BREAK) + paragraph("Two")),
        docx(paragraph("One", BREAK) + paragraph() + paragraph("Two")),
        docx(paragraph("One") + paragraph("Two", properties="<w:pageBreakBefore/>")),
        docx(paragraph("One", properties="<w:sectPr/>") + paragraph("Two") + "<w:sectPr/>"),
        odt('<text:p>One</text:p><text:p text:style-name="B">Two</text:p>', ODT_BREAK),
        odt('<text:p>One</text:p><text:p text:style-name="B"/><text:p>Two</text:p>', ODT_BREAK),
    ],
)
def test_a_page_break_belongs_to_the_text_that_follows(content):
    document = read(content)
    assert [each.text for each in document.paragraphs if each.page_breaks] == ["Two"]
    assert document.page_breaks == 1


def test_the_first_paragraph_breaks_no_page():
    assert read(docx(paragraph("One", properties="<w:pageBreakBefore/>"))).page_breaks == 0


@pytest.mark.parametrize(
    ("footer", "side"),
    [
        (paragraph(field(r"PAGE \* ARABIC")), "left"),
        (paragraph(field("PAGE"), properties='<w:jc w:val="center"/>'), "center"),
        (
            paragraph(
                "<w:r><w:tab/><w:tab/></w:r>",
                field("PAGE"),
                properties='<w:tabs><w:tab w:val="center" w:pos="4680"/><w:tab w:val="right" w:pos="9360"/>'
                "</w:tabs>",
            ),
            "right",
        ),
        (table(["a", "b", f"<w:tc>{paragraph(field('PAGE'))}</w:tc>"]), "right"),
        (paragraph(field("NUMPAGES")), None),
        (paragraph("2"), None),
    ],
)
def test_page_numbers(footer, side):
    section = '<w:sectPr><w:footerReference w:type="default" r:id="footer"/></w:sectPr>'
    assert read(docx(section, footer=footer)).footers[0].page_number == side


def test_a_different_first_page_has_a_footer_of_its_own():
    section = '<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:titlePg/></w:sectPr>'
    footers = read(docx(section, footer=paragraph(field("PAGE")))).footers
    assert [(each.pages, each.page_number) for each in footers] == [("all", "left"), ("first", None)]


@pytest.mark.parametrize(
    "content",
    [
        docx(paragraph("A ", field('HYPERLINK "https://example.org/"', "link"))),
        odt('<text:p>A <text:a xlink:href="https://example.org/">link</text:a></text:p>'),
    ],
)
def test_links(content):
    assert [(each.text, each.link) for each in read(content).runs] == [
        ("A ", None),
        ("link", "https://example.org/"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        docx(
            paragraph("Body", '<w:r><w:footnoteReference w:id="2"/></w:r>')
            + paragraph(f"<w:r><w:pict><w:txbxContent>{paragraph('Box')}</w:txbxContent></w:pict></w:r>"),
            footnotes=f'<w:footnote w:id="2">{paragraph("Note")}</w:footnote>',
        ),
        odt(
            "<text:p>Body<text:note><text:note-citation>1</text:note-citation>"
            "<text:note-body><text:p>Note</text:p></text:note-body></text:note></text:p>"
            "<text:p><draw:frame><draw:text-box><text:p>Box</text:p></draw:text-box></draw:frame></text:p>"
        ),
    ],
)
def test_notes_and_text_boxes_stand_apart(content):
    document = read(content)
    assert [each.text for each in document.paragraphs] == ["Body", ""]
    assert [each.text for each in document.footnotes + document.text_boxes] == ["Note", "Box"]


@pytest.mark.parametrize(
    "content",
    [
        docx(f"<w:sdt><w:sdtContent>{paragraph('Due  today')}</w:sdtContent></w:sdt>"),
        docx(paragraph("Due  ", f"<w:sdt><w:sdtContent>{run('today')}</w:sdtContent></w:sdt>")),
        docx(paragraph("Due  ", properties="<w:rPr><w:del/></w:rPr>") + paragraph("today")),
        odt(f"<text:p>Due <text:s/><loext:content-control {LOEXT}>today</loext:content-control></text:p>"),
        odt("<text:section><text:p>\n  Due\n  <text:s/>today</text:p></text:section>"),
    ],
)
def test_wrapped_text(content):
    assert read(content).text == "Due  today"


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("", (True, "#ffff00")),
        ('<w:b w:val="0"/><w:shd w:val="clear" w:fill="auto"/>', (False, None)),
        ('<w:b w:val="false"/><w:highlight w:val="cyan"/>', (False, "#00ffff")),
    ],
)
def test_direct_formatting_beats_a_styles_ancestor(properties, expected):
    styles = (
        '<w:style w:styleId="A"><w:basedOn w:val="B"/><w:rPr><w:b/><w:shd w:fill="FFFF00"/></w:rPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    (only,) = read(
        docx(paragraph(run("a", properties), properties='<w:pStyle w:val="B"/>'), styles=styles)
    ).runs
    assert (only.bold, only.highlight) == expected


def test_cells_merged_downwards():
    top, below = (
        f'<w:tc><w:tcPr><w:vMerge w:val="{kind}"/></w:tcPr>{paragraph("a")}</w:tc>'
        for kind in ("restart", "continue")
    )
    (found,) = read(docx(table([top, "b"], [below, "c"]))).tables
    assert (found.texts, found.rows[0][0].row_span) == ([["a", "b"], ["", "c"]], 2)


def test_strict_files_and_other_encodings():
    plain = docx(paragraph(run("Café", "<w:b/>")))
    usual, strict = "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
    parts = parts_of(plain.data)
    wide = zipped(
        "a.docx", {**parts, "word/document.xml": parts["word/document.xml"].decode().encode("utf-16")}
    )
    for each in (rewritten(plain, "word/document.xml", usual, strict), wide):
        assert read(each).passages("bold") == ["Café"]
