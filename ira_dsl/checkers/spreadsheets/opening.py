"""Choosing the reader for a file."""

from ira_dsl.checkers.spreadsheets.model import StoredBook, reading
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent, Unknown

XLSX_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xltx"})
ODS_SUFFIXES = frozenset({".ods", ".ots"})
CSV_SUFFIXES = frozenset({".csv", ".tsv"})
SUFFIXES = XLSX_SUFFIXES | ODS_SUFFIXES | CSV_SUFFIXES

_UNREAD_SUFFIXES = frozenset({".xls", ".xlsb", ".fods"})
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_book(content: Content) -> StoredBook:
    """A name that promises a format must keep its promise. Under any other name, the bytes decide."""
    if content.suffix in _UNREAD_SUFFIXES:
        raise Unknown(f"{content.path}: {content.suffix} workbooks cannot be read, only xlsx, ods and csv")
    if content.data.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in content.data:
        raise Unknown(f"{content.path} is protected by a password", "target")
    with reading(content.path):
        book = _read(content)
    if not book.sheets:
        raise Absent(f"{content.path} has no sheet")
    return book


def _read(content: Content) -> StoredBook:
    named = content.suffix in SUFFIXES
    if content.suffix in CSV_SUFFIXES or not (named or content.data.startswith(_ZIP)):
        from ira_dsl.checkers.spreadsheets.delimited import read_delimited

        return read_delimited(content)
    from ira_dsl.checkers.office.package import Package

    package = content.parse(Package)
    if content.suffix in ODS_SUFFIXES or (not named and "mimetype" in package):
        from ira_dsl.checkers.spreadsheets.ods.book import read_ods

        return read_ods(package)
    from ira_dsl.checkers.spreadsheets.xlsx.book import read_xlsx

    return read_xlsx(package)
