"""Settings files, as `unchanged`, `diff` and the digest know them."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import show
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.settings.syntaxes import BY_SUFFIX, settings_of, syntax_of
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent, Unknown


def _claims(content: Content) -> bool:
    return syntax_of(content.path) is not None and not _objection(content)


def _objection(content: Content) -> str | None:
    """Many a `.conf` or `.list` is not INI. Read by its keys, it would lose order and repeated lines."""
    syntax = syntax_of(content.path)
    if syntax not in ("ini", "desktop"):
        return None
    try:
        settings = settings_of(content, syntax)
    except (Absent, Unknown) as outcome:
        return str(outcome).removeprefix(f"{content.path} is not valid {syntax}: ")
    if settings.stray_line:
        return f"line {settings.stray_line} is not key = value"
    return next((f"line {line} sets {show(key)} again" for key, line in settings.repeated.items()), None)


def _differences(old: Content, new: Content, ignore: Sequence[Selector]) -> Iterator[Difference]:
    from ira_dsl.checkers.settings.changes import differences

    return differences(old, new, ignore)


def _outline(content: Content) -> str:
    from ira_dsl.checkers.settings.changes import outline

    return outline(content)


def _validate_place(place: str) -> None:
    if not place.strip():
        raise ValueError("name a key, a group of keys, or a pattern with *")


declare_format(
    Format(
        name="a settings file",
        claims=_claims,
        differences=_differences,
        outline=_outline,
        places={
            "KEY": Doc(
                "A key, with all that is below it.", 'unchanged("~/settings.json", ignore=["editor.tabSize"])'
            ),
            "PATTERN": Doc(
                "Keys, with * for any characters.", 'unchanged("~/settings.json", ignore=["*.tab*"])'
            ),
        },
        properties={},
        validate_place=_validate_place,
        suffixes=frozenset(BY_SUFFIX),
        objection=_objection,
    )
)
