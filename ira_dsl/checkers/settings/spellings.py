"""How applications spell values and keys, for the readers of their files and for the catalogue."""

import re
from typing import Any

from ira_dsl.checkers.values import Untyped, equal

_SIZE = re.compile(r"([0-9]{1,20})([bkmg])", re.IGNORECASE | re.ASCII)
# A member of a set is `Template['name']` in a path, and plain `name` as a node.
_MEMBER = re.compile(r"""/[^/\[]*+\[(?:'([^']*+)'|"([^"]*+)")\]""")


class _Printed(Untyped):
    """A value that its application reads as a number where it can, and writes back with six decimals."""

    __slots__ = ()

    def same_as(self, other: Any) -> bool:
        numbers = [type(self)(each).as_number() for each in (self, other) if isinstance(each, str)]
        return equal(*numbers) if len(numbers) == 2 and None not in numbers else super().same_as(other)


class VlcValue(_Printed):
    __slots__ = ()

    def as_number(self) -> float | None:
        """VLC keeps single precision, so 122.8 is written as 122.800003."""
        number = super().as_number()
        return float(f"{number:.7g}") if isinstance(number, float) else number

    def as_bool(self) -> bool | None:
        """VLC reads a switch as a number, so the word `true` turns it off."""
        number = self.as_number()
        if number is not None:
            return number != 0
        return None if super().as_bool() is None else False


class Atom(_Printed):
    """A word of gimprc that is not quoted. `512M`, `524288k` and `536870912` are the same size."""

    __slots__ = ()

    def as_number(self) -> float | None:
        size = _SIZE.fullmatch(self)
        return int(size[1]) << 10 * "bkmg".index(size[2].lower()) if size else super().as_number()


def plain_path(path: str) -> str:
    """Spell a path of LibreOffice's registry in one way."""
    return _MEMBER.sub(lambda member: f"/{member[1] or member[2] or ''}", "/" + path.strip("/"))
