"""Small images, PDFs, archives, recordings and databases, made on the spot."""

import io
import sqlite3
import subprocess
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ira_dsl.checkers.files.compare import differences, outline
from ira_dsl.checkers.state import Content
from ira_dsl.outcomes import Absent, Unknown
from tests.support.judging import judge, make_state
from tests.support.requirements import require_programs


def scene(seed: int = 0, size: tuple[int, int] = (240, 160)) -> Image.Image:
    """Something like a photograph: soft colours, hard edges and grain."""
    random = np.random.default_rng(seed)
    picture = Image.fromarray(random.integers(70, 200, (4, 6, 3), np.uint8)).resize(size, Image.BICUBIC)
    draw = ImageDraw.Draw(picture)
    for _ in range(25):
        corner = random.random(2) * size
        box = [*corner, *(corner + (0.04 + random.random(2) / 6) * size)]
        draw.ellipse(box, fill=tuple(int(level) for level in random.integers(50, 220, 3)))
    grain = random.normal(0, 2, (size[1], size[0], 1))
    return Image.fromarray(np.clip(np.asarray(picture) + grain, 0, 255).astype(np.uint8))


def white_slide(*lines: str) -> Image.Image:
    picture = Image.new("RGB", (960, 540), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(picture).text((80, 60 + 60 * row), line, "black", ImageFont.load_default(28))
    return picture


def saved(picture: Image.Image, kind: str = "PNG", **options) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def pdf_of_objects(objects: list[bytes]) -> bytes:
    """The first object is the catalogue, and the second the document's information."""
    body, offsets = b"%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n" % size + b"".join(b"%010d 00000 n \n" % at for at in offsets)
    trailer = b"trailer\n<</Size %d/Root 1 0 R/Info 2 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return body + table + trailer


def pdf_of(*pages: list[str], name: str = "Ada", drawing: str = "", rotate: int = 0) -> bytes:
    """A4 pages of lines. The first has a form field and a comment."""
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 3 0 R/AcroForm<</Fields[4 0 R]>>>>",
        "<</Title(Hall hire)>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<</Type/Annot/Subtype/Widget/FT/Tx/T(Name)/V({name})/DA(/Helv 12 Tf)/Rect[72 72 272 96]>>",
        "<</Type/Annot/Subtype/Text/Contents(Agreed)/Rect[300 72 320 92]>>",
    ]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for index, lines in enumerate(pages):
        stream = f"{drawing} BT /F 12 Tf 16 TL 72 770 Td " + "".join(f"({line}) ' " for line in lines) + "ET"
        annotations = "" if index else "/Annots[4 0 R 5 0 R]"
        objects += [
            f"<</Type/Page/Parent 3 0 R/MediaBox[0 0 595.28 841.89]/Rotate {rotate}/Resources{font}"
            f"/Contents {7 + 2 * index} 0 R{annotations}>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    return pdf_of_objects([each.encode() for each in objects])


def zip_of(files: dict[str, bytes | str], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, compression)
    return buffer.getvalue()


def parts_of(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replaced(data: bytes, part: str, old: str, new: str, times: int = -1) -> bytes:
    """Replace text in one part of a zip file, by default everywhere."""
    parts = parts_of(data)
    assert old.encode() in parts[part], f"{part} has no {old}"
    return zip_of(parts | {part: parts[part].replace(old.encode(), new.encode(), times)})


def tar_of(files: dict[str, bytes], compression: str = "") -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def database_of(script: str) -> bytes:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


def ffmpeg(folder: Path, arguments: str) -> None:
    """Starting is slow: give it many outputs at once."""
    require_programs("ffmpeg")
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments.split()], cwd=folder, check=True, timeout=120)


def damaged(data: bytes, count: int) -> Iterator[bytes]:
    """Copies that are cut short, or have a few bytes overwritten, mostly near the ends."""
    random = Random(len(data))
    for _ in range(count):
        copy = bytearray(data[: random.randrange(len(data))] if random.random() < 0.15 else data)
        for _ in range(random.randint(1, 4) if copy else 0):
            place = min(int(random.expovariate(1 / 120)), len(copy) - 1) * random.choice((1, 1, -1))
            copy[place] = random.choice((0, 255, random.randrange(256)))
        yield bytes(copy)


def read_or_refuse(name: str, data: bytes, copies: Iterable[bytes]) -> int:
    """Outline and compare each copy, and return how many were refused. Any other exception escapes."""
    original, refused = Content(f"/{name}", data), 0
    for copy in copies:
        content = Content(f"/{name}", copy)
        refused += outline(content).startswith("unreadable")
        with suppress(Absent, Unknown):
            list(differences(original, content))
    return refused


def verdict_on(condition: str, root: Path, files: dict, before: dict | None = None) -> str:
    """Return `STATUS: REASON` for a state made of these files."""
    initial = None if before is None else make_state(root / "before", before)
    result = judge(condition, make_state(root / "after", files), initial)
    return f"{result.status}: {result.reason}"
