"""Built-ins on lists, sets and maps."""

import itertools
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cmp_to_key, reduce
from typing import Any, TypeVar

from ira_dsl.checkers.core.maps import look_up, make_map
from ira_dsl.checkers.core.operators import compute, order, within
from ira_dsl.checkers.core.sets import Distinct
from ira_dsl.checkers.declare import builtin
from ira_dsl.checkers.display import described, show
from ira_dsl.checkers.effort import make_room, spend
from ira_dsl.outcomes import Absent, in_one_trip

T = TypeVar("T")
K = TypeVar("K")


@builtin("len([1, 2]) == 2")
def len_(items: Sequence[Any]) -> int:
    """The number of items, characters or keys."""
    return len(items)


def _added(total: Any, item: Any) -> Any:
    spend()
    return compute("+", total, int(item) if isinstance(item, bool) else item)


@builtin("sum([1, 2]) == 3")
def sum_(items: Sequence[Any]) -> Any:
    """The total of numbers or of durations. `True` counts as 1."""
    if set(map(type, items)) <= {int, float, bool}:
        return _added(0, sum(items))
    return reduce(_added, items, timedelta() if isinstance(next(iter(items)), timedelta) else 0)


def _listed(items: Sequence[T]) -> list[T]:
    """A text makes its items as it is gone through."""
    if not isinstance(items, list):
        make_room(len(items))
    return list(items)


def _keyed(items: Sequence[T], key: Callable[[T], Any] | None) -> tuple[list[T], list[Any]]:
    """Return the items, and for each something that Python puts in the language's order."""
    listed = _listed(items)
    keys: list[Any] = in_one_trip(list, map(key, listed)) if key else listed
    kinds = set(map(type, keys))
    is_plain = kinds <= {int, float} or kinds in ({str}, {datetime})
    return listed, keys if is_plain else list(map(cmp_to_key(_paid_order), keys))


def _paid_order(left: Any, right: Any) -> int:
    spend()
    return order(left, right)


@builtin("sorted([2, 1]) == [1, 2]")
def sorted_(items: Sequence[T], key: Callable[[T], Any] | None = None, reverse: bool = False) -> list[T]:
    """The items in order; `key=lambda x: ...` says by what."""
    make_room(len(items))
    listed, keys = _keyed(items, key)
    return [listed[position] for position in sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)]


def _extreme(choose: Callable[..., int], items: Sequence[T], key: Callable[[T], Any] | None) -> T:
    listed, keys = _keyed(items, key)
    if not listed:
        raise Absent("there are no items to choose from")
    return listed[choose(range(len(keys)), key=keys.__getitem__)]


@builtin("min([2, 1]) == min(2, 1)")
def min_(items: Sequence[T], key: Callable[[T], Any] | None = None) -> T:
    """The least item."""
    return _extreme(min, items, key)


@builtin("max([2, 1]) == max(2, 1)")
def max_(items: Sequence[T], key: Callable[[T], Any] | None = None) -> T:
    """The greatest item."""
    return _extreme(max, items, key)


@builtin('zip([1], ["a"]) == [(1, "a")]')
def zip_(*lists: Sequence[Any]) -> list[Any]:
    """Items side by side; absent if the lengths differ. `zip(*rows)` transposes."""
    if len(set(map(len, lists))) > 1:
        raise Absent(f"the lists differ in length: {show([len(each) for each in lists])}")
    make_room(max(map(len, lists), default=0))
    spend(sum(map(len, lists)) // 2)
    return list(zip(*lists, strict=True))


@builtin('enumerate(["a"], 1) == [(1, "a")]')
def enumerate_(items: Sequence[T], start: int = 0) -> list[tuple[int, T]]:
    """Each item with its position."""
    make_room(len(items))
    return list(enumerate(items, start))


@builtin("range(1, 3) == [1, 2]")
def range_(start: int, stop: int | None = None, step: int = 1) -> list[int]:
    """Whole numbers up to, but without, the stop."""
    start, stop = (0, start) if stop is None else (start, stop)
    if step == 0:
        raise Absent("a range cannot have a step of 0")
    make_room(max((stop - start) // step, 0))
    return list(range(start, stop, step))


@builtin("reversed([1, 2]) == [2, 1]")
def reversed_(items: Sequence[T]) -> list[T]:
    """The items from last to first."""
    return _listed(items)[::-1]


@builtin("all(a <= b for a, b in pairwise([1, 2, 2]))")
def pairwise(items: Sequence[T]) -> list[tuple[T, T]]:
    """Each item with the next one."""
    make_room(len(items))
    return list(itertools.pairwise(items))


@builtin("only([n for n in [1, 2] if n > 1]) == 2")
def only(items: Sequence[T]) -> T:
    """The one item of a list; absent if there are none or several."""
    if len(items) != 1:
        raise Absent(f"expected exactly one item, found {len(items)}" + (f": {show(items)}" if items else ""))
    return next(iter(items))


@builtin("list(set([2, 1, 2])) == [2, 1]")
def list_(items: Sequence[T]) -> list[T]:
    """The items as a list."""
    return _listed(items)


@builtin("set([1, 2, 1]) == {2, 1}")
def set_(items: Sequence[T] = ()) -> Distinct[T]:
    """Each item once, in the order first seen. Sets ignore order in `==`, and have `<=`, `-`, `&`, `|`."""
    return Distinct(items)


@builtin('dict(zip(["a"], [1]))["a"] == 1')
def dict_(pairs: Sequence[tuple[K, T]]) -> dict[K, T]:
    """A map made from pairs, for look-ups between tables."""
    return make_map(pairs)


@builtin('[1, 1].count(1) == "aa".count("a")', name="sequence.count")
def count(items: Any, item: Any) -> int:
    """How often an item occurs in a list, or a piece in a text."""
    if isinstance(items, str):
        return items.count(item) if within(item, items) else 0
    return int(items.count(item))


@builtin('["a", "b"].index("b") == 1', name="sequence.index")
def index(items: Any, item: Any) -> int:
    """Where an item or a piece of text first occurs; absent if nowhere."""
    if isinstance(items, str):
        position = items.find(item) if within(item, items) else -1
    else:
        position = next(items.positions(item), -1)
    if position < 0:
        raise Absent(f"{described(item)} is not in {show(items if isinstance(items, str) else items.items)}")
    return position


@builtin('{"a": 1}.get("b", 0) == 0', name="map.get")
def get(mapping: dict[Any, T], key: Any, default: T | None = None) -> T | None:
    """The value of a key, or the default."""
    return next(iter(look_up(mapping, key)), default)


@builtin('{"a": 1}.keys() == ["a"]', name="map.keys")
def keys(mapping: dict[K, Any]) -> list[K]:
    """The keys."""
    return list(mapping)


@builtin('{"a": 1}.values() == [1]', name="map.values")
def values(mapping: dict[Any, T]) -> list[T]:
    """The values."""
    return list(mapping.values())


@builtin('{"a": 1}.items() == [("a", 1)]', name="map.items")
def items(mapping: dict[K, T]) -> list[tuple[K, T]]:
    """Each key with its value."""
    make_room(len(mapping))
    return list(mapping.items())
