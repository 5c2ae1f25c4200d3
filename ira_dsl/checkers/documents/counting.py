"""Counting the items of a list."""

_DEEPEST = 9


class Count:
    """How far one list has come, at each depth."""

    def __init__(self) -> None:
        self._reached: list[int] = []

    def next(self, depth: int, first: int, restart: int | None = None) -> int:
        """Count an item. The levels below it begin again, and one that it skips counts as begun."""
        depth = min(max(depth, 0), _DEEPEST)
        reached = self._reached[: depth + 1] + [1] * (depth - len(self._reached))
        following = reached[depth] + 1 if len(reached) > depth else first
        self._reached = [*reached[:depth], following if restart is None else restart]
        return self._reached[-1]
