"""What a probe's handler gives back."""

from typing import Any, Dict, Optional, Tuple

Reply = Tuple[Dict[str, Any], Optional[bytes]]
"""JSON facts, and bytes if there are any."""


class Refusal(Exception):
    """There is no reply. `problem` is `absent`, or the cause of an unknown: `target` or `judge`."""

    def __init__(self, problem: str, message: str) -> None:
        super().__init__(message)
        self.problem = problem
