"""What the agent's tools work on, and the form in which they answer."""

import io
from typing import Any, NamedTuple

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.images import Image
from ira_dsl.compiler.program import Program
from ira_dsl.engine.conditions import contained
from ira_dsl.engine.expressions import evaluate
from ira_dsl.engine.inspection import Inspection
from ira_dsl.outcomes import Cause

LONGEST_PICTURE_SIDE = 2048


class Sight(NamedTuple):
    """What a tool showed."""

    text: str
    picture: bytes | None = None
    is_evidence: bool = True
    """Does it tell something of the judged machine? Only then can a verdict cite it."""

    is_ours: bool = False
    """Is it free of anything from the target, and so needs no fence?"""

    cause: Cause = "judge"
    """Whose doing it is, if the tool could not look."""


class Workbench:
    """The conditions of one verdict share it."""

    def __init__(self, program: Program, inspection: Inspection) -> None:
        self.program, self.inspection = program, inspection
        self.spoiled: list[str] = []
        """The files, among those read, that the agent's own input changed."""

    def value(self, expression: str) -> Any:
        return evaluate(expression, self.inspection, self.program.module)


def sight_of(value: Any) -> Sight:
    if isinstance(value, Image):
        return contained(lambda: _picture(value))
    return Sight(value if isinstance(value, str) and "\n" in value else literal(value))


def _picture(image: Image) -> Sight:
    """Encode it anew, so that the provider gets pixels and never the target's bytes."""
    pixels, png = image.pixels.convert("RGBA" if image.has_alpha else "RGB"), io.BytesIO()
    pixels.thumbnail((LONGEST_PICTURE_SIDE, LONGEST_PICTURE_SIDE))
    pixels.save(png, "PNG", compress_level=3)
    scaled = "" if pixels.size == image.size else ", shown at {}x{}".format(*pixels.size)
    return Sight("{}, {}x{} pixels".format(image, *image.size) + scaled, png.getvalue())
