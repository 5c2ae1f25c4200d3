"""Limits on queries. They stand apart so that listing them does not load SQLite."""

from ira_dsl.limits import MB, Limit

STEPS = Limit("steps of an SQL query", 100_000_000, "steps")
ROWS = Limit("rows from an SQL query", 1_000_000, "rows")
RESULT_SIZE = Limit("size of an SQL result", 128 * MB, "bytes")
