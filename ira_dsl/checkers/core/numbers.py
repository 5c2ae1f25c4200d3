"""Built-ins on numbers, lengths and types."""

import math
from typing import Any, Literal, cast

from ira_dsl.checkers.core.operators import compute
from ira_dsl.checkers.declare import Finding, builtin
from ira_dsl.checkers.display import described, kind_of, show
from ira_dsl.checkers.values import POINTS_PER_CM, Length, Untyped, is_number, same_number
from ira_dsl.outcomes import Absent

Kind = Literal["number", "text", "bool", "date", "duration", "error", "none", "list", "map"]


@builtin("abs(-2) == 2")
def abs_(number: float) -> float:
    """The number without its sign."""
    return Length(abs(number)) if isinstance(number, Length) else abs(number)


@builtin("round(2.675, 2) == 2.68")
def round_(number: float, digits: int = 0) -> float:
    """Rounded as people and spreadsheets do: a half goes away from zero."""
    from decimal import ROUND_HALF_UP, Context, Decimal

    if not math.isfinite(number) or abs(digits) > 300:
        return number
    written = Decimal(number if isinstance(number, int) else f"{number:.15g}")
    rounded = written.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP, Context(prec=2000))
    return int(rounded) if digits <= 0 else float(rounded)


@builtin('float("2.5") == 2.5')
def float_(value: Any) -> float:
    """A number, or the number that a text spells; otherwise absent."""
    text = Untyped(value) if isinstance(value, str) and not isinstance(value, Untyped) else value
    number = text.as_number() if isinstance(text, Untyped) else value
    if not is_number(number) or (isinstance(number, float) and not math.isfinite(number)):
        raise Absent(f"{described(value)} is not a number")
    return number


@builtin('int("7") == int(7.9)')
def int_(value: Any) -> int:
    """Like `float`, without the fraction."""
    return int(value) if isinstance(value, bool) else int(float_(value))


@builtin("near(10.04, 10, 0.05)")
def near(found: float, expected: float, within: float) -> Finding:
    """Do two numbers or lengths differ by at most `within`?"""
    distance = abs(found - expected)
    holds = distance <= within or same_number(distance, within)
    return Finding(holds, f"found {show(found)}, expected {show(expected)} ± {show(within)}")


@builtin("cm(2.54) == pt(72)")
def cm(centimetres: float) -> Length:
    """A length. Lengths are numbers of points, and are equal within 0.4 pt (0.014 cm)."""
    return Length(compute("*", centimetres, POINTS_PER_CM))


@builtin("pt(12) == 12")
def pt(points: float) -> Length:
    """A length in points; an inch is 72."""
    return Length(points)


@builtin('type_of(7) == "number"')
def type_of(value: Any) -> Kind:
    """What a cell's or a setting's value is."""
    return cast(Kind, kind_of(value))
