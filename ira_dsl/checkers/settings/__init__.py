"""Settings files of every format, and the catalogue of what applications keep in them."""

from ira_dsl.checkers.settings import builtins, catalogue, format

__all__ = ["builtins", "catalogue", "format"]
