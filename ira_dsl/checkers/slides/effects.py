"""Transitions and animations: their names in Impress, and how each format spells them."""

from collections.abc import Iterable
from typing import Literal

Transition = Literal[
    "fade",
    "dissolve",
    "wipe",
    "push",
    "cover",
    "uncover",
    "cut",
    "split",
    "wheel",
    "bars",
    "checkers",
    "shape",
    "box",
    "wedge",
    "venetian",
    "comb",
    "diagonal",
    "random",
    "other",
]
Animation = Literal["entrance", "exit", "emphasis", "path"]

PPTX_TRANSITIONS: dict[str, Transition] = {
    "fade": "fade",
    "dissolve": "dissolve",
    "wipe": "wipe",
    "push": "push",
    "cover": "cover",
    "pull": "uncover",
    "cut": "cut",
    "split": "split",
    "wheel": "wheel",
    "randomBar": "bars",
    "checker": "checkers",
    "circle": "shape",
    "diamond": "shape",
    "plus": "shape",
    "zoom": "box",
    "wedge": "wedge",
    "blinds": "venetian",
    "comb": "comb",
    "strips": "diagonal",
    "random": "random",
}

# By SMIL type, or where that is not enough, by type and subtype or direction.
ODP_TRANSITIONS: dict[str, Transition] = {
    "fade": "fade",
    "dissolve": "dissolve",
    "barWipe": "wipe",
    "barWipe fadeOverColor": "cut",
    "pushWipe": "push",
    "pushWipe combHorizontal": "comb",
    "pushWipe combVertical": "comb",
    "slideWipe": "cover",
    "slideWipe reverse": "uncover",
    "barnDoorWipe": "split",
    "pinWheelWipe": "wheel",
    "randomBarWipe": "bars",
    "checkerBoardWipe": "checkers",
    "ellipseWipe": "shape",
    "fourBoxWipe": "shape",
    "irisWipe diamond": "shape",
    "irisWipe": "box",
    "zoom": "box",
    "fanWipe": "wedge",
    "blindsWipe": "venetian",
    "waterfallWipe": "diagonal",
    "random": "random",
}

PPTX_ANIMATIONS: dict[str, Animation] = {
    "entr": "entrance",
    "exit": "exit",
    "emph": "emphasis",
    "path": "path",
}
ODP_ANIMATIONS: dict[str, Animation] = {
    "entrance": "entrance",
    "exit": "exit",
    "emphasis": "emphasis",
    "motion-path": "path",
}


def by_target(animations: Iterable[tuple[str, Animation]]) -> dict[str, list[Animation]]:
    found: dict[str, list[Animation]] = {}
    for target, kind in animations:
        found.setdefault(target, []).append(kind)
    return found
