"""The part of the language that reads no file: collections, text, numbers, dates and special forms."""

from ira_dsl.checkers.core import dates, forms, lists, numbers, patterns, text

__all__ = ["dates", "forms", "lists", "numbers", "patterns", "text"]
