"""Targets as callers give them: already open, or by address."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeAlias

from ira_dsl.targets.address import PathName as PathName
from ira_dsl.targets.address import open_target
from ira_dsl.targets.base import Target
from ira_dsl.targets.recording import Recording

TargetLike: TypeAlias = Target | PathName

connect = open_target


@contextmanager
def opened(target: TargetLike) -> Iterator[Target]:
    """A target that the caller opened stays open."""
    if isinstance(target, Target):
        yield target
    else:
        with open_target(target) as own:
            yield own


@contextmanager
def opened_if_given(target: TargetLike | None) -> Iterator[Target | None]:
    if target is None:
        yield None
    else:
        with opened(target) as each:
            yield each


def given_or_recorded(
    final: Target, initial: Target | None, answer: str | None
) -> tuple[Target | None, str | None]:
    """A trace brings its own initial state and answer, unless others are given."""
    if not isinstance(final, Recording):
        return initial, answer
    return initial or final.initial, final.answer if answer is None else answer


@contextmanager
def all_opened(targets: Sequence[TargetLike]) -> Iterator[list[Target]]:
    with ExitStack() as stack:
        yield [stack.enter_context(opened(target)) for target in targets]
