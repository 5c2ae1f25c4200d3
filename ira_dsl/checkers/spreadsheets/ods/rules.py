"""Conditional formats and validation, whose tests OpenDocument writes in a small language of its own."""

import re
from collections.abc import Iterator

from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.office.odf_styles import TABLE, TEXT, attributes
from ira_dsl.checkers.office.odf_text import plain_text
from ira_dsl.checkers.office.package import Element
from ira_dsl.checkers.spreadsheets.formulas.restating import restate, restate_validation
from ira_dsl.checkers.spreadsheets.formulas.tokens import tokenize
from ira_dsl.checkers.spreadsheets.limits import RULES
from ira_dsl.checkers.spreadsheets.model import Condition, Position, Validation
from ira_dsl.checkers.spreadsheets.ods.notation import a1_formula, areas_in, without_namespace
from ira_dsl.checkers.spreadsheets.ods.rows import CALC
from ira_dsl.checkers.spreadsheets.ods.styles import CellStyles
from ira_dsl.checkers.spreadsheets.references import Area, address

_TESTS = {
    "=": "equal",
    "!=": "notEqual",
    "<": "lessThan",
    "<=": "lessThanOrEqual",
    ">": "greaterThan",
    ">=": "greaterThanOrEqual",
    "between": "between",
    "not-between": "notBetween",
    "formula-is": "expression",
    "is-true-formula": "expression",
    "in-list": "list",
    "contains-text": "containsText",
    "not-contains-text": "notContainsText",
    "begins-with": "beginsWith",
    "ends-with": "endsWith",
    "is-error": "containsErrors",
    "is-no-error": "notContainsErrors",
    "duplicate": "duplicateValues",
    "unique": "uniqueValues",
    "top-elements": "top",
    "bottom-elements": "bottom",
    "top-percent": "topPercent",
    "bottom-percent": "bottomPercent",
    "above-average": "above",
    "below-average": "below",
    "above-equal-average": "aboveOrEqual",
    "below-equal-average": "belowOrEqual",
}
_TEST = re.compile(r"([<>!]?=|[<>])(.*)|([a-z-]+)(?:\((.*)\))?", re.DOTALL)
_VALIDATION = re.compile(
    r"(?:cell-content-is-(\w+)[\w-]*\(\) and )?(?:cell-content(-text-length)?(?:\(\)|-is-))?(.*)", re.DOTALL
)


def read_conditions(table: Element, styles: CellStyles) -> Iterator[Condition]:
    budget = Budget(RULES, "a sheet")
    for group in table.iterfind(f"{CALC}conditional-formats/{CALC}conditional-format"):
        ranges = group.get(f"{CALC}target-range-address", "")
        budget.spend(len(ranges.split()) * max(1, len(group)))
        areas = tuple(area for _, area in areas_in(ranges))
        for rule in group.iterchildren(f"{CALC}*") if areas else ():
            own = attributes(rule)
            origin = _origin(own, areas)
            if style := own.get("apply-style-name") or own.get("style"):
                formula = restate(*_test(own.get("value", "")), address(*origin), areas)
                yield Condition(areas, origin, formula, styles.changes(style))
            else:  # Data bars and icons leave the cell's own look as it is.
                yield Condition(
                    areas, origin, None, {"fill": None} if rule.tag == f"{CALC}color-scale" else {}
                )


def read_validation(rule: Element, areas: tuple[Area, ...]) -> Validation | None:
    own = attributes(rule)
    match = _VALIDATION.fullmatch(without_namespace(own.get("condition", "")))
    if match is None or not match[3]:
        return None
    origin, (test, operands) = _origin(own, areas), _test(match[3].strip())
    if test == "list":
        typed_in = len(operands) > 1 or operands[0].startswith('"')
        formula = "{" + ",".join(operands) + "}" if typed_in else operands[0]
    elif test == "expression":
        formula = operands[0]
    else:
        kind = "textLength" if match[2] else match[1] or "decimal"
        formula = restate_validation(kind, test, operands, address(*origin))
    alert = attributes(rule.find(f"{TABLE}error-message"))
    rejects = alert.get("display") == "true" and alert.get("message-type", "stop") == "stop"
    lines = rule.iterfind(f"{TABLE}error-message/{TEXT}p") if alert.get("display") == "true" else ()
    message = "\n".join(map(plain_text, lines))
    drop_down = test == "list" and own.get("display-list") not in ("none", "no")
    return Validation(areas, origin, formula, test == "list", drop_down, rejects, message)


def _origin(own: dict[str, str], areas: tuple[Area, ...]) -> Position:
    base = next((area for _, area in areas_in(own.get("base-cell-address"))), areas[0])
    return base.top, base.left


def _test(text: str) -> tuple[str, list[str]]:
    match = _TEST.fullmatch(text)
    if match is None:
        return "", []
    operands, depth = [""], 0
    for kind, word in tokenize(a1_formula(match[2] or match[4] or "")):
        depth += (kind == "function" or word in ("(", "{")) - (word in (")", "}"))
        if word == "," and not depth:
            operands.append("")
        else:
            operands[-1] += word
    return _TESTS.get(match[1] or match[3], ""), operands
