"""How applications spell values and keys, for the readers of their files and for the catalogue."""

import re
from typing import Any

from ira_dsl.checkers.values import Untyped, equal

_SIZE = re.compile(r"([0-9]{1,20})([bkmg])", re.IGNORECASE | re.ASCII)
# A member of a set is `Template['name']` in a path, and plain `name` as a node.
_MEMBER = re.compile(r"""/[^/\[]*+\[(?:'([^']*+)'|"([^"]*+)")\]""")


class VlcValue(Untyped):
    __slots__ = ()

    def as_bool(self) -> bool | None:
        """VLC reads a switch as a number, so the word `true` turns it off."""
        number = self.as_number()
        if number is not None:
            return number != 0
        return None if super().as_bool() is None else False


class Atom(Untyped):
    """A word of gimprc that is not quoted. `512M`, `524288k` and `536870912` are the same size."""

    __slots__ = ()

    def as_number(self) -> float | None:
        size = _SIZE.fullmatch(self)
        return int(size[1]) << 10 * "bkmg".index(size[2].lower()) if size else super().as_number()

    def same_as(self, other: Any) -> bool:
        if isinstance(other, str) and (_SIZE.fullmatch(self) or _SIZE.fullmatch(other)):
            return equal(self.as_number(), Atom(other).as_number())
        return super().same_as(other)


def plain_path(path: str) -> str:
    """Spell a path of LibreOffice's registry in one way."""
    return _MEMBER.sub(lambda member: f"/{member[1] or member[2] or ''}", "/" + path.strip("/"))
