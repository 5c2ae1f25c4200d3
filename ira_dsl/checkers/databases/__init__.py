"""SQLite databases."""

from ira_dsl.checkers.databases import changes, limits
from ira_dsl.checkers.databases.query import read_database, sql

__all__ = ["changes", "limits", "read_database", "sql"]
