"""The judge's limits, as the probe enforces them."""

from .reply import Refusal


class Budget:
    """An amount that may not be passed. `complaint` follows the subject in the refusal."""

    def __init__(self, most: int, complaint: str) -> None:
        self.most = most
        self._complaint = complaint
        self._spent = 0

    def allow(self, amount: int, subject: str) -> None:
        if amount > self.most:
            raise Refusal("target", subject + self._complaint)

    def spend(self, amount: int, subject: str) -> None:
        """Add to a running total. What is refused costs nothing, so smaller things still fit."""
        self.allow(self._spent + amount, subject)
        self._spent += amount
