"""CSV and its kin: one sheet of text with no types."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ira_dsl.checkers.display import show
from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.spelled import Field, Spelled
from ira_dsl.checkers.spreadsheets.grid import Grid, Row, Style
from ira_dsl.checkers.spreadsheets.limits import CELLS, CSV_SIZE
from ira_dsl.checkers.spreadsheets.model import Position, StoredBook, StoredSheet
from ira_dsl.checkers.spreadsheets.references import address
from ira_dsl.checkers.spreadsheets.spellings import POINT, readings
from ira_dsl.checkers.state import Content
from ira_dsl.checkers.values import Untyped
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent

FIELD_LENGTH = Limit("length of a CSV field", csv.field_size_limit(), "characters")

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 50
SAMPLE_CHARACTERS = 65_536

_DECLARED = re.compile(r"sep=(.)\r?\n")
# Most fields, which need no closer look: words, ISO dates, and plain numbers with other than three decimals.
_CLEAN = re.compile(r"\D*|(?a:-?\d+(?:\.(?:\d\d?|\d{4,}))?|\d{4}-\d\d-\d\d)")
_PLAIN = Style()


def read_delimited(content: Content) -> StoredBook:
    CSV_SIZE.enforce(len(content.data), content.path)
    text = _decode(content)
    declared = _DECLARED.match(text)
    if declared:
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = "\t" if content.suffix == ".tsv" else _separator(text[:SAMPLE_CHARACTERS])
    is_one_column = not declared and separator != "\t" and _is_one_column(text[:SAMPLE_CHARACTERS], separator)
    splitter = "\0" if is_one_column else separator
    grid = Grid(_rows(text, splitter, content.path), (), _PLAIN)
    sheet = DelimitedSheet(content.name.rpartition(".")[0], grid, splitter)
    return StoredBook("csv", [sheet], {}, separator="," if is_one_column else separator)


class DelimitedSheet(StoredSheet):
    def __init__(self, name: str, grid: Grid, separator: str) -> None:
        super().__init__(name, grid)
        self._separator = separator
        self._conventions: dict[int, set[str]] = {}

    def field(self, text: Untyped, position: Position) -> Untyped:
        if _CLEAN.fullmatch(text) or not (found := readings(text)):
            return text
        values, doubt = tuple(dict.fromkeys(found.values())), ""
        if len(values) > 1:
            if convention := self._convention(text, position[1]):
                values = (found[convention],)
            else:
                choices = " or ".join(f"{show(value)} ({name})" for name, value in found.items())
                doubt = f"{show(text)} in {address(*position)} is ambiguous: {choices}"
                doubt += "; its column does not settle which"
        return text if values == (text.as_number(),) else Spelled(text, values, doubt)

    def _convention(self, text: str, column: int) -> str | None:
        """Go by the fields of the column that can be read in one way only."""
        if column not in self._conventions:
            fields = {field for row in self.grid.rows() for field in row.values[column : column + 1] if field}
            fitting = (readings(str(field)) for field in fields)
            self._conventions[column] = {name for each in fitting if len(each) == 1 for name in each}
        shown = self._conventions[column] & readings(text).keys()
        if shown:
            return shown.pop() if len(shown) == 1 else None
        # Semicolons are used where the comma is decimal, but not only there.
        is_usual = self._separator == "," or (self._separator != ";" and "," not in text)
        return POINT if is_usual and POINT in readings(text) else None


def _decode(content: Content) -> str:
    try:
        text = content.data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Absent(f"{content.path} is not UTF-8 text (see byte {error.start})") from None
    if "\0" in text:
        raise Absent(f"{content.path} is not text")
    return text


def _separator(sample: str) -> str:
    """Choose the one that splits most rows alike. `csv.Sniffer` is misled by a title or a single column."""

    def agreement(separator: str) -> tuple[int, int]:
        rows = islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if row)
        split = [(count, width) for width, count in widths.items() if width > 1]
        count, _ = max(split, default=(0, 0))
        # A comma is the default, so another separator must earn its place in half of the rows.
        return (count, 1) if count * 2 >= widths.total() and count else (0, separator == ",")

    return max(SEPARATORS, key=agreement)


def _is_one_column(sample: str, separator: str) -> bool:
    """Right below a lone header, `Smith, John` and `1,5` are single values that nobody quoted."""
    header, *body = [*sample.lstrip().splitlines()[:SAMPLE_ROWS], ""]
    split = [line for line in body if separator in line and not line.startswith('"')]
    if (
        separator in header
        or not split
        or not body[0].strip()
        or any(f'"{separator}' in line for line in body)
    ):
        return False
    later_parts = (part for line in split for part in line.split(separator)[1:])
    is_prose = all(part.startswith(" ") and not readings(part.strip()) for part in later_parts)
    return is_prose or all(map(readings, split))


def _rows(text: str, separator: str, path: str) -> Iterator[Row]:
    budget = Budget(CELLS, path)
    # People who type `a, b, c` put the space after every separator. Anywhere else it is part of a field.
    sample = text[:SAMPLE_CHARACTERS]
    is_typed = not re.search(rf"{re.escape(separator)}[^ \r\n]", re.sub(r'"[^"]*"', '""', sample))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=is_typed)
    try:
        for index, fields in enumerate(reader):
            budget.spend(max(1, len(fields)) + 1)
            if len(fields) == 1 and fields[0].isspace():
                continue
            yield Row(index, index, [Field(field) if field else None for field in fields], ())
    except (csv.Error, ValueError) as error:
        if "field limit" in str(error):
            raise FIELD_LENGTH.exceeded(path) from None
        raise Absent(f"{path} is not a table: {error}") from None
