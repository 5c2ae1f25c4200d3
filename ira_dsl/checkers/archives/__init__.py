"""Zip and tar archives, and single compressed files."""

from ira_dsl.checkers.archives import archive, changes

__all__ = ["archive", "changes"]
