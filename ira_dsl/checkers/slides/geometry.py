"""Where a shape is on its slide."""

import math
from typing import NamedTuple


class Box(NamedTuple):
    """A frame in points, before it is flipped and then turned clockwise about its centre."""

    left: float
    top: float
    width: float
    height: float
    rotation: float = 0
    flipped_across: bool = False
    flipped_down: bool = False

    @classmethod
    def between(cls, start: complex, end: complex) -> "Box":
        """Return the frame of a line. A point is `x + y * 1j`."""
        step = end - start
        left, top = min(start.real, end.real), min(start.imag, end.imag)
        return cls(left, top, abs(step.real), abs(step.imag), 0, step.real < 0, step.imag < 0)

    @classmethod
    def around(cls, boxes: "list[Box]") -> "Box | None":
        if not boxes:
            return None
        upright = [box.upright() for box in boxes]
        start = complex(min(box.left for box in upright), min(box.top for box in upright))
        return cls.between(start, complex(max(b.right for b in upright), max(b.bottom for b in upright)))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def center(self) -> complex:
        return complex(self.left + self.width / 2, self.top + self.height / 2)

    def centered_on(self, point: complex) -> "Box":
        return self._replace(left=point.real - self.width / 2, top=point.imag - self.height / 2)

    def turned(self, offset: complex) -> complex:
        """Return where an offset from the centre ends up once the frame is flipped and turned."""
        across = -offset.real if self.flipped_across else offset.real
        down = -offset.imag if self.flipped_down else offset.imag
        angle = math.radians(self.rotation)
        return complex(across, down) * complex(math.cos(angle), math.sin(angle))

    def upright(self) -> "Box":
        """Return the smallest unturned frame around this one."""
        if not self.rotation:
            return self
        corners = [self.turned(complex(self.width, height)) for height in (self.height, -self.height)]
        width, height = max(abs(each.real) for each in corners), max(abs(each.imag) for each in corners)
        return Box(0, 0, width, height).centered_on(self.center)

    def as_line(self) -> "Box":
        """Spell a straight line in one way: by its ends, whatever flips and turns it was stored with."""
        half = self.turned(complex(self.width, self.height) / 2)
        return Box.between(self.center - half, self.center + half)

    def overlaps(self, other: "Box") -> bool:
        one, two = self.upright(), other.upright()
        return one.left < two.right and two.left < one.right and one.top < two.bottom and two.top < one.bottom

    def placed(self, inner: "Box", outer: "Box") -> "Box":
        """Move a member from its group's own coordinates, `inner`, to the group's frame, `outer`."""
        across = outer.width / inner.width if inner.width else 1
        down = outer.height / inner.height if inner.height else 1
        offset = self.center - inner.center
        center = outer.center + outer.turned(complex(offset.real * across, offset.imag * down))
        # On its side, it takes its width from the group's height. Impress knows this of positive angles only.
        if self.rotation > 0 and 45 <= self.rotation % 180 < 135:
            across, down = down, across
        mirrored = outer.flipped_across != outer.flipped_down
        return Box(
            0,
            0,
            self.width * across,
            self.height * down,
            (outer.rotation + (-self.rotation if mirrored else self.rotation)) % 360,
            self.flipped_across != outer.flipped_across,
            self.flipped_down != outer.flipped_down,
        ).centered_on(center)
