"""Making and opening workbooks in tests."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

import openpyxl

from ira_dsl.checkers.spreadsheets.format import SPREADSHEET
from ira_dsl.checkers.spreadsheets.sheets import Sheet, Workbook
from ira_dsl.checkers.state import Content
from tests.support.artifacts import parts_of, zip_of
from tests.support.judging import judge, make_state

# Every sheet, in UTF-8, as it is shown.
CSV_AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def content_of(source: Path | bytes, name: str = "book.xlsx") -> Content:
    if isinstance(source, Path):
        return Content(f"/home/user/{source.name}", source.read_bytes())
    return Content(f"/home/user/{name}", source)


def opened(source: Path | bytes, name: str = "book.xlsx") -> Workbook:
    return content_of(source, name).parse(Workbook)


def first_sheet(source: Path | bytes, name: str = "book.xlsx") -> Sheet:
    return opened(source, name).sheets[0]


def changes(old: Path | bytes, new: Path | bytes, *ignore: str, name: str = "book.xlsx") -> list[str]:
    selectors = [SPREADSHEET.selector(text) for text in ignore]
    found = SPREADSHEET.differences(content_of(old, name), content_of(new, name), selectors)
    return [difference.message for difference in found]


def saved(book: openpyxl.Workbook) -> bytes:
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsx(rows: Sequence[Sequence[object]], edit: Callable[..., object] | None = None) -> bytes:
    """One sheet called Data. `edit` is given its openpyxl worksheet."""
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in rows:
        book.active.append(row)
    if edit:
        edit(book.active)
    return saved(book)


def raw_xlsx(rows: str, after: str = "") -> bytes:
    """A workbook whose one sheet has these rows, spelled in XML."""
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData>{after}</worksheet>'
    return zip_of(parts_of(xlsx([["shared"]])) | {"xl/worksheets/sheet1.xml": sheet.encode()})


def raw_ods(rows: str) -> bytes:
    """The prefixes are `o` (office), `t` (table) and `x` (text)."""
    prefixes = f'xmlns:o="{_ODF}:office:1.0" xmlns:t="{_ODF}:table:1.0" xmlns:x="{_ODF}:text:1.0"'
    body = f'<o:body><o:spreadsheet><t:table t:name="Data">{rows}</t:table></o:spreadsheet></o:body>'
    content = f"<o:document-content {prefixes}>{body}</o:document-content>"
    return zip_of(
        {"mimetype": b"application/vnd.oasis.opendocument.spreadsheet", "content.xml": content.encode()}
    )


def edited(data: bytes, edit: Callable[..., object]) -> bytes:
    """`edit` is given the first openpyxl worksheet."""
    book = openpyxl.load_workbook(io.BytesIO(data))
    edit(book.worksheets[0])
    return saved(book)


def judged(folder: Path, condition: str, data: bytes, name: str = "book.xlsx", before: bytes | None = None):
    """Judge one condition, in which `BOOK` stands for the file's path."""
    initial = None if before is None else make_state(folder / "before", {name: before})
    return judge(
        condition.replace("BOOK", f'"~/{name}"'), make_state(folder / "after", {name: data}), initial
    )
