"""Tells what a person chose from what applications write for themselves."""

import posixpath
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ira_dsl.checkers.display import literal
from ira_dsl.checkers.files.folders import is_litter
from ira_dsl.checkers.files.patterns import Pattern

_pattern = cache(Pattern)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _covered(path: str, patterns: Iterable[str]) -> bool:
    return any(_pattern(text).covers(path.lstrip("/")) for text in patterns)


def views_of(path: str, table: Literal["view", "extra"] = "view") -> dict[str, str]:
    """Return the expressions that tell what the file means, by their labels."""
    profile = posixpath.basename(posixpath.dirname(path).removesuffix("/Network"))
    filled = {"PATH": literal(path), "PROFILE": "" if profile == "Default" else literal(profile)}
    return {
        label.replace("NAME", posixpath.basename(path)): re.sub(
            "|".join(filled), lambda found: filled[found[0]], expression
        )
        for view in _table()[table]
        if _covered(path, view["files"]) and not _covered(path, view.get("except", ()))
        for label, expression in view["values"].items()
    }


def is_applications_own(path: str) -> bool:
    return _covered(path, _table()["own"])


def is_noise(path: str) -> bool:
    if is_litter(path.removeprefix("~")):
        return True
    return is_applications_own(path) and not _covered(path, _table()["chosen"]) and not views_of(path)
