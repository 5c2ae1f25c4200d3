"""Patterns for the files in a folder or an archive."""

from fnmatch import fnmatchcase


class Pattern:
    """As in `.gitignore`: a bare name matches at any depth, and a folder covers what is in it."""

    def __init__(self, text: str) -> None:
        parts = [part for part in text.split("/") if part not in ("", ".")]
        if not parts or ".." in parts:
            raise ValueError('write a name or pattern inside it, such as "*.log" or "drafts/old.txt"')
        self._parts = parts if "/" in text.rstrip("/") else ["**", *parts]

    def covers(self, name: str) -> bool:
        names = name.split("/")
        reached = {0}
        for part in self._parts:
            if part == "**":
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if at < len(names) and _fits(names[at], part)}
            if not reached:
                return False
        return True


def _fits(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)
