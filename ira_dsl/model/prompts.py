"""The fixed texts of prompts, and how text from elsewhere is put into one."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path


@cache
def prompt_text(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def as_data(text: str) -> str:
    """Fence text from a target. It cannot close the fence, whose mark is made from its own hash."""
    mark = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]
    return f"<data {mark}>\n{text.encode(errors='backslashreplace').decode()}\n</data {mark}>"


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… ({len(text) - most:,} more characters)"


def screens_caption(initial: Sequence[bytes], final: bytes | None) -> str:
    """Say what a message's pictures are, if it has any."""
    screens = (("the initial screen", initial), ("the final screen, last", final))
    shown = [name for name, given in screens if given]
    return f"The pictures show {' and '.join(shown)}." if shown else ""
