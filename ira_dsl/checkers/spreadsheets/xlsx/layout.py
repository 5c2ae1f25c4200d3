"""What a worksheet holds besides its rows."""

from collections.abc import Iterator

from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.office.package import Element, Package, relationship_id
from ira_dsl.checkers.spreadsheets.formulas.restating import quoted, restate, restate_validation
from ira_dsl.checkers.spreadsheets.formulas.tokens import split_reference, tokenize
from ira_dsl.checkers.spreadsheets.limits import RULES
from ira_dsl.checkers.spreadsheets.model import Condition, Layout, Position, Printing, Validation, View
from ira_dsl.checkers.spreadsheets.references import Area, address, parse_area
from ira_dsl.checkers.spreadsheets.xlsx.attributes import flag, unescaped
from ira_dsl.checkers.spreadsheets.xlsx.strings import read_text
from ira_dsl.checkers.spreadsheets.xlsx.styles import Styles

# Rules that refer to other sheets are kept in an extension, with their ranges and formulas in child elements.
_EXTENSION = "{*}extLst/{*}ext/"


def read_view(root: Element) -> View:
    view = root.find("{*}sheetViews/{*}sheetView")
    if view is None:
        return View()
    zoom, pane = int(view.get("zoomScale", 0)) or 100, view.find("{*}pane")
    if pane is None or not pane.get("state", "").startswith("frozen"):
        return View(zoom=zoom)
    return View(int(float(pane.get("ySplit", 0))), int(float(pane.get("xSplit", 0))), zoom)


def read_printing(root: Element, areas: str, titles: str) -> Printing:
    """The ranges are kept as defined names, whose formulas are given."""
    setup = root.find("{*}pageSetup")
    own = {} if setup is None else dict(setup.items())
    is_fitted = flag(root.find("{*}sheetPr/{*}pageSetUpPr"), "fitToPage")
    fit = (int(own.get("fitToWidth", 1)), int(own.get("fitToHeight", 1))) if is_fitted else (0, 0)
    return Printing(own.get("orientation") == "landscape", _ranges(areas), _ranges(titles), fit)


def _ranges(formula: str) -> tuple[Area, ...]:
    return tuple(
        parse_area(split_reference(text)[1]) for kind, text in tokenize(formula) if kind == "reference"
    )


def read_layout(root: Element, package: Package, part: str, styles: Styles) -> Layout:
    merges = (parse_area(merge.get("ref", "")) for merge in root.iterfind("{*}mergeCells/{*}mergeCell"))
    holders = [root, *map(package.xml, package.related(part, "table"))]
    filters = (found.get("ref") for holder in holders for found in holder.iterchildren("{*}autoFilter"))
    return Layout(
        merges=[area for area in merges if area.size > 1],
        conditions=_conditions(root, styles),
        validations=list(_validations(root)),
        links=_links(root, package, part),
        comments=_comments(package, part, styles),
        filter=next((parse_area(ref) for ref in filters if ref), None),
        protected=flag(root.find("{*}sheetProtection"), "sheet"),
    )


def _areas(element: Element, budget: Budget, rules: int = 1) -> tuple[Area, ...]:
    ranges = (element.get("sqref") or element.findtext("{*}sqref") or "").split()
    budget.spend(len(ranges) * max(1, rules))
    return tuple(parse_area(each) for each in ranges if each != "#REF!")


def _origin(areas: tuple[Area, ...]) -> Position:
    return min(area.top for area in areas), min(area.left for area in areas)


def _conditions(root: Element, styles: Styles) -> list[Condition]:
    groups = root.findall("{*}conditionalFormatting")
    groups += root.findall(_EXTENSION + "{*}conditionalFormattings/{*}conditionalFormatting")
    budget = Budget(RULES, "a sheet")
    placed = [(group, _areas(group, budget, len(group))) for group in groups]
    rules = [(rule, areas) for group, areas in placed if areas for rule in group.iterfind("{*}cfRule")]
    rules.sort(key=lambda each: int(each[0].get("priority", 0)))
    return [_condition(rule, areas, styles) for rule, areas in rules]


def _condition(rule: Element, areas: tuple[Area, ...], styles: Styles) -> Condition:
    origin = _origin(areas)
    if rule.get("type") == "colorScale":
        return Condition(areas, origin, None, {"fill": None})
    if rule.get("type") in ("dataBar", "iconSet"):
        return Condition(areas, origin, None, {})
    own = rule.find("{*}dxf")
    changes = styles.differential(rule.get("dxfId")) if own is None else styles.changes(own)
    return Condition(areas, origin, restate(*_test(rule), address(*origin), areas), changes)


def _test(rule: Element) -> tuple[str, list[str]]:
    kind = rule.get("type", "")
    operands = [formula.text or "" for formula in rule.iterchildren("{*}formula", "{*}f")]
    if kind == "cellIs":
        return rule.get("operator", ""), operands
    if kind == "top10":
        end = "bottom" if flag(rule, "bottom") else "top"
        return end + ("Percent" if flag(rule, "percent") else ""), [rule.get("rank", "10")]
    if kind == "aboveAverage" and rule.get("stdDev", "0") == "0":
        side = "above" if flag(rule, "aboveAverage", default=True) else "below"
        return side + ("OrEqual" if flag(rule, "equalAverage") else ""), []
    if kind in ("containsText", "notContainsText", "beginsWith", "endsWith"):
        text = rule.get("text")
        return kind, operands[1:] if text is None else [quoted(text)]
    return "expression" if kind == "timePeriod" else kind, operands


def _validations(root: Element) -> Iterator[Validation]:
    path = "{*}dataValidations/{*}dataValidation"
    budget = Budget(RULES, "a sheet")
    for rule in (*root.iterfind(path), *root.iterfind(_EXTENSION + path)):
        kind, areas = rule.get("type", "none"), _areas(rule, budget)
        operands = [
            "".join(each.itertext()).strip() for each in rule.iterchildren("{*}formula1", "{*}formula2")
        ]
        if kind == "none" or not areas or not operands:
            continue
        origin, formula = _origin(areas), operands[0]
        if kind == "list" and formula.startswith('"'):
            formula = "{" + ",".join(f'"{item.strip()}"' for item in formula[1:-1].split(",")) + "}"
        elif kind not in ("list", "custom"):
            formula = restate_validation(kind, rule.get("operator", "between"), operands, address(*origin))
        rejects = flag(rule, "showErrorMessage") and rule.get("errorStyle", "stop") == "stop"
        message = unescaped(rule.get("error", "")) if flag(rule, "showErrorMessage") else ""
        # Despite its name, `showDropDown` hides the arrow.
        drop_down = kind == "list" and not flag(rule, "showDropDown")
        yield Validation(areas, origin, formula, kind == "list", drop_down, rejects, message)


def _links(root: Element, package: Package, part: str) -> dict[Position, str]:
    relationships, links = package.relationships(part), {}
    for link in root.iterfind("{*}hyperlinks/{*}hyperlink"):
        area, outside = parse_area(link.get("ref", "")), relationships.get(relationship_id(link))
        inside = link.get("location")
        links[area.top, area.left] = (outside.target if outside else "") + (f"#{inside}" if inside else "")
    return links


def _comments(package: Package, part: str, styles: Styles) -> dict[Position, str]:
    comments = {}
    for listing in package.related(part, "comments"):
        for comment in package.xml(listing).iterfind("{*}commentList/{*}comment"):
            area, body = parse_area(comment.get("ref", "")), comment.find("{*}text")
            text = "" if body is None else read_text(body, styles)
            comments[area.top, area.left] = (text if isinstance(text, str) else text.value).strip()
    return comments
