"""The `media` record and its streams."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, cast

from ira_dsl.checkers.declare import Doc, Finding, builtin, member, record
from ira_dsl.checkers.files.isolation import isolated
from ira_dsl.checkers.files.names import refuse_misnamed
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.media import reader
from ira_dsl.checkers.media.sound import fault_in_sound
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent

MediaFormat = Literal[
    "mp3",
    "mp2",
    "wav",
    "flac",
    "ogg",
    "aac",
    "aiff",
    "mp4",
    "mov",
    "mkv",
    "webm",
    "avi",
    "flv",
    "asf",
    "mpeg",
    "ts",
]

# The formats that each ending may hold. ".ts" is left to TypeScript.
_OWN_NAMES = ("mp3", "wav", "flac", "aac", "aiff", "webm", "avi", "flv", "mpeg")
PROMISES: dict[str, tuple[str, ...]] = {
    **{f".{name}": (name,) for name in _OWN_NAMES},
    **dict.fromkeys((".ogg", ".oga", ".ogv", ".opus"), ("ogg",)),
    **dict.fromkeys((".mp4", ".m4a", ".m4v", ".3gp"), ("mp4",)),
    **dict.fromkeys((".mkv", ".mka"), ("mkv", "webm")),
    **dict.fromkeys((".wmv", ".wma"), ("asf",)),
    ".mov": ("mov",),
    ".mpg": ("mpeg", "ts"),
}


@record("stream", 'media("~/clip.mp4").video')
@dataclass(frozen=True)
class Stream:
    """A track of a recording. Fields that do not apply are None."""

    kind: Annotated[
        Literal["audio", "video", "subtitle", "cover"], Doc("What it is.", 'stream.kind == "video"')
    ]
    codec: Annotated[str, Doc("FFmpeg's name: h264, vp9, aac, mp3, opus.", 'stream.codec == "h264"')]
    bit_rate: Annotated[int | None, Doc("The mean, in kb/s.", "stream.bit_rate < 500")]
    language: Annotated[str | None, Doc('Such as "eng".', "stream.language == None")]
    digest: str = field(repr=False)
    width: Annotated[int | None, Doc("As shown, after any rotation.", "stream.width == 64")] = None
    height: Annotated[int | None, Doc("Likewise.", "stream.height == 48")] = None
    fps: Annotated[float | None, Doc("Frames a second.", "stream.fps == 5")] = None
    channels: Annotated[int | None, Doc("1 is mono.", 'media("~/clip.mp4").audio.channels == 1')] = None
    sample_rate: Annotated[int | None, Doc("In Hz.", 'media("~/clip.mp4").audio.sample_rate == 22050')] = None

    def __str__(self) -> str:
        if self.kind == "audio":
            return f"{self.codec} audio, {self.channels} channels at {self.sample_rate} Hz"
        return f"{self.codec} {self.kind}" + (f", {self.width} x {self.height}" if self.width else "")


@record("media", 'media("~/clip.mp4")')
class Media:
    """Audio or video. Two are equal when their streams are copies, whatever the tags."""

    def __init__(self, content: Content) -> None:
        self._source = reader.Source(content.path, content.data)
        self._summary = isolated(content.path, reader.summarize, self._source)

    def __str__(self) -> str:
        return self._source.path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Media) and self._digests() == other._digests()

    def __hash__(self) -> int:
        return hash(self._digests())

    def _digests(self) -> tuple[str, ...]:
        return tuple(stream.digest for stream in self.streams if stream.kind != "cover")

    def _first(self, kind: str) -> Stream | None:
        return next((stream for stream in self.streams if stream.kind == kind), None)

    @property
    @member('media.format == "mp4"')
    def format(self) -> MediaFormat:
        """What its bytes are; m4a is mp4."""
        return cast(MediaFormat, self._summary.format)

    @property
    @member("abs(media.duration - 3) < 0.5")
    def duration(self) -> float:
        """In seconds. Encoders add a little."""
        return self._summary.duration

    @property
    @member('media.tags["title"] == "Chimes"')
    def tags(self) -> dict[str, str]:
        """By lower-case name: title, artist, album, album_artist, date, track, genre, comment."""
        return self._summary.tags

    @property
    @member('[each.kind for each in media.streams] == ["video", "audio"]')
    def streams(self) -> list[Stream]:
        """All its tracks."""
        return [Stream(**fields) for fields in self._summary.streams]

    @property
    @member('media.audio.codec == "aac"')
    def audio(self) -> Stream | None:
        """The first sound track, or None."""
        return self._first("audio")

    @property
    @member('media("~/clip.mp3").video == None')
    def video(self) -> Stream | None:
        """The first video track, or None."""
        return self._first("video")

    @member("media.frame(1.5).width == 64")
    def frame(self, seconds: float) -> Image:
        """The picture shown at that time. Compare two with `.looks_like(other)`."""
        if not 0 <= seconds <= self.duration:
            raise Absent(f"{self} lasts {self.duration:g} seconds, so has no picture at {seconds:g}")
        shown = isolated(str(self), reader.read_frame, self._source, seconds)
        return Image.of_rgb(*shown, f"{self} at {seconds:g} seconds", lossy=True)

    @member('media("~/clip.mp3").sounds_like(media)')
    def sounds_like(self, original: "Media", start: float = 0, end: float | None = None) -> Finding:
        """The same sound as all of it, or as the part between two times, in any encoding and volume?"""
        if not 0 <= start < min(original.duration, original.duration if end is None else end):
            raise Absent(f"{original} lasts {original.duration:g} seconds, so has no such part")
        whole = not start and end is None
        end = None if end is None else min(end, original.duration + 1)
        copied = self.audio and original.audio and self.audio.digest == original.audio.digest
        if not (whole and copied and abs(self.duration - original.duration) < 0.2) and (
            fault := isolated(str(self), fault_in_sound, self._source, original._source, start, end)
        ):
            return Finding(False, f"{self} does not sound like {original}: {fault}")
        return Finding(True, f"{self} sounds like {original}")


@builtin('media("~/clip.mp3").format == "mp3"')
def media(state: State, path: str) -> Media:
    """An audio or video file. One that is broken, or not in the format that its name says, fails."""
    content = state.read(path)
    found = content.parse(Media)
    if found.format not in PROMISES.get(content.suffix, (found.format,)):
        refuse_misnamed(state, content, found.format)
    return found
