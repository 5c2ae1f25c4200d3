"""Stated limits. One that a single module enforces is declared in that module."""

from ira_dsl.outcomes import Cause, Unknown

MB = 1024 * 1024

DECLARED: list["Limit"] = []


class Limit:
    """A bound on input, listed in the reference. Going past it is `unknown`, never a pass."""

    def __init__(self, name: str, most: int, unit: str, cause: Cause = "target") -> None:
        self.name, self.most, self.unit = name, most, unit
        self.cause: Cause = cause
        DECLARED.append(self)

    def __str__(self) -> str:
        return f"{self.most // MB:,} MB" if self.unit == "bytes" else f"{self.most:,} {self.unit}"

    def exceeded(self, subject: str) -> Unknown:
        return Unknown(f"{subject} is past the limit on {self.name} ({self})", self.cause)

    def enforce(self, amount: float, subject: str) -> None:
        if amount > self.most:
            raise self.exceeded(subject)


FILE_SIZE = Limit("file size", 256 * MB, "bytes")
EVIDENCE_SIZE = Limit("evidence in one round trip", 768 * MB, "bytes")
UNPACKED_SIZE = Limit("unpacked size", 512 * MB, "bytes")
ARCHIVE_MEMBERS = Limit("members of an archive", 100_000, "members")
LISTED_PATHS = Limit("paths in a pattern or folder", 100_000, "paths")
NESTING = Limit("nesting", 200, "levels")
