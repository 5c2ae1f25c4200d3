"""A loop that looks for equal items, as in `for t in rows if t["Id"] == wanted`, goes by an index.

Only items for which the test is plainly false are skipped, so no outcome changes.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import is_not
from typing import Any, NamedTuple

from ira_dsl.checkers.core.index import Index
from ira_dsl.checkers.core.sets import Searchable
from ira_dsl.compiler.terms import Clause, Term, Variable, variables_in
from ira_dsl.engine.run import Run, attempt
from ira_dsl.outcomes import Absent, NoValue

_FEWEST_ITEMS = 8


class Join(NamedTuple):
    """The test is false unless each of `keys`, which depend on the item, equals its one of `wanted`."""

    keys: tuple[Term, ...]
    wanted: tuple[Term, ...]
    context: tuple[Variable, ...]
    """What else the keys depend on."""

    def narrowed(self, items: Any, bind: Callable[[Any], None], run: Run) -> Any:
        """Return the items that could pass the test, in order."""
        if run.exhaustive or not isinstance(items, list) or len(items) < _FEWEST_ITEMS:
            return items
        subject = (items, *map(run.variables.get, self.context))
        seen, scans, index = run.indexes.get((self.keys, run.state), (subject, 0, None))
        if any(map(is_not, seen, subject)):
            scans, index = 0, None
        if scans == Searchable.SCANS_BEFORE_INDEXING:
            index = Index(self._key_of(item, bind, run) for item in items)
        run.indexes[self.keys, run.state] = subject, scans + 1, index
        if index is None:
            return items
        return map(items.__getitem__, index.candidates(index.buckets(_values(self.wanted, run))))

    def _key_of(self, item: Any, bind: Callable[[Any], None], run: Run) -> list[Any] | NoValue:
        try:
            bind(item)
        except Absent as absent:
            return absent
        return _values(self.keys, run)


def _values(terms: Sequence[Term], run: Run) -> list[Any]:
    return [attempt(term.code, run) for term in terms]


def _equalities(test: Term) -> Iterator[Term]:
    if test.kind == "and":
        for part in test.children:
            yield from _equalities(part)
    elif test.role == "compare" and test.data.name == "==":
        yield test


def _join(bound: set[Variable], test: Term) -> Join | None:
    pairs = [
        (key, wanted)
        for equality in _equalities(test)
        for key, wanted in (equality.children, equality.children[::-1])
        if key.free & bound and wanted.free and not wanted.free & (key.free | bound)
    ]
    if not pairs:
        return None
    keys, wanted = zip(*pairs, strict=True)
    return Join(keys, wanted, tuple({variable for key in keys for variable in key.free} - bound))


def joins_in(loop: Term, *, in_any: bool = False) -> dict[int, Join]:
    """Find each `for` whose next step is a test of equality: an `if`, or the element of an `any`."""
    clauses: Sequence[Clause] = loop.data if loop.kind == "comprehension" else ()
    steps = [*clauses, Clause(None, loop.children[0])] if clauses and in_any else clauses
    found = {
        position: _join(set(variables_in(clause.pattern)), following.term)
        for position, (clause, following) in enumerate(pairwise(steps))
        if clause.pattern is not None and following.pattern is None
    }
    return {position: join for position, join in found.items() if join}
