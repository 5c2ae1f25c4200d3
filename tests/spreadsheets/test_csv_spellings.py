"""Numbers and dates in a CSV file, as people write them."""

import random
from datetime import datetime, timedelta

import pytest

from tests.support.judging import assert_passes, make_state
from tests.support.spreadsheets import first_sheet, judged

FIRST = 'cell_value(BOOK, "B2")'


def table(separator, *fields):
    return "".join(f'x{separator}"{field}"\n' for field in ("Value", *fields)).encode()


@pytest.mark.parametrize(
    ("separator", "fields", "expected"),
    [
        (",", ["1,200.50"], "1200.5"),
        (",", ["1,200"], "1200"),
        (",", ["1,200", "3,5"], "1.2"),
        ("\t", ["1.200"], "1.2"),
        (";", ["1200,5"], "1200.5"),
        (";", ["0,125"], "0.125"),
        (";", ["1.200,50"], "1200.5"),
        (";", ["1\N{NO-BREAK SPACE}200,50 €"], "1200.5"),
        (";", ["1,200", "3,5"], "1.2"),
        (";", ["1,200", "3.5"], "1200"),
        (";", ["1.200", "1.000.000"], "1200"),
        (",", ["-$1,200.50"], "-1200.5"),
        (",", ["(30)"], "-30"),
        (",", ["30.10-"], "-30.1"),
        (",", ["12.5%"], "0.125"),
        (",", ["25/03/2025"], "date(2025, 3, 25)"),
        (",", ["3/25/25 2:05 PM"], "date(2025, 3, 25, 14, 5)"),
        (",", ["03/03/2025"], "date(2025, 3, 3)"),
        (",", ["09/03/2025", "25/03/2025"], "date(2025, 3, 9)"),
        (",", ["09/03/2025", "03/25/2025"], "date(2025, 9, 3)"),
        (";", ["09.03.2025"], "date(2025, 3, 9)"),
        (",", ["9 Mar 2025"], "date(2025, 3, 9)"),
        (",", ["09-MAR-25"], "date(2025, 3, 9)"),
        (",", ["Sunday, March 9, 2025"], "date(2025, 3, 9)"),
        (",", ["2025/3/9"], "date(2025, 3, 9)"),
    ],
)
def test_a_field_that_leaves_no_doubt_is_its_value_and_its_text(separator, fields, expected, tmp_path):
    text = f'"{fields[0]}"'
    tests = [f"{FIRST} == {expected}", f"{FIRST} <= {expected}", f"{FIRST} == {text}"]
    tests += [f"{expected} in set([{FIRST}])", f"({text}, {expected}) in set([({FIRST}, {FIRST})])"]
    result = judged(tmp_path, " and ".join(tests), table(separator, *fields), "book.csv")
    assert result.status == "pass", result.reason


@pytest.mark.parametrize(
    ("separator", "fields", "test"),
    [
        (",", ["09/03/2025"], "== date(2025, 3, 9)"),
        (",", ["09/03/2025", "1 May 2025"], "!= date(2025, 3, 9)"),
        (",", ["09/03/2025", "25/03/2025", "03/25/2025"], "< date(2026, 1, 1)"),
        (";", ["1,200"], "== 1200"),
        (";", ["1,200", "7"], "+ 1 > 0"),
        (";", ["1.200"], "in set([1.2])"),
    ],
)
def test_an_ambiguous_field_is_no_pass_and_says_why(separator, fields, test, tmp_path):
    data = table(separator, *fields)
    result = judged(tmp_path, f"{FIRST} {test}", data, "book.csv")
    assert (result.status, result.cause) == ("unknown", "target")
    assert f'"{fields[0]}" in B2 is ambiguous' in result.reason
    assert judged(tmp_path, f'{FIRST} == "{fields[0]}"', data, "book.csv").status == "pass"


def test_spelled_fields_equal_clean_ones_and_can_be_computed_with(tmp_path):
    clean, spelled = table(",", "1200.5", "2025-03-25"), table(";", "1.200,50", "25/03/2025")
    tests = ["sheet(BOOK).rows == before(sheet(BOOK).rows)", "before(sheet(BOOK).rows) == sheet(BOOK).rows"]
    tests += [f"float({FIRST}) == 1200.5", f"round({FIRST}) == 1201", 'cell_value(BOOK, "B3").day == 25']
    tests += ['parse_date(cell_value(BOOK, "B3")) == date(2025, 3, 25)']
    result = judged(tmp_path, " and ".join(tests), spelled, "book.csv", before=clean)
    assert result.status == "pass", result.reason


@pytest.mark.parametrize("field", ["1,20,0", "12,34.5", "(5", "--5", "31/02/2025", "9 Foo 2025", "1.2.3"])
def test_other_text_is_neither_number_nor_date(field):
    value = first_sheet(table(",", field), "book.csv").cell("B2").value
    assert (value.as_number(), value.as_date()) == (None, None)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y", "%d-%m-%Y %H:%M"])
def test_a_column_of_dates_is_read_back(spelling):
    days = [datetime(2020, 1, 1) + timedelta(day) for day in random.Random(1).sample(range(3000), 100)]
    sheet = first_sheet(table(",", *(day.strftime(spelling) for day in days)), "book.csv")
    assert [cell.value.as_date() for cell in sheet.column("Value")] == days


@pytest.mark.parametrize(
    ("text", "name"), [('id, name, n\n1, "Lee,Jo", 2\n', "Lee,Jo"), ("id,name,n\n1, Jo,2\n", " Jo")]
)
def test_a_space_is_dropped_only_if_it_follows_every_separator(text, name, tmp_path):
    assert_passes(f'cell_value("~/t.csv", "B2") == "{name}"', make_state(tmp_path, {"t.csv": text}))
