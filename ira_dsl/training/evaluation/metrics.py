"""How well verdicts agree with labels. A figure that the counts do not define is None."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Any

_Z = NormalDist().inv_cdf(0.975)


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass
class Confusion:
    """Positive is success. An undecided state is in none of the four cells, and always counts as wrong."""

    tp: int = 0
    fp: int = 0
    tn: int = 0
    fn: int = 0
    undecided_right: int = 0
    undecided_wrong: int = 0

    def add(self, label: bool, verdict: str) -> None:
        if verdict == "undecided":
            cell = "undecided_right" if label else "undecided_wrong"
        elif verdict == "success":
            cell = "tp" if label else "fp"
        else:
            cell = "fn" if label else "tn"
        setattr(self, cell, getattr(self, cell) + 1)

    @property
    def undecided(self) -> int:
        return self.undecided_right + self.undecided_wrong

    @property
    def total(self) -> int:
        return self.tp + self.fp + self.tn + self.fn + self.undecided

    @property
    def _labelled_right(self) -> int:
        return self.tp + self.fn + self.undecided_right

    @property
    def accuracy(self) -> float | None:
        return _share(self.tp + self.tn, self.total)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval for the accuracy."""
        if (share := self.accuracy) is None:
            return None
        pull = _Z**2 / self.total
        centre, spread = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
        return max(0.0, (centre - spread) / (1 + pull)), min(1.0, (centre + spread) / (1 + pull))

    @property
    def precision(self) -> float | None:
        return _share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _share(self.tp, self._labelled_right)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.tp, self.tp + self.fp + self._labelled_right)

    @property
    def kappa(self) -> float | None:
        """Cohen's, with undecided as a third answer that no label gives."""
        right, total = self._labelled_right, self.total
        by_chance = (self.tp + self.fp) * right + (self.tn + self.fn) * (total - right)
        return _share((self.tp + self.tn) * total - by_chance, total**2 - by_chance)

    def to_json(self) -> dict[str, Any]:
        counts = ("total", "tp", "fp", "tn", "fn", "undecided")
        figures = ("accuracy", "interval", "precision", "recall", "f1", "kappa")
        return {name: getattr(self, name) for name in (*counts, *figures)}
