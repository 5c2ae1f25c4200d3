"""Where an OpenDocument shape is: by its corner, by its ends, or by a list of transformations."""

import cmath
import math
import re
from collections.abc import Mapping

from ira_dsl.checkers.office.odf_styles import length
from ira_dsl.checkers.slides.geometry import Box
from ira_dsl.checkers.values import Untyped

_STEP = re.compile(r"(rotate|translate) *\(([^()]{0,200})\)")


def _point(x: str | None, y: str | None = None, *_: str) -> complex:
    return complex(length(x) or 0, length(y) or 0)


def frame(own: Mapping[str, str]) -> Box:
    if "x1" in own:
        return Box.between(_point(own["x1"], own.get("y1")), _point(own.get("x2"), own.get("y2")))
    corner, size = _point(own.get("x"), own.get("y")), _point(own.get("width"), own.get("height"))
    center, turn = corner + size / 2, 0.0
    for name, text in _STEP.findall(own.get("transform", "")):
        arguments = text.replace(",", " ").split() or ["0"]
        if name == "translate":
            center += _point(*arguments)
        else:
            # In radians, against the clock, about the page's corner.
            angle = -math.remainder(Untyped(arguments[0][:30]).as_number() or 0, math.tau)
            center, turn = center * cmath.rect(1, angle), turn + angle
    return Box(0, 0, size.real, size.imag, math.degrees(turn) % 360).centered_on(center)
