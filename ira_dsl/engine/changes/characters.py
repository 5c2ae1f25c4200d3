"""Changes to the look of text. A guard can ignore one only for a whole paragraph, so checks speak of that."""

import re
from collections.abc import Sequence

from ira_dsl.checkers.formats import Difference
from ira_dsl.engine.changes.states import States

_PARAGRAPH = r"(?P<paragraph>(?P<opener>document|slide)\((?P<path>\"(?:[^\"\\]|\\.)*\").*\.paragraphs\[\d+\])"
_FORMS = (
    re.compile(rf"all\(c\.(?P<field>\w+) == (?P<value>.*) for c in {_PARAGRAPH}\.characters\[[\d:]+\]\)"),
    re.compile(rf"{_PARAGRAPH}\.characters\[\d+\]\.(?P<field>\w+) == (?P<value>.*)"),
)
_ALL_RUNS = {"document": "c in document({}).runs", "slide": "s in deck({}).slides for c in s.runs"}
_FEW = 3


def _test(field: str, value: str) -> str:
    return {"True": f"c.{field}", "False": f"not c.{field}"}.get(value, f"c.{field} == {value}")


def _in_paragraph(paragraph: str, test: str, states: States) -> str:
    whole = f"all({test} for c in {paragraph}.characters)"
    if states.holds_after(whole):
        return whole
    return states.pinned(f'"".join(c.text for c in {paragraph}.characters if {test})')


def in_whole_paragraphs(differences: Sequence[Difference], states: States) -> list[Difference]:
    """Where the look now holds for all of the text, many differences become one."""
    others: list[Difference] = []
    looks: dict[tuple[str, ...], list[tuple[Difference, str]]] = {}
    for each in differences:
        if match := next(filter(None, (form.fullmatch(each.condition or "") for form in _FORMS)), None):
            looks.setdefault(match.group("opener", "path", "field", "value"), []).append(
                (each, match["paragraph"])
            )
        else:
            others.append(each)
    for (opener, path, field, value), found in looks.items():
        test = _test(field, value)
        everywhere = f"all({test} for {_ALL_RUNS[opener].format(path)})"
        if len(found) > _FEW and states.holds_after(everywhere):
            name = (found[0][0].selector or "").partition(" at ")[0]
            others.append(Difference(f"the {field} of all text is {value}", name or None, everywhere))
        else:
            others += [each._replace(condition=_in_paragraph(where, test, states)) for each, where in found]
    return others
