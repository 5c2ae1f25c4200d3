"""Which row holds the headers."""

import pytest

from tests.support.spreadsheets import first_sheet, judged, xlsx

NOTED, PLAIN = ["Ann", "open", "call back", "urgent"], ["Bob", "done"]
WIDE = ["Name", "Count", "Due", "Owner"]


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ([["Name", "Status"], NOTED, PLAIN, PLAIN], 0),
        ([["Name", "Status"], PLAIN, NOTED, PLAIN], 0),
        ([["Name", "Status"], PLAIN, NOTED], 0),
        ([["Calls"], ["Name", "Status"], NOTED, PLAIN], 1),
        ([["Client", "Acme"], WIDE, NOTED, NOTED], 1),
        ([["Client", "Acme"], WIDE, ["Ann", 1], ["Bob", 2]], 1),
        ([["Client", "Acme"], [], WIDE, PLAIN, PLAIN], 2),
        ([["Calls"], ["Name", "Status"], ["Ann"], ["Bob"]], 1),
    ],
)
def test_notes_beside_a_row_do_not_make_it_the_header(rows, header):
    text = "\n".join(",".join(map(str, row)) for row in rows)
    assert first_sheet(xlsx(rows)).headers == first_sheet(text.encode(), "a.csv").headers == rows[header]


@pytest.mark.parametrize(
    ("text", "headers", "first"),
    [
        ("Name\nSmith, John\nDoe, Jane\n", ["Name"], "Smith, John"),
        ('Name\r\nCher\r\nDoe, Jane\r\n"Lee, A"', ["Name"], "Cher"),
        ("Tags\na; b\nc; d\n", ["Tags"], "a; b"),
        ("Price\n1,5\n2,25\n", ["Price"], 1.5),
        ("Staff\nName,City\nAnn,Rome\n", ["Name", "City"], "Ann"),
        ("Staff\nName, Age\nAnn, 30\n", ["Name", "Age"], "Ann"),
        ("Staff\n\nName, City\nAnn, Rome\n", ["Name", "City"], "Ann"),
        ("sep=,\nStaff\nName, City\nAnn, Rome\n", ["Name", "City"], "Ann"),
    ],
)
def test_one_column_is_told_from_a_table_under_a_title(tmp_path, text, headers, first):
    condition = f"sheet(BOOK).headers == {headers} and sheet(BOOK).rows[0][{headers[0]!r}].value == {first!r}"
    result = judged(tmp_path, condition, text.encode(), "book.csv")
    assert result.status == "pass", result.reason


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ('[r["Cost"].value for r in sheet(BOOK, header_row=3).rows] == [1]', ""),
        ('sheet(BOOK, header_row=3).headers != sheet(BOOK).headers == ["Client", "Acme"]', ""),
        ('len(sheet(BOOK, header_row=3).column("Client")) > 0', 'no column "Client"'),
        ("sheet(BOOK, header_row=0).rows == []", "rows count from 1"),
    ],
)
def test_the_header_row_can_be_named(tmp_path, condition, reason):
    result = judged(tmp_path, condition, xlsx([["Client", "Acme"], [], ["Item", "Cost"], ["a", 1]]))
    assert (result.status, reason in result.reason) == ("fail" if reason else "pass", True), result.reason


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ('sheet(BOOK).rows[0]["Q1"].value == 1', '"Q1" occurs twice, in B1 and C1'),
        ('sheet(BOOK).rows[0].get("q1") == None', '"q1" occurs twice'),
        ('sheet(BOOK).rows[0]["Q1 (C)"].value == 2', "is 3, expected 2"),
        ("sheet(BOOK).rows == before(sheet(BOOK).rows)", "C2 in"),
    ],
)
def test_a_row_with_a_repeated_header(tmp_path, condition, reason):
    old, new = (xlsx([["Name", "Q1", "Q1"], ["Ann", 1, last]]) for last in (2, 3))
    result = judged(tmp_path, condition, new, before=old)
    assert (result.status, reason in result.reason) == ("fail", True), result.reason
