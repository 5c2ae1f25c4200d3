"""Syntax trees to checked rules: types, diagnostics, libraries and lint."""
