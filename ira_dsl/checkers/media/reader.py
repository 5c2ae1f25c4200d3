"""What FFmpeg makes of a file. These functions run isolated."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ira_dsl.checkers.images.limits import PIXELS
from ira_dsl.outcomes import Absent

# FFmpeg's name for each demuxer that may run, and ours. Playlists, which name other files, are left out.
_FORMATS = {name: name for name in ("mp3", "wav", "flac", "ogg", "aac", "aiff", "avi", "flv", "asf", "mpeg")}
_FORMATS |= {"mov": "mp4", "matroska": "mkv", "mpegts": "ts"}
_OPTIONS = {"format_whitelist": ",".join(_FORMATS), "protocol_whitelist": "none"}
_HEADER = 4096
_UNSTATED_SIZES = (0, 0xFFFFFFFF)


class Source(NamedTuple):
    path: str
    data: bytes


class Summary(NamedTuple):
    format: str
    duration: float
    tags: dict[str, str]
    streams: list[dict[str, Any]]
    """The fields of each `Stream`."""


@contextmanager
def opened(source: Source) -> Iterator[Any]:
    import av

    try:
        # A stream with no name, so that the ending cannot sway the choice of format.
        with av.open(io.BytesIO(source.data), "r", options=_OPTIONS) as container:
            yield container
    except MemoryError:
        raise
    except (av.FFmpegError, OSError, ValueError, OverflowError) as error:
        reason = getattr(error, "strerror", None) or error
        raise Absent(f"{source.path} is broken, or is not audio or video: {reason}") from None


def _kind(stream: Any) -> str:
    is_cover = stream.type == "video" and stream.disposition & stream.disposition.attached_pic
    return "cover" if is_cover else stream.type


def first_stream(container: Any, kind: str, path: str) -> Any:
    for stream in container.streams:
        if _kind(stream) == kind:
            return stream
    raise Absent(f"{path} has no {kind}")


class _Tally:
    """What a stream's packets add up to, whatever its header claims."""

    def __init__(self) -> None:
        self.start, self.end, self.size = float("inf"), float("-inf"), 0
        self.digest = hashlib.sha256()

    def add(self, packet: Any) -> None:
        self.size += packet.size
        self.digest.update(packet)
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
            tick = float(packet.time_base)
            self.start = min(self.start, max(stamp, 0) * tick)
            self.end = max(self.end, (stamp + (packet.duration or 0)) * tick)

    @property
    def seconds(self) -> float:
        return max(0.0, self.end - self.start)


def summarize(source: Source) -> Summary:
    with opened(source) as container:
        tallies: dict[int, _Tally] = defaultdict(_Tally)
        for packet in container.demux():
            if packet.size:
                tallies[packet.stream.index].add(packet)
        streams = [each for each in container.streams if each.type in ("audio", "video", "subtitle")]
        played = [each for each in streams if _kind(each) in ("audio", "video")]
        duration = max((tallies[each.index].seconds for each in played), default=0)
        if not duration:
            raise Absent(f"{source.path} has nothing to play")
        real = _real_format(container, source.data)
        _refuse_truncated(source, real, container, max(tally.end for tally in tallies.values()))
        # Ogg keeps its tags on the stream.
        tags = {**(played[0].metadata if real == "ogg" else {}), **container.metadata}
        described = [_describe(each, tallies[each.index]) for each in streams]
    for stream in described:
        if stream["kind"] == "video":
            stream["width"], stream["height"] = read_frame(source, 0)[0]
            break
    readable = {_legible(key).lower(): _legible(value) for key, value in tags.items()}
    return Summary(real, round(duration, 3), readable, described)


def _legible(tag: str) -> str:
    """PyAV keeps bytes that are not UTF-8 as lone surrogates, which cannot be written out."""
    return tag.encode(errors="surrogateescape").decode(errors="replace")


def _real_format(container: Any, data: bytes) -> str:
    family = _FORMATS[container.format.name.partition(",")[0]]
    if family == "mp3" and container.streams.audio[0].codec_context.codec.canonical_name != "mp3":
        return "mp2"  # One demuxer reads all the layers of MPEG audio.
    if family == "mp4" and container.metadata.get("major_brand", "qt").strip() == "qt":
        return "mov"
    return "webm" if family == "mkv" and b"webm" in data[:64] else family


def _refuse_truncated(source: Source, real: str, container: Any, end: float) -> None:
    data, stated = source.data, (container.duration or 0) / 1e6
    if data.startswith(b"RIFF") and (size := int.from_bytes(data[4:8], "little")) not in _UNSTATED_SIZES:
        stated = end * size / len(data)
    elif real in ("aac", "mp2", "mpeg", "ts") or (real == "mp3" and not _counts_its_frames(data)):
        return  # Their length is only a guess from the bit rate.
    if stated - end > 0.25 + 0.02 * stated:
        raise Absent(f"{source.path} is cut short: it holds {end:.1f} of {stated:.1f} seconds")


def _counts_its_frames(mp3: bytes) -> bool:
    tag_size = sum(byte << 7 * place for place, byte in enumerate(mp3[9:5:-1])) if mp3[:3] == b"ID3" else 0
    return any(mark in mp3[tag_size : tag_size + _HEADER] for mark in (b"Xing", b"Info", b"VBRI"))


def _describe(stream: Any, tally: _Tally) -> dict[str, Any]:
    context, kind = stream.codec_context, _kind(stream)
    described = {
        "kind": kind,
        "codec": context.codec.canonical_name if context else "unknown",
        "bit_rate": round(tally.size * 8 / tally.seconds / 1000) if tally.seconds else None,
        "language": stream.language if stream.language != "und" else None,
        "digest": tally.digest.hexdigest(),
    }
    if context and kind == "audio":
        described |= {"channels": context.channels, "sample_rate": context.sample_rate}
    if context and kind in ("video", "cover"):
        described |= {"width": context.width, "height": context.height}
    if kind == "video" and stream.guessed_rate:
        described["fps"] = round(float(stream.guessed_rate), 2)
    return described


def read_frame(source: Source, seconds: float) -> tuple[tuple[int, int], bytes]:
    """Return the size and RGB bytes of what a player shows at that time."""
    with opened(source) as container:
        stream = first_stream(container, "video", source.path)
        if stream.codec_context:
            PIXELS.enforce(stream.codec_context.width * stream.codec_context.height, source.path)
        moment = (stream.start_time or 0) * stream.time_base + seconds
        if seconds:
            container.seek(int(moment / stream.time_base), stream=stream)
        shown = None
        for frame in container.decode(stream):
            if shown is not None and (frame.time is None or frame.time > moment + 1e-4):
                break
            shown = frame
        if shown is None:
            raise Absent(f"{source.path} has no picture at {seconds:g} seconds")
        picture = shown.to_image().rotate(shown.rotation, expand=True)
        return picture.size, picture.tobytes()
