"""Runs a reader in another process, where time and memory can be bounded and a crash harms nothing.

PDFium, FFmpeg, SQLite, libxml2 and the decompressors cannot be interrupted, and a small file can make them
work for hours. Processes are reused, one for each thread at work, and end when their parent does.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, ParamSpec, TypeVar, cast

from ira_dsl.checkers.files.limits import READER_MEMORY, READER_TIME
from ira_dsl.outcomes import NoValue, Unknown

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_CRASHES = (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGTRAP, -signal.SIGFPE)


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, subject: str, *request: object) -> Any:
        try:
            pickle.dump(request, self._requests)
            self._requests.flush()
            return pickle.load(self._replies)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            status = self._process.wait()
        if status == -signal.SIGPROF:
            raise READER_TIME.exceeded(subject)
        if status in _CRASHES:
            raise Unknown(f"{subject} crashed its reader, or needs more than {READER_MEMORY}", "target")
        raise Unknown(f"the process that read {subject} ended with status {status}")

    def stop(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError), self._process:
            pass


_idle: list[_Worker] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _take_worker() -> _Worker:
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive():
            worker.stop()
        return worker
    return _Worker()


def isolated(
    subject: str, reader: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a module-level function. `subject` names the file when a limit is passed."""
    worker = _take_worker()
    try:
        reply = worker.call(subject, READER_TIME.most, reader, args, kwargs)
    except BaseException:
        worker.stop()
        raise
    _idle.append(worker)
    if isinstance(reply, MemoryError):
        raise READER_MEMORY.exceeded(subject)
    if isinstance(reply, Exception):
        raise reply
    return cast(Result, reply)


def serve() -> None:
    import resource

    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for a reply.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower limit is in force, or the system has none to set.
        resource.setrlimit(resource.RLIMIT_DATA, (READER_MEMORY.most, READER_MEMORY.most))
    with suppress(EOFError):
        while True:
            replies.write(_answer(*pickle.load(sys.stdin.buffer)))
            replies.flush()


def _answer(
    seconds: int, reader: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
) -> bytes:
    # Processor time, so that a busy judge gives the same verdict as an idle one. The signal is fatal.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return pickle.dumps(reader(*args, **kwargs))
    except NoValue as outcome:
        return pickle.dumps(outcome)
    except MemoryError:
        return pickle.dumps(MemoryError())
    except Exception as fault:
        return pickle.dumps(RuntimeError(f"{reader.__module__}.{reader.__name__} raised {fault!r}"))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
