"""One change to a deck, before it is known whether it is ignored."""

from typing import Any, NamedTuple

from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.slides.comparison.selectors import Spot


class Change(NamedTuple):
    property: str | None
    """None where only ignoring the whole place hides it."""

    spot: Spot
    message: str
    condition: str | None = None
    """Holds for the new version only. It starts with the name of a field of the slide."""

    @classmethod
    def of_field(
        cls, property: str, spot: Spot, owner: object, was: Any, now: Any, field: str | None
    ) -> "Change":
        condition = f"{field} == {literal(now)}" if field else None
        return cls(property, spot, f"{owner}: {property} was {show(was)}, is now {show(now)}", condition)
