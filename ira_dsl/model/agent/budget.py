"""What the agent may spend on one condition."""

import os
from typing import NamedTuple

from ira_dsl.outcomes import UsageError


class Budget(NamedTuple):
    steps: float = 30
    tokens: float = 200_000
    seconds: float = 600

    @classmethod
    def from_environment(cls) -> "Budget":
        given = {}
        for unit in cls._fields:
            if text := os.environ.get(variable := f"IRA_AGENT_{unit.upper()}"):
                if not text.isdecimal() or int(text) == 0:
                    raise UsageError(f"{variable} must be a whole number above 0")
                given[unit] = int(text)
        return cls(**given)

    def used_up_by(self, spent: "Budget") -> str | None:
        """Name what has run out."""
        units = zip(self._fields, self, spent, strict=True)
        return next((f"{most:,} {unit}" for unit, most, used in units if used >= most), None)
