"""Bounds on the work that one workbook can ask for."""

from ira_dsl.checkers.office.budget import Budget
from ira_dsl.limits import MB, Limit

SHEETS = Limit("sheets in a workbook", 2_000, "sheets")
CELLS = Limit("cells in a workbook", 2_500_000, "cells and rows")
STREAMED_SIZE = Limit("XML of a workbook's sheets", 256 * MB, "bytes")
KEPT_SIZE = Limit("XML of a workbook's sheets apart from their rows", 12 * MB, "bytes")
PARSED_ELEMENTS = Limit("XML elements of a workbook outside plain rows", 2_500_000, "elements")
CSV_SIZE = Limit("size of a CSV file", 64 * MB, "bytes")
RANGE_SIZE = Limit("cells in one range", 2_000_000, "cells")
RULES = Limit("conditional formats or validations on a sheet", 20_000, "ranges")
ODS_FORMULAS = Limit("formulas of an ods workbook", 8_000_000, "characters")
FORMULA_LENGTH = Limit("length of a spreadsheet formula", 32_000, "characters")
FORMULA_DEPTH = Limit("nesting of a spreadsheet formula", 100, "levels")
REFERENCED_CELLS = Limit("cells read for a workbook's charts, formats and validation", 4_000_000, "cells")
FRAGMENTS = Limit("steps to compare the merges and rules of a sheet", 2_000_000, "steps")


class Budgets:
    """What the readers of one workbook's sheets have used between them."""

    def __init__(self, path: str) -> None:
        self.cells, self.strings = Budget(CELLS, path), Budget(CELLS, path)
        self.streamed, self.kept = Budget(STREAMED_SIZE, path), Budget(KEPT_SIZE, path)
        self.elements, self.formulas = Budget(PARSED_ELEMENTS, path), Budget(ODS_FORMULAS, path)
