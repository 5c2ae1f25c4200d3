"""The ready-made tests of conditional formats and validation, restated as formulas."""

from collections.abc import Sequence

from ira_dsl.checkers.spreadsheets.references import Area, column_letters

# Unlike `>` in a formula, these tests never find text greater than a number.
_TEMPLATES = {
    "between": "AND({cell}>=MIN({0},{1}),{cell}<=MAX({0},{1}))",
    "notBetween": "AND(OR({cell}<MIN({0},{1}),{cell}>MAX({0},{1})),NOT(ISTEXT({cell})))",
    "equal": "{cell}=({0})",
    "notEqual": "{cell}<>({0})",
    "lessThan": "AND({cell}<({0}),ISTEXT({cell})=ISTEXT({0}))",
    "lessThanOrEqual": "AND({cell}<=({0}),ISTEXT({cell})=ISTEXT({0}))",
    "greaterThan": "AND({cell}>({0}),ISTEXT({cell})=ISTEXT({0}))",
    "greaterThanOrEqual": "AND({cell}>=({0}),ISTEXT({cell})=ISTEXT({0}))",
    "expression": "{0}",
    "containsText": "ISNUMBER(SEARCH({0},{cell}))",
    "notContainsText": "ISERROR(SEARCH({0},{cell}))",
    "beginsWith": "LEFT({cell},LEN({0}))={0}",
    "endsWith": "RIGHT({cell},LEN({0}))={0}",
    "containsErrors": "ISERROR({cell})",
    "notContainsErrors": "NOT(ISERROR({cell}))",
    "containsBlanks": "LEN(TRIM({cell}))=0",
    "notContainsBlanks": "LEN(TRIM({cell}))>0",
    "duplicateValues": "COUNTIF({area},{cell})>1",
    "uniqueValues": "COUNTIF({area},{cell})=1",
    "top": "AND(ISNUMBER({cell}),RANK({cell},{area})<={0})",
    "bottom": "AND(ISNUMBER({cell}),RANK({cell},{area},1)<={0})",
    "topPercent": "AND(ISNUMBER({cell}),RANK({cell},{area})<=COUNT({area})*{0}/100)",
    "bottomPercent": "AND(ISNUMBER({cell}),RANK({cell},{area},1)<=COUNT({area})*{0}/100)",
    "above": "AND(ISNUMBER({cell}),{cell}>AVERAGE({area}))",
    "below": "AND(ISNUMBER({cell}),{cell}<AVERAGE({area}))",
    "aboveOrEqual": "AND(ISNUMBER({cell}),{cell}>=AVERAGE({area}))",
    "belowOrEqual": "AND(ISNUMBER({cell}),{cell}<=AVERAGE({area}))",
}


def restate(test: str, operands: Sequence[str], cell: str, areas: Sequence[Area] = ()) -> str | None:
    """Return a formula that tests `cell`, or None for a test that has none. Tests have their xlsx names."""
    template = _TEMPLATES.get(test)
    if template is None or any(f"{{{missing}}}" in template for missing in range(len(operands), 2)):
        return None
    if "{area}" in template and len(areas) != 1:
        return None
    return template.format(*operands, cell=cell, area=",".join(map(absolute, areas)))


def restate_validation(kind: str, test: str, operands: Sequence[str], cell: str) -> str:
    """`kind` is `whole`, `decimal`, `date`, `time` or `textLength`."""
    if kind == "textLength":
        return restate(test, operands, f"LEN({cell})") or "TRUE"
    whole = f"INT({cell})={cell}," if kind == "whole" else ""
    return f"IF(ISNUMBER({cell}),AND({whole}{restate(test, operands, cell) or 'TRUE'}),FALSE)"


def absolute(area: Area) -> str:
    return f"${column_letters(area.left)}${area.top + 1}:${column_letters(area.right)}${area.bottom + 1}"


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
