"""Slide decks: pptx and odp, read into one model."""

from ira_dsl.checkers.slides.format import DECK
from ira_dsl.checkers.slides.opening import deck, slide

__all__ = ["DECK", "deck", "slide"]
