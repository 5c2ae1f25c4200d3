"""Files and folders of any kind: what is there, and whether it still means what it did."""

from ira_dsl.checkers.files import limits, paths, unchanged

__all__ = ["limits", "paths", "unchanged"]
