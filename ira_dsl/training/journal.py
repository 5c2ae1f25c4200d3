"""Files of JSON lines: reading them as people save them, and a file of results that survives a kill."""

import codecs
import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ira_dsl.limits import MB, NESTING, Limit
from ira_dsl.outcomes import UsageError
from ira_dsl.storage import written_whole

LINE_LENGTH = Limit("the length of a line of jobs or tasks", 16 * MB, "bytes", "judge")

Record = dict[str, Any]

_OPENING = b'{"id": '


def parse_object(text: bytes, subject: str) -> Record:
    """Raises `UsageError`."""
    if len(text) > LINE_LENGTH.most:
        raise UsageError(str(LINE_LENGTH.exceeded(subject)))
    try:
        record = json.loads(text.decode("utf-8-sig"))
    except UnicodeError:
        raise UsageError(f"{subject} is not UTF-8; save it so") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{subject} is not JSON: {error}") from None
    if not isinstance(record, dict):
        raise UsageError(f"{subject} is not a JSON object")
    level: list[Any] = [record]
    for _ in range(NESTING.most):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [each for values in inner for each in values if isinstance(each, dict | list)]):
            return record
    raise UsageError(str(NESTING.exceeded(subject)))


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        yield file


def read_object(path: Path) -> Record:
    with reading(path) as file:
        return parse_object(file.read(LINE_LENGTH.most + 1), str(path))


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield those that are not blank. One past the limit is cut short, for `parse_object` to refuse."""
    with reading(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(LINE_LENGTH.most + 1), b""), 1):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = file.readline(MB)
            if line.removeprefix(codecs.BOM_UTF8).strip():
                yield number, line


def _is_start_of_result(line: bytes) -> bool:
    """After a power cut, a file may also end in zeros."""
    line = line.rstrip(b"\0")
    return _OPENING.startswith(line[: len(_OPENING)]) and (b'"verdict": ' in line or not line.endswith(b"}"))


def stored_results(path: Path) -> Iterator[tuple[bytes, Record | None]]:
    """Yield each line with its result, or with None for what a kill left of the last one."""
    with reading(path) as file:
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n") and _is_start_of_result(line):
                yield line, None
            elif line.strip():
                try:
                    record = json.loads(line)
                    _ = record["id"], record["verdict"], record["reward"]
                except (ValueError, RecursionError, KeyError, TypeError):
                    raise UsageError(f"line {number} of {path} is not a result; name another file") from None
                yield line, record


@contextmanager
def appending(
    path: Path, is_kept: Callable[[Record], bool], on_kept: Callable[[Record], None]
) -> Iterator[Callable[[str], None]]:
    """Yield a function that adds a line. Results that the file holds already are dropped or announced."""
    with ExitStack() as stack:
        file = stack.enter_context(_locked(path))
        if path.is_file():
            is_whole = True
            for _, record in stored_results(path):
                if record is not None and is_kept(record):
                    on_kept(record)
                else:
                    is_whole = False
            if not is_whole:
                with written_whole(path) as anew:
                    anew.writelines(line for line, each in stored_results(path) if each and is_kept(each))
                file = stack.enter_context(_locked(path))

        def add(line: str) -> None:
            file.write(line.encode() + b"\n")
            file.flush()

        yield add


@contextmanager
def _locked(path: Path) -> Iterator[BinaryIO]:
    """Results quote the judged machine's files, so a new file is private, as traces are."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    with open(descriptor, "ab") as file:
        try:
            if path.is_file():
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another run is writing {path}") from None
        yield file
