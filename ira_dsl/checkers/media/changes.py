"""Audio and video in `unchanged`."""

from collections.abc import Iterator, Sequence

from ira_dsl.checkers.declare import Doc
from ira_dsl.checkers.display import literal, show
from ira_dsl.checkers.formats import Difference, Format, Selector, declare_format
from ira_dsl.checkers.media.recording import PROMISES, Media, Stream
from ira_dsl.checkers.state import Content

# Whatever writes the file sets these.
_BOOKKEEPING = frozenset(
    {"encoder", "encoded_by", "major_brand", "minor_version", "compatible_brands", "creation_time", "tlen"}
)
_SAMPLED_FRAMES = 8


def _parse_tag(text: str) -> str:
    kind, _, name = text.partition(" ")
    if kind != "tag" or not name:
        raise ValueError('write "tag title", "tags", "audio" or "video"')
    return name.lower()


def _differences(old: Content, new: Content, selectors: Sequence[Selector]) -> Iterator[Difference]:
    was, now = old.parse(Media), new.parse(Media)
    subject = f"media({literal(new.path)})"
    ignored = {each.property for each in selectors if each.place is None}
    if was.format != now.format:
        message = f"its format was {was.format}, is now {now.format}"
        yield Difference(message, None, f"{subject}.format == {literal(now.format)}")
    skipped = _BOOKKEEPING | {_parse_tag(each.place) for each in selectors if each.place}
    for name in () if "tags" in ignored else sorted((was.tags.keys() | now.tags.keys()) - skipped):
        if (before := was.tags.get(name)) != (after := now.tags.get(name)):
            condition = f"{subject}.tags.get({literal(name)}) == {literal(after)}"
            yield Difference(
                f"tag {show(name)} was {show(before)}, is now {show(after)}", f"tag {name}", condition
            )
    for kind, selector in (("audio", "audio"), ("video", "video"), ("subtitle", None), ("cover", "tags")):
        if selector not in ignored and (change := _stream_change(was, now, kind)):
            yield Difference(change, selector)


def _shape(stream: Stream) -> tuple[int | None, ...]:
    return stream.width, stream.height, stream.channels


def _stream_change(was: Media, now: Media, kind: str) -> str | None:
    """The first track of sound or video may have been encoded again; others must be copies."""
    before, after = ([each for each in media.streams if each.kind == kind] for media in (was, now))
    if list(map(_shape, before)) != list(map(_shape, after)):
        return f"its {kind} was {show(before)}, is now {show(after)}"
    rewritten = [index for index, each in enumerate(before) if each.digest != after[index].digest]
    if rewritten == [0] and kind == "audio":
        finding = now.sounds_like(was)
        return None if finding.holds else f"its sound differs: {finding.detail.rpartition(': ')[2]}"
    if rewritten and (rewritten != [0] or kind != "video"):
        return f"its {kind} differs"
    if before and kind in ("audio", "video") and abs(was.duration - now.duration) > 0.25:
        return f"it lasted {was.duration:g} seconds, now {now.duration:g}"
    for sample in range(_SAMPLED_FRAMES if rewritten else 0):
        seconds = min(was.duration, now.duration) * (sample + 0.5) / _SAMPLED_FRAMES
        if not now.frame(seconds).looks_like(was.frame(seconds)).holds:
            return f"its picture differs at {seconds:.1f} seconds"
    return None


def _outline(content: Content) -> str:
    found = content.parse(Media)
    tags = {name: value for name, value in found.tags.items() if name not in _BOOKKEEPING}
    return f"{found.format}, {found.duration:g} seconds, streams {show(found.streams)}, tags {show(tags)}"


def _example(selector: str) -> str:
    return f'unchanged("~/clip.mp4", ignore=["{selector}"])'


declare_format(
    Format(
        name="audio or video",
        claims=lambda content: content.suffix in PROMISES,
        differences=_differences,
        outline=_outline,
        places={"tag NAME": Doc("One tag.", _example("tag title"))},
        properties={
            "tags": Doc("All tags, and the cover.", _example("tags")),
            "audio": Doc("The sound.", _example("audio")),
            "video": Doc("The picture.", _example("video")),
        },
        validate_place=_parse_tag,
        suffixes=frozenset(PROMISES),
    )
)
