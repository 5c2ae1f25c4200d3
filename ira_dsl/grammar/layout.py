"""Lays text out in lines: a group is written on one line if it fits, and else breaks at each of its gaps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

WIDTH = 110
INDENT = 4


@dataclass
class Gap:
    """A place to break. Comments are kept at gaps, and force the break."""

    flat: str = " "
    trailing: str = ""
    own_lines: tuple[str, ...] = ()
    is_forced: bool = False


@dataclass
class Group:
    parts: Layout


@dataclass
class Indented:
    parts: Layout


Layout: TypeAlias = "str | Gap | Group | Indented | list[Layout]"
_Pending: TypeAlias = tuple[Layout, int, bool]


def _leaves(layout: Layout) -> Iterator[str | Gap]:
    stack = [layout]
    while stack:
        part = stack.pop()
        if isinstance(part, list):
            stack += reversed(part)
        elif isinstance(part, Group | Indented):
            stack.append(part.parts)
        else:
            yield part


def _fits(group: Group, rest: list[_Pending], room: int) -> bool:
    for leaf in _leaves(group):
        if isinstance(leaf, Gap) and (leaf.is_forced or leaf.trailing or leaf.own_lines):
            return False
        room -= len(leaf.flat if isinstance(leaf, Gap) else leaf)
        if room < 0:
            return False
    for leaf in (leaf for layout, _, _ in reversed(rest) for leaf in _leaves(layout)):
        if isinstance(leaf, Gap) or room < 0:
            break
        room -= len(leaf)
    return room >= 0


def render(layout: Layout) -> str:
    pieces: list[str] = []
    stack: list[_Pending] = [(layout, 0, False)]
    column = 0
    while stack:
        part, indent, is_flat = stack.pop()
        if isinstance(part, list):
            stack += [(each, indent, is_flat) for each in reversed(part)]
        elif isinstance(part, Indented):
            stack.append((part.parts, indent + INDENT, is_flat))
        elif isinstance(part, Group):
            stack.append((part.parts, indent, is_flat or _fits(part, stack, WIDTH - column)))
        elif isinstance(part, Gap) and not is_flat:
            pieces.append(f"  {part.trailing}" if part.trailing else "")
            pieces += [f"\n{' ' * indent}{line}" for line in (*part.own_lines, "")]
            column = indent
        else:
            pieces.append(part.flat if isinstance(part, Gap) else part)
            column += len(pieces[-1])
    return "".join(pieces)
