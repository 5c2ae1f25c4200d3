"""What the proposer is told of the initial state: the files that matter, in a few lines each."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ira_dsl.checkers.display import printable
from ira_dsl.checkers.files.compare import outline, read_whole
from ira_dsl.checkers.state import OFFICE_SUFFIXES
from ira_dsl.checkers.values import TargetPath
from ira_dsl.engine.conditions import contained
from ira_dsl.engine.inspection import Inspection
from ira_dsl.evidence import Request, as_pattern
from ira_dsl.limits import MB
from ira_dsl.model.prompts import cut
from ira_dsl.outcomes import Absent, Unknown

LISTED_PATHS = 40
OUTLINED_FILES = 6
OUTLINE_CHARACTERS = 9000
LARGEST_OUTLINED = 64 * MB

_WRITTEN_PATH = re.compile(r"""(?<![\w:/])(?:~/|/(?=\w+/))[^\s"'“”,;]*[^\s"'“”,;.:!?)]""")
_LOCK = re.compile(r"\.~lock\.(.*)#$")


class Digest(NamedTuple):
    text: str
    paths: list[str]
    """The files that were outlined."""


def _found(inspection: Inspection, patterns: Sequence[str]) -> list[str]:
    state = inspection.state
    requests = [state.request("glob", pattern) for pattern in patterns]
    state.want(*requests)
    inspection.gather()
    return sorted(
        {path for request in requests for path in state.observations[request].facts.get("paths", ())}
    )


def _is_named(path: str, instruction: str) -> bool:
    name = posixpath.basename(path)
    return re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w/-]|\.\w)", instruction, re.IGNORECASE) is not None


def _kinds(inspection: Inspection, paths: Sequence[str]) -> dict[str, str]:
    """Return the kind of each path that exists. A file too large to outline is `large`."""
    state = inspection.state
    state.want(*(Request("stat", (path,)) for path in paths))
    inspection.gather()
    stats = {path: state.observations[Request("stat", (path,))].facts for path in paths}
    return {
        path: "large" if facts["size"] > LARGEST_OUTLINED else facts["kind"]
        for path, facts in stats.items()
        if facts
    }


def outline_of(inspection: Inspection, path: str, most: int) -> str:
    try:
        return cut(
            inspection.resolve(partial(contained, lambda: outline(read_whole(inspection.state, path)))), most
        )
    except (Absent, Unknown) as outcome:
        return str(outcome)


def digest_files(instruction: str, inspection: Inspection) -> Digest:
    """Files matter if the instruction names them or they are open; failing that, documents near the top."""
    state = inspection.state
    levels = ("~", "~/*", "~/*/*")
    nearby = _found(inspection, [f"{level}/{name}" for level in levels for name in ("*", ".~lock.*#")])
    opened = [_LOCK.sub(r"\1", path) for path in nearby if _LOCK.search(path)]
    nearby = sorted((path for path in nearby if not _LOCK.search(path)), key=lambda path: path.count("/"))
    written = [state.absolute(path) for path in _WRITTEN_PATH.findall(instruction)]
    named = _kinds(
        inspection, [*written, *(path for path in nearby if _is_named(path, instruction)), *opened][:100]
    )
    folders = [path for path, kind in named.items() if kind == "folder" and path != state.home]
    inside = _found(
        inspection, [f"{as_pattern(folder)}/{name}" for folder in folders for name in ("*", ".*", "*/*")]
    )
    kinds = named | _kinds(inspection, list(dict.fromkeys([*inside, *nearby]))[:LISTED_PATHS])

    files = [path for path, kind in named.items() if kind == "file"]
    others = [path for path, kind in kinds.items() if kind == "file" and path not in named]
    if not files:
        documents = [path for path in others if posixpath.splitext(path)[1].lower() in OFFICE_SUFFIXES]
        files = ([path for path in others if path in inside] or documents or others)[:3]
    files = files[:OUTLINED_FILES]
    for path in files:
        state.want_file(path)

    def shown(path: str) -> str:
        return printable(TargetPath(path, state.home).portable)

    listed = [f"{shown(path)}/" if kind == "folder" else shown(path) for path, kind in sorted(kinds.items())]
    lines = [f"~ is {state.home}. It holds: {', '.join(listed) or 'no visible file'}"]
    if len({*inside, *nearby}) > LISTED_PATHS:
        lines[0] += ", and more"
    for path in files:
        text = outline_of(inspection, path, OUTLINE_CHARACTERS // len(files))
        lines.append(f"\n{shown(path)}{' (open)' if path in opened else ''}:\n{text}")
    return Digest("\n".join(lines), files)


def open_windows(inspection: Inspection) -> list[str]:
    if inspection.state.live:
        from ira_dsl.checkers.desktop.screen import windows

        with suppress(Absent, Unknown):
            return [
                f"{each.app}: {each.title}" for each in inspection.resolve(lambda: windows(inspection.state))
            ]
    return []
