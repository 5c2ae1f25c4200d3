"""The fixed texts of prompts, and how text from elsewhere is put into one."""

import hashlib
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
