"""Formulas in A1 notation: reading, moving and, for conditions and validation, evaluating them."""
