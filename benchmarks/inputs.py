"""Documents of a given size, made from a seed, and the same after LibreOffice has saved them."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from tests.support.office import convert

COLUMNS = 10

_WORDS = "amber basin cedar delta ember fjord grove harbour inlet juniper kelp lagoon meadow north orchard"


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS.split(), k=count)).capitalize()


def write_workbook(path: Path, cells: int) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill

    chance, book = random.Random(cells), Workbook()
    sheet = book.active
    sheet.append(["ID", "Day", "Place", "Note", "Units", "Price", "Share", "Paid", "Code", "Weight"])
    for cell in sheet[1]:
        cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="DDEEFF")
    for row in range(2, cells // COLUMNS + 1):
        day = date(2024, 1, 1) + timedelta(chance.randrange(700))
        numbers = [chance.randrange(500), round(chance.uniform(1, 900), 2), round(chance.random(), 4)]
        rest = [chance.choice(["yes", "no"]), f"C-{chance.randrange(10**5)}", chance.randrange(10**4) / 8]
        sheet.append([row, day, _words(chance, 1), _words(chance, 3), *numbers, *rest])
        sheet.cell(row, 6).number_format, sheet.cell(row, 7).number_format = "#,##0.00", "0.0%"
    book.save(path)


def write_deck(path: Path, slides: int) -> None:
    from pptx import Presentation
    from pptx.util import Cm

    chance, deck = random.Random(slides), Presentation()
    for _ in range(slides):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = _words(chance, 4)
        slide.placeholders[1].text = "\n".join(_words(chance, 6) for _ in range(5))
        slide.shapes.add_textbox(Cm(1), Cm(17), Cm(20), Cm(1)).text_frame.text = _words(chance, 5)
    deck.save(path)


def write_document(path: Path, pages: int) -> None:
    from docx import Document

    chance, document = random.Random(pages), Document()
    for _ in range(pages):
        document.add_heading(_words(chance, 4), level=2).paragraph_format.page_break_before = True
        for _ in range(6):
            paragraph = document.add_paragraph(_words(chance, 30) + ". ")
            paragraph.add_run(_words(chance, 3)).bold = True
            paragraph.add_run(f". {_words(chance, 25)}.")
    document.save(path)


_WRITERS: dict[str, Callable[[Path, int], None]] = {
    "xlsx": write_workbook,
    "pptx": write_deck,
    "docx": write_document,
}


def state_with(folder: Path, kind: str, size: int, saves: int = 0, saved_as: str | None = None) -> Path:
    """Return the file of a folder target, after `saves` saves by LibreOffice. It is made once."""
    path = folder / f"{kind}-{size}-{saves}" / "home/user" / f"file.{saved_as or kind}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        if saves:
            convert([state_with(folder, kind, size, saves - 1)], saved_as or kind, path.parent)
        else:
            _WRITERS[kind](path, size)
    return path


def root_of(file: Path) -> Path:
    return file.parents[2]
