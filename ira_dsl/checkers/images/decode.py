"""Bytes to pixels, within limits."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps, UnidentifiedImageError, features

from ira_dsl.checkers.images.kinds import ImageFormat
from ira_dsl.checkers.images.limits import FRAMES, PIXELS, PIXELS_IN_PASSES
from ira_dsl.outcomes import Absent, Unknown

# Pillow warns of odd metadata, which is no concern of ours, and of sizes that we refuse anyway.
warnings.filterwarnings("ignore", module=r"PIL\.")

_NARROWEST = 64
# Pillow's plugins report damage in all of these ways.
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, LookupError, TypeError, RuntimeError, struct.error)


def _enforce_size(opened: Image.Image, name: str) -> None:
    # Each row has a cost of its own, so a sliver counts as a strip.
    PIXELS.enforce(max(opened.width, _NARROWEST) * max(opened.height, _NARROWEST), name)


@contextmanager
def _opened(data: bytes, kind: ImageFormat, name: str) -> Iterator[Image.Image]:
    if kind == "avif" and "avif" not in features.get_supported_modules():
        raise Unknown(f"{name} is an AVIF image, which this build of Pillow cannot read")
    try:
        opened = Image.open(io.BytesIO(data), formats=["PPM" if kind == "pnm" else kind.upper()])
        _enforce_size(opened, name)
        yield opened
    except (Image.DecompressionBombError, MemoryError, OverflowError):
        raise PIXELS.exceeded(name) from None
    except UnidentifiedImageError:
        raise Absent(f"{name} is a broken {kind} image: its header cannot be read") from None
    except _DAMAGE as error:
        raise Absent(f"{name} is a broken {kind} image: {error}") from None


def decode(data: bytes, kind: ImageFormat, name: str, frame: int = 0) -> Image.Image:
    """Return one frame, the right way up."""
    with _opened(data, kind, name) as opened:
        scans = data.count(b"\xff\xda") if opened.info.get("progressive") else 1
        PIXELS_IN_PASSES.enforce(opened.width * opened.height * (scans + frame), name)
        if frame:
            opened.seek(frame)
            _enforce_size(opened, name)
        opened.load()
        ImageOps.exif_transpose(opened, in_place=True)
        return opened


def count_frames(data: bytes, kind: ImageFormat, name: str) -> int:
    if kind in ("jpeg", "psd"):  # Pillow counts previews and layers as their frames.
        return 1
    with _opened(data, kind, name) as opened:
        # These two have no count in the header, and walking to the end takes time.
        if kind == "gif":
            FRAMES.enforce(data.count(b"\0,"), name)
        if kind == "tiff":
            try:
                opened.seek(FRAMES.most)
            except EOFError:
                pass
            else:
                raise FRAMES.exceeded(name)
        return int(getattr(opened, "n_frames", 1))


def as_shown(stored: Image.Image) -> Image.Image:
    """Return RGB, or RGBA if some of it can be seen through."""
    if stored.mode.startswith("I"):  # Converting 16 bits would clip them, not scale them.
        stored = stored.convert("I").point(lambda level: level / 257).convert("L")
    if stored.has_transparency_data:
        with_alpha = stored if stored.mode == "RGBA" else stored.convert("RGBA")
        if with_alpha.getchannel("A").getextrema() != (255, 255):
            return with_alpha
        stored = with_alpha
    return stored if stored.mode == "RGB" else stored.convert("RGB")
