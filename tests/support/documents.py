"""Small text documents, written as markup."""

from pathlib import Path

from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.reading import read_document
from ira_dsl.checkers.files.compare import differences
from ira_dsl.checkers.state import Content
from tests.support.artifacts import replaced, zip_of

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
WORD = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_RELATIONSHIPS}"'
_ODF_PREFIXES = {
    "office": "office",
    "style": "style",
    "text": "text",
    "table": "table",
    "draw": "drawing",
    "fo": "xsl-fo-compatible",
    "svg": "svg-compatible",
}
ODF = 'xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/" ' + " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in _ODF_PREFIXES.items()
)


def zipped(name: str, parts: dict[str, str | bytes]) -> Content:
    return Content(f"/home/user/{name}", zip_of(parts))


def _links(targets: dict[str, str]) -> str:
    links = (
        f'<Relationship Id="{kind}" Type="{_RELATIONSHIPS}/{kind}" Target="{to}"/>'
        for kind, to in targets.items()
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(links)}</Relationships>'


def rewritten(content: Content, part: str, old: str, new: str) -> Content:
    return Content(content.path, replaced(content.data, part, old, new, times=1))


def loaded(path: Path) -> Content:
    return Content(str(path), path.read_bytes())


def docx(body: str, **parts: str) -> Content:
    """Each further part is named by its kind, such as `styles` or `footer`, which is also its id."""
    types = (
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    )
    types += f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}.document.main+xml"/>'
    return zipped(
        "a.docx",
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>',
            "_rels/.rels": _links({"officeDocument": "word/document.xml"}),
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": _links({kind: f"{kind}.xml" for kind in parts}),
            **{f"word/{kind}.xml": f"<w:{kind} {WORD}>{inner}</w:{kind}>" for kind, inner in parts.items()},
        },
    )


def odt(body: str, styles: str = "", automatic: str = "") -> Content:
    content = (
        f"<office:automatic-styles>{automatic}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body>"
    )
    common = f"<office:styles>{styles}</office:styles>"
    return zipped(
        "a.odt",
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {ODF}>{content}</office:document-content>",
            "styles.xml": f"<office:document-styles {ODF}>{common}</office:document-styles>",
        },
    )


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs: str, properties: str = "") -> str:
    """Plain text stands for a run of it."""
    inner = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner}</w:p>"


def table(*rows: list[str], properties: str = "") -> str:
    """Plain text stands for a cell that holds it."""
    cells = (
        [each if each.startswith("<") else f"<w:tc>{paragraph(each)}</w:tc>" for each in row] for row in rows
    )
    lines = "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in cells)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{lines}</w:tbl>"


def read(content: Content) -> Document:
    return content.parse(read_document)


def changed(old: Content, new: Content, *ignore: str) -> list[str]:
    return [difference.message for difference in differences(old, new, ignore)]
