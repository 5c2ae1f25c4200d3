"""`deck` and `slide`: from a file to the model, by the reader for its format."""

from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.office.package import COMPOUND_FILE, Package
from ira_dsl.checkers.slides.model import Deck, Slide
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Unknown

PPTX_SUFFIXES = frozenset({".pptx", ".pptm", ".ppsx", ".potx"})
ODP_SUFFIXES = frozenset({".odp", ".otp"})


def read_deck(content: Content) -> Deck:
    if content.data.startswith(COMPOUND_FILE) and content.suffix not in PPTX_SUFFIXES | ODP_SUFFIXES:
        raise Unknown(f"{content.path} is in a binary Office format, which cannot be read")
    package = content.parse(Package)
    if content.suffix in ODP_SUFFIXES or (content.suffix not in PPTX_SUFFIXES and "mimetype" in package):
        from ira_dsl.checkers.slides.odp.deck import read_odp

        stored = read_odp(package)
    else:
        from ira_dsl.checkers.slides.pptx.deck import read_pptx

        stored = read_pptx(package)
    return Deck(stored, content)


@builtin('len(deck("~/talk.pptx").slides) == 3')
def deck(state: State, path: str) -> Deck:
    """A pptx or odp presentation."""
    found, initial = state.read(path).parse(read_deck), state.initial
    if initial is not None and initial is not state:
        found.read_initial = lambda: deck(initial, path)
    return found


@builtin('slide("~/talk.pptx", "Results").number == 2')
def slide(state: State, path: str, n: int | str) -> Slide:
    """A slide by its number from 1, or by its title."""
    return deck(state, path).slide(n)
