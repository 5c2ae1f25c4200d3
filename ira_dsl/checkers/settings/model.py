"""What every reader of a settings file gives."""

from collections.abc import Iterator, Mapping
from enum import Enum
from types import MappingProxyType
from typing import Any

from ira_dsl.limits import NESTING, Limit

SETTINGS_ENTRIES = Limit("values in a settings file", 1_000_000, "values")
KEY_LENGTH = Limit("a key that has settings below it", 1_000, "characters")


class Missing(Enum):
    """No value at all, which is not the same as null."""

    MISSING = "absent"

    def __repr__(self) -> str:
        return self.value


MISSING = Missing.MISSING


class Broken(ValueError):
    """The bytes are not of the format. The message says where."""

    @classmethod
    def at(cls, text: str, offset: int, problem: str) -> "Broken":
        line = text.count("\n", 0, offset) + 1
        return cls(f"line {line}: {problem}")


class Settings:
    """A file whose keys are flat names. Formats with sections or nesting override both methods."""

    stray_line = 0
    """The first line that may be no setting at all, or 0."""

    repeated: Mapping[str, int] = MappingProxyType({})
    """The keys that are set again where that may add to them, with the line."""

    def __init__(self, data: Any) -> None:
        self.data = data

    def get(self, key: str) -> Any:
        """Return the value, or `MISSING`."""
        return self.data.get(key, MISSING)

    def entries(self) -> Iterator[tuple[str, Any]]:
        """Yield every innermost value, with a key that `get` reads it by."""
        yield from self.data.items()


class PathSettings(Settings):
    """A file whose keys are paths. A folder's key gives a map of what is below it."""

    def get(self, key: str) -> Any:
        if key in self.data:
            return self.data[key]
        folder = key.rstrip("/") + "/"
        below = {name[len(folder) :]: value for name, value in self.data.items() if name.startswith(folder)}
        return below or MISSING


def enforce_shape(data: Any, path: str) -> None:
    """Refuse what is too deep or too large to walk. A part that occurs twice counts twice."""
    level, depth, count = [data], 0, 0
    while level := [each for each in level if type(each) is dict or type(each) is list]:
        depth += 1
        count += sum(map(len, level))
        NESTING.enforce(depth, path)
        SETTINGS_ENTRIES.enforce(count, path)
        level = [item for each in level for item in (each.values() if type(each) is dict else each)]
