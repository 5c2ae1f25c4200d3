import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from ira_dsl.checkers.files.isolation import isolated
from ira_dsl.outcomes import Unknown


def test_one_other_process_serves_call_after_call():
    assert isolated("it", os.getpid) == isolated("it", os.getpid) != os.getpid()


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda number: isolated("it", abs, -number), range(60))) == list(range(60))


def test_what_a_reader_prints_is_no_reply():
    assert isolated("it", os.write, 1, b"noise") == 5


@pytest.mark.parametrize(
    ("call", "message", "cause"),
    [
        ((bytearray, 2**31), "limit on memory", "target"),
        ((signal.raise_signal, signal.SIGPROF), "limit on time", "target"),
        ((os.abort,), "crashed its reader", "target"),
        ((signal.raise_signal, signal.SIGKILL), "ended with status -9", "judge"),
    ],
)
def test_a_reader_that_goes_wrong_harms_no_other(call, message, cause):
    with pytest.raises(Unknown, match=message) as raised:
        isolated("it", *call)
    assert raised.value.cause == cause
    assert isolated("it", abs, -1) == 1


def test_every_call_runs_against_the_clock():
    assert 7 < isolated("it", signal.getitimer, signal.ITIMER_PROF)[0] < 8.1
