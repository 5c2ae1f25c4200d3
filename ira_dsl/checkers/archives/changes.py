"""Archives in `unchanged`."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.archives.archive import SUFFIXES, Archive
from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.files.patterns import Pattern
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.state import Content

_OUTLINED_NAMES = 20


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    was, now = old.parse(Archive), new.parse(Archive)
    subject = f"archive({literal(new.path)})"
    if was.format != now.format:
        message = f"its format was {was.format}, is now {now.format}"
        yield Difference(message, None, f"{subject}.format == {literal(now.format)}")
    patterns = [Pattern(each.place) for each in selectors if each.place]
    before, after = set(was.names), set(now.names)
    for name in sorted(before | after):
        if any(pattern.covers(name) for pattern in patterns):
            continue
        if name not in after:
            yield Difference(f"{show(name)} is gone", f"./{name}", f"{literal(name)} not in {subject}.names")
        elif name not in before:
            yield Difference(f"{show(name)} is new", f"./{name}", f"{literal(name)} in {subject}.names")
        elif was.hashes.get(name) != now.hashes.get(name):
            yield Difference(f"{show(name)} has other bytes", f"./{name}")


def _outline(content: Content) -> str:
    found = content.parse(Archive)
    return f"{found.format} archive, {len(found.names):,} files: {literal(found.names[:_OUTLINED_NAMES])}"


declare_format(
    Format(
        name="an archive",
        claims=lambda content: content.suffix in SUFFIXES,
        differences=_differences,
        outline=_outline,
        places={
            "PATTERN": Doc("Files in it, as in a folder.", 'unchanged("~/letters.zip", ignore=["*.log"])')
        },
        properties={},
        validate_place=Pattern,
        suffixes=SUFFIXES,
    )
)
