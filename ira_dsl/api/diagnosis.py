"""What can be read on a target, and how to get the rest."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ira_dsl.api.rules import named_model
from ira_dsl.api.targets import TargetLike, opened
from ira_dsl.checkers.office.libreoffice import installed_program
from ira_dsl.engine.conditions import gather_everything, value_in
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.engine.inspection import Inspection
from ira_dsl.outcomes import Absent, Unknown
from ira_dsl.storage import trace_folder


class Ability(NamedTuple):
    name: str
    side: Literal["target", "judge"]
    works: bool
    detail: str
    """What was found or, if it does not work, why not and what to do."""


_FILES = (
    'f"entries in ~: {len(glob(\'~/*\'))}" if file_exists("~") else absent("~ does not exist; see --home")'
)

# Each is tried as rules would try it, so the reason for a refusal is the one that a check would give.
_LIVE = {
    "processes": 'f"{len(processes())} running"',
    "windows": 'f"{len(windows())} open"',
    "screenshot": 'f"{screenshot().width} x {screenshot().height}"',
    "accessibility": "f\"windows with a tree: {len(gui_elements(role='frame'))}\""
    ' if not gui_visible(name="no element has this name") else ""',
    "shell": '"read-only sandbox" if shell("true").exit_code == 0 else absent("`true` fails in the sandbox")',
    "gsettings": '"answers" if live_gsetting("org.gnome.desktop.interface", "cursor-size") else ""',
    "sound": 'f"volume {audio_volume()}%"',
    "unsaved documents": '"python3-uno is installed"'
    """ if shell("/usr/bin/python3 -I -c 'import uno'").exit_code == 0"""
    ' else absent("`--unsaved memory` and `saved` need python3-uno on the target")',
}


def _on_target(inspection: Inspection) -> Iterator[Ability]:
    probes = {"files": _FILES} | (_LIVE if inspection.target.live else {})
    terms = {name: compile_expression(text) for name, text in probes.items()}
    gather_everything(list(terms.values()), inspection)
    try:
        inspection.raise_if_cut_off()
    except Unknown as unknown:
        yield Ability("connection", "target", False, str(unknown))
        return
    yield Ability(
        "connection", "target", True, f"{inspection.target.name}, with ~ at {inspection.state.home}"
    )
    for name, term in terms.items():
        try:
            yield Ability(name, "target", True, value_in(inspection, term))
        except (Absent, Unknown) as outcome:
            yield Ability(name, "target", False, str(outcome))
    if not inspection.target.live:
        yield Ability(
            "desktop", "target", False, "it holds only files; screens and processes need a running machine"
        )


def _on_judge(model: str | None) -> Iterator[Ability]:
    office = installed_program()
    remedy = "install it to recalculate formulas that have no stored result, and to draw slides"
    yield Ability("LibreOffice", "judge", bool(office), office or remedy)
    name = named_model(model)
    remedy = "none is named, and compiled rules need none; see --model"
    yield Ability("model", "judge", bool(name), f"{name} is named, and was not called" if name else remedy)
    folder = trace_folder()
    is_writable = os.access(next(each for each in (folder, *folder.parents) if os.path.exists(each)), os.W_OK)
    remedy = f"{folder} cannot be written; set XDG_STATE_HOME"
    yield Ability("traces", "judge", is_writable, str(folder) if is_writable else remedy)


def doctor(target: TargetLike = "local", *, model: str | None = None) -> list[Ability]:
    """Try each kind of evidence. Nothing on the target is changed, and no model is called."""
    with opened(target) as source:
        return [*_on_target(Inspection(source)), *_on_judge(model)]
