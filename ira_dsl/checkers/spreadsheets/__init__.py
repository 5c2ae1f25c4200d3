"""Spreadsheets: xlsx, ods and csv fill one model, from which everything else is computed."""

from ira_dsl.checkers.spreadsheets import format, sheets

__all__ = ["format", "sheets"]
