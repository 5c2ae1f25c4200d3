import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ira_dsl
from ira_dsl.engine.cache import cached_proposal
from ira_dsl.engine.housekeeping import DAY, PROPOSALS, TRACES, Bounds
from ira_dsl.limits import MB
from tests.support.commands import run

pytestmark = pytest.mark.usefixtures("shop")


def stored(name, *, days=0.0, size=0, store=TRACES):
    path = store.folder() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        file.truncate(size)
    os.utime(path, (time.time() - days * DAY,) * 2)
    return path


def trace(number, day="2020-01-01", **options):
    return stored(f"{day}/000000-{number:010x}.trace", **options)


def test_the_days_first_trace_prunes_what_is_old_and_ours():
    old, recent = trace(1, days=31), trace(2, day="2020-01-02", days=29)
    leftover = stored("2020-01-01/.0123456789ab.partial", days=2)
    named = [stored(name, days=400) for name in ("mine.trace", "2020-01-03/mine.trace", f"kept/{old.name}")]
    fresh = Path(ira_dsl.load("task.ira").check("right").trace)
    assert not any(path.exists() for path in (old, leftover, old.parent))
    assert all(path.exists() for path in (recent, fresh, *named))


def test_later_traces_prune_only_once_enough_was_written():
    TRACES.note_written(trace(1))
    old = trace(2, days=40)
    TRACES.note_written(trace(3, size=60 * MB))
    assert old.exists()
    TRACES.note_written(trace(4, size=5 * MB))
    assert not old.exists()


def test_the_oldest_go_first_and_the_newest_are_spared():
    paths = [trace(number, days=number, size=900 * MB) for number in range(4)]
    TRACES.prune()
    assert [path.exists() for path in paths] == [True, True, False, False]
    TRACES.note_written(huge := trace(9, size=3000 * MB))
    assert [each.path for each in TRACES.files()] == [huge, paths[0]]


def test_many_can_prune_at_once():
    for number in range(300):
        trace(number, days=1 + number / 1000)
    with ThreadPoolExecutor(6) as pool:
        removed = list(pool.map(TRACES.prune, [Bounds(MB, 10, 30)] * 6))
    assert (sum(map(len, removed)), len(TRACES.files())) == (290, 10)


def test_the_cache_is_bounded_by_size_and_not_by_age():
    ancient = stored(f"{1:032x}.ira", days=900, store=PROPOSALS)
    large = stored(f"{2:032x}.ira", days=901, size=300 * MB, store=PROPOSALS)
    cached_proposal(["a"], Path("task.ira").read_text, bool)
    assert ancient.exists() and not large.exists()
    assert "Make tea cost 5." in run("cache", "list").stdout
    assert "removed 2 proposals" in run("cache", "prune", "--all").stdout


def test_the_commands_list_and_prune():
    assert "0 traces" in run("traces", "list").stdout
    run("check", "task.ira", "--target=right", "--before=before")
    trace(1, days=3)
    trace(2, days=1, size=2 * MB)
    listed = json.loads(run("traces", "list", "-n2", "--format=json").stdout)
    assert [each["summary"] for each in listed["files"]] == ["success: Make tea cost 5.", "unreadable"]
    assert listed["count"] == 3
    assert "removed 1 trace, 0 bytes" in run("traces", "prune", "--older-than=2").stdout
    assert "removed 1 trace, 2.0 MB" in run("traces", "prune", "--max-size=1").stdout
