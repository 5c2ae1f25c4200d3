"""The language's static types."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from ira_dsl.checkers.declare import Checked, Record

SEQUENCES = ("list", "set", "tuple")


class Type(NamedTuple):
    kind: str
    """A plain type's name, or `list`, `set`, `tuple`, `map`, `struct`, `record`, `function`, `variable`."""

    parts: tuple[Type, ...] = ()
    optional: bool = False
    labels: tuple[str, ...] = ()
    """A struct's field names, a variable's name, or the values of an enumeration."""

    record: Record | None = None
    checked: Checked | None = None
    whole: bool = False
    catalogue: str | None = None
    """For a settings key, the application whose catalogue lint looks it up in."""

    def __str__(self) -> str:
        return self._spelling() + ("?" if self.optional and self.kind not in ("any", "none") else "")

    def _spelling(self) -> str:
        if self.record:
            return self.record.name
        if self.kind == "struct":
            return "{" + ", ".join(f"{name}: {part}" for name, part in self.fields().items()) + "}"
        if self.labels:
            return "|".join(self.labels if self.kind == "variable" else (f'"{each}"' for each in self.labels))
        name = self.checked.name if self.checked else "key" if self.catalogue else self.kind
        return f"{name}[{', '.join(map(str, self.parts))}]" if self.parts else name

    def fields(self) -> dict[str, Type]:
        return dict(zip(self.labels, self.parts, strict=True))

    def size(self, most: int) -> int:
        """Count the parts at every level, but stop once past `most`: parts may be shared, and so double."""
        parts = [self]
        for part in parts:
            if len(parts) > most:
                break
            parts += part.parts
        return len(parts)

    def required(self) -> Type:
        return self._replace(optional=False)

    def element(self) -> Type | None:
        """Return what `for` would give, or None if the type cannot be gone through."""
        if self.kind in SEQUENCES:
            return join_all(self.parts)
        if self.kind == "map":
            return self.parts[0]
        return {"text": TEXT, "any": ANY, "never": NEVER}.get(self.kind)


ANY = Type("any")
NEVER = Type("never")
NONE = Type("none", optional=True)
BOOL = Type("bool")
NUMBER = Type("number")
WHOLE = Type("number", whole=True)
TEXT = Type("text")
DATE = Type("date")
DURATION = Type("duration")


def list_of(element: Type) -> Type:
    return Type("list", (element,))


def join(left: Type, right: Type) -> Type:
    """Return the narrowest type that holds the values of both."""
    if left == right:
        return left
    optional = left.optional or right.optional
    if left.kind in ("never", "none") or right.kind in ("never", "none"):
        kept = right if left.kind == "never" or (left.kind == "none" and right.kind != "never") else left
        return kept._replace(optional=optional)
    alike = (left.kind, left.record, len(left.parts)) == (right.kind, right.record, len(right.parts))
    if alike and (left.kind != "struct" or left.labels == right.labels):
        parts = tuple(map(join, left.parts, right.parts))
        if left.kind == "text" and left.required() != right.required():
            return TEXT._replace(optional=optional)
        return left._replace(parts=parts, optional=optional, whole=left.whole and right.whole)
    if left.kind in SEQUENCES and right.kind in SEQUENCES:
        return list_of(join_all(left.parts + right.parts))._replace(optional=optional)
    return ANY


def join_all(types: Iterable[Type]) -> Type:
    return reduce(join, types, NEVER)


def can_be_equal(left: Type, right: Type) -> bool:
    if left.kind in ("any", "never") or right.kind in ("any", "never"):
        return True
    if "none" in (left.kind, right.kind):
        return left.optional and right.optional
    if left.kind in SEQUENCES and right.kind in SEQUENCES:
        elements = join_all(left.parts), join_all(right.parts)
        return NONE in elements or can_be_equal(*elements)
    return left.kind == right.kind and left.record == right.record


def accepts(wanted: Type, found: Type, bound: dict[str, Type]) -> bool:
    """Could a value of type `found` be passed for `wanted`? Type variables are noted in `bound`."""
    if wanted.kind == "variable":
        bound[wanted.labels[0]] = join(bound.get(wanted.labels[0], NEVER), found)
        return True
    if wanted.kind == "any":
        return True
    if found.kind in ("any", "never"):
        return all(accepts(part, found, bound) for part in wanted.parts)
    if found.kind == "none":
        return wanted.optional
    if wanted.kind in ("list", "set"):
        element = found.element()
        takes_anything = wanted.parts[0].kind in ("any", "variable")
        fits = element is not None and (found.kind in SEQUENCES or takes_anything)
        return fits and accepts(wanted.parts[0], element or ANY, bound)
    if wanted.kind == "tuple" and found.kind == "list":
        return all(accepts(part, found.parts[0], bound) for part in wanted.parts)
    if wanted.record and found.record:
        return issubclass(found.record.cls, wanted.record.cls)
    if (wanted.kind, len(wanted.parts)) != (found.kind, len(found.parts)):
        return False
    return all(accepts(*pair, bound) for pair in zip(wanted.parts, found.parts, strict=True))


def substituted(template: Type, bound: dict[str, Type]) -> Type:
    if template.kind == "variable":
        known = bound.get(template.labels[0], NEVER)
        return join(known, NONE) if template.optional else known
    return template._replace(parts=tuple(substituted(part, bound) for part in template.parts))
