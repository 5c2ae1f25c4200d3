"""Small text documents, written as markup."""

import io
import zipfile

from ira_dsl.checkers.documents.model import Document
from ira_dsl.checkers.documents.reading import read_document
from ira_dsl.checkers.files.compare import differences
from ira_dsl.checkers.state import Content

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{_RELATIONSHIPS}"'
)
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
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for prefix, name in _ODF_PREFIXES.items()
)


def zipped(name: str, parts: dict[str, str | bytes]) -> Content:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    return Content(f"/home/user/{name}", data.getvalue())


def parts_of(content: Content) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def docx(body: str, **parts: str) -> Content:
    """Each further part is named by its kind, such as `styles` or `footer`, which is also its id."""
    links = "".join(f'<Relationship Id="{kind}" Type="{_RELATIONSHIPS}/{kind}" Target="{kind}.xml"/>' for kind in parts)
    return zipped(
        "a.docx",
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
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
    cells = ([each if each.startswith("<") else f"<w:tc>{paragraph(each)}</w:tc>" for each in row] for row in rows)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{''.join('<w:tr>' + ''.join(row) + '</w:tr>' for row in cells)}</w:tbl>"


def read(content: Content) -> Document:
    return content.parse(read_document)


def changed(old: Content, new: Content, *ignore: str) -> list[str]:
    return [difference.message for difference in differences(old, new, ignore)]
