"""Workers in processes of their own, which are replaced when they die and end when their parent does.

They are started afresh, and not by `multiprocessing`, which would fork a trainer or import its script again.
"""

import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection

from ira_dsl.training.jobs import Job, JobResult, Settings, is_remote

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"
_MOST_THREADS = 4096  # The pool decides how many jobs are under way.


class WorkerLost(Exception):
    """The process ended before it gave a result."""


def mostly_waits(job: Job, settings: Settings) -> bool:
    """Such jobs overlap. The others would only get in each other's way, and take turns."""
    return bool(is_remote(job.target) or is_remote(job.before) or settings.model or settings.wait)


class WorkerProcess:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-c", _START, str(theirs.fileno()), *map(os.path.abspath, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "IRA_MODEL": ""},
                process_group=0,  # Ctrl+C is for the parent.
            )
        self._channel, self._sending = Connection(ours.detach()), threading.Lock()
        self._numbers, self.is_alive = count(), True
        self._awaited: dict[int, Future[JobResult]] = {}
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def judge(self, job: Job, settings: Settings) -> JobResult:
        """Raises `WorkerLost`."""
        with self._sending:
            if not self.is_alive:
                raise WorkerLost(self._how_it_ended())
            future = self._awaited[number := next(self._numbers)] = Future[JobResult]()
            with suppress(OSError):  # The reader learns of it too.
                self._channel.send((number, job, settings))
        return future.result()

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                number, result = self._channel.recv()
                self._awaited.pop(number).set_result(result)
        self._process.wait()
        with self._sending:
            self.is_alive = False
            self._channel.close()
        for future in self._awaited.values():
            future.set_exception(WorkerLost(self._how_it_ended()))

    def _how_it_ended(self) -> str:
        return f"its process ended with status {self._process.returncode}"

    def close(self) -> None:
        with self._sending, suppress(OSError):
            self._channel.send(None)
        self._reader.join()


class Processes:
    """Up to `size` workers, started as they are needed."""

    def __init__(self, size: int) -> None:
        self._workers: list[WorkerProcess | None] = [None] * size
        self._loads = [0] * size
        self._lock, self._solitude = threading.Lock(), threading.Lock()
        self._alone: WorkerProcess | None = None
        self._is_closed = False

    def judge(self, job: Job, settings: Settings) -> JobResult:
        """A job whose worker dies is tried again, and then alone, since a neighbour may be what kills it."""
        if not settings.allow_gui:  # Else the lost try may have changed the machine.
            for _ in range(2):
                with suppress(WorkerLost):
                    return self._among_others(job, settings)
        try:
            return (self._among_others if settings.allow_gui else self._by_itself)(job, settings)
        except WorkerLost as loss:
            return JobResult.failed(f"the worker was lost while it judged this job: {loss}")

    def _living(self, worker: WorkerProcess | None) -> WorkerProcess:
        if self._is_closed:
            raise WorkerLost("the pool was closed")
        return worker if worker and worker.is_alive else WorkerProcess()

    def _among_others(self, job: Job, settings: Settings) -> JobResult:
        with self._lock:
            at = self._loads.index(min(self._loads))
            worker = self._workers[at] = self._living(self._workers[at])
            self._loads[at] += 1
        try:
            return worker.judge(job, settings)
        finally:
            with self._lock:
                self._loads[at] -= 1

    def _by_itself(self, job: Job, settings: Settings) -> JobResult:
        with self._solitude:
            with self._lock:
                worker = self._alone = self._living(self._alone)
            return worker.judge(job, settings)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for worker in filter(None, (*self._workers, self._alone)):
            worker.close()


def serve(descriptor: int) -> None:
    from ira_dsl.training.worker import Worker

    channel, sending, worker = Connection(descriptor), threading.Lock(), Worker()
    os.set_inheritable(descriptor, False)
    computing, waiting = ThreadPoolExecutor(1), ThreadPoolExecutor(_MOST_THREADS)

    def answer(number: int, job: Job, settings: Settings) -> None:
        result = worker.judge(job, settings)
        with sending, suppress(OSError):
            try:
                channel.send((number, result))
            except RecursionError:
                channel.send((number, JobResult.failed("a tool call of the model is nested too deeply")))

    with suppress(EOFError, OSError):
        while request := channel.recv():
            (waiting if mostly_waits(*request[1:]) else computing).submit(answer, *request)
    # Nobody waits for what is still under way. Probes and readers end when their connections close.
    os._exit(0)
