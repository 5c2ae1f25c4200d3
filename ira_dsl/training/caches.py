"""What a worker keeps between jobs. It is all bounded, and saves time without ever changing a result."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from ira_dsl.api.rules import Rules
from ira_dsl.api.targets import PathName, connect
from ira_dsl.checkers.state import Content
from ira_dsl.compiler.modules import STANDARD_LIBRARY, Libraries, make_source, read_source
from ira_dsl.compiler.program import Program
from ira_dsl.engine.inspection import Baseline
from ira_dsl.engine.trace import StoredRules
from ira_dsl.evidence import Observation, Request
from ira_dsl.limits import MB
from ira_dsl.outcomes import UsageError
from ira_dsl.targets.base import Target
from ira_dsl.training.jobs import BadRules, is_rule_text

KEPT_RULES, KEPT_CONNECTIONS, KEPT_STATES = 256, 128, 32
# Parsed, a file can take a hundred times its size.
KEPT_STATE_BYTES = 8 * MB

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """Forgets what was put longest ago, once the weights add up to more than `most`."""

    def __init__(self, most: int) -> None:
        self._most, self._total = most, 0
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = threading.RLock()

    def take(self, key: Hashable) -> Value | None:
        with self._lock:
            value, weight = self._entries.pop(key, (None, 0))
            self._total -= weight
            return value

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value, weight: int = 1) -> None:
        with self._lock:
            self.take(key)
            self._entries[key] = value, weight
            self._total += weight
            while self._total > self._most:
                self.take(next(iter(self._entries)))

    def drain(self) -> list[Value]:
        with self._lock:
            return [value for key in list(self._entries) if (value := self.take(key)) is not None]


class RuleCache:
    """Rule files and their libraries are read for every job, and compiled only when their text is new."""

    def __init__(self) -> None:
        self._compiled: Recent[Rules] = Recent(KEPT_RULES)

    def load(
        self, rules: str, variables: Mapping[str, str], libraries: Sequence[PathName], *, strict: bool
    ) -> Rules:
        """`rules` is a file or the text itself. Raises `BadRules`."""
        folders = [Path(folder) for folder in libraries]
        try:
            if is_rule_text(rules):
                source = make_source("<rules>", rules)
            else:
                source, folders = read_source(Path(rules)), [Path(rules).parent, *folders]
            key = source.name, source.text, *folders, *sorted(variables.items())
            known = self._compiled.get(key)
            if known is None or not _libraries_are_current(known.program, folders):
                known = Rules(Program(source, Libraries(folders), variables), strict=strict)
                if not known.diagnostics:  # What is missing may yet appear in a library.
                    self._compiled.put(key, known)
            return known
        except UsageError as error:
            raise BadRules(str(error)) from None

    def restore(self, stored: StoredRules) -> Rules:
        """Compile rules that came with the text of their libraries."""
        if (known := self._compiled.get(key := repr(stored))) is None:
            self._compiled.put(key, known := Rules(stored.compiled()))
        return known


def _libraries_are_current(program: Program, folders: Sequence[Path]) -> bool:
    for name, module in program.module.libraries.used.items():
        if Path(module.source.name).parent != STANDARD_LIBRARY:
            found = next((path for folder in folders if (path := folder / f"{name}.ira").is_file()), None)
            if found is None or read_source(found).text != module.source.text:
                return False
    return True


class Connections:
    """SSH connections stay open, and jobs on one machine share one. Other targets are opened for each job."""

    def __init__(self) -> None:
        # One that is forgotten closes itself, when the last job that uses it lets go.
        self._open: Recent[Target] = Recent(KEPT_CONNECTIONS)
        self._lock = threading.Lock()

    @contextmanager
    def opened(self, address: str, options: Mapping[str, Any]) -> Iterator[Target]:
        if not address.startswith("ssh://"):
            with connect(address, **options) as own:
                yield own
            return
        # A login made with other keys says nothing about these. Accepting a host rewrites its own file.
        files = ["identity"] if options["accept_new_host_key"] else ["identity", "known_hosts"]
        key = address, *options.items(), *(_contents(options[name]) for name in files)
        with self._lock:
            if (shared := self._open.get(key)) is None:
                self._open.put(key, shared := connect(address, **options))
        yield shared

    def close(self) -> None:
        for target in self._open.drain():
            target.close()


def _contents(path: str | None) -> int | None:
    with suppress(OSError):
        return hash(Path(path).read_bytes()) if path else None
    return None


class Reread(Baseline):
    """An initial state that is read afresh. What was parsed from a file is kept if its bytes are the same."""

    def __init__(self, target: Target, parsed: dict[str, Content]) -> None:
        super().__init__(target)
        self.contents, self.is_reused = parsed, bool(parsed)

    def gather(self, requests: Sequence[Request]) -> list[Observation]:
        observations = super().gather(requests)
        for request, seen in zip(requests, observations, strict=True):
            known = self.contents.get(request.args[0]) if request.kind == "read" else None
            if known is not None and known.data != seen.blob:
                del self.contents[known.path]
        return observations


class InitialStates:
    """Parsed files are not for threads, so a job takes them out and puts them back when it is done."""

    def __init__(self) -> None:
        self._parsed: Recent[dict[str, Content]] = Recent(KEPT_STATE_BYTES)

    def take(self, name: str, target: Target) -> Reread:
        return Reread(target, self._parsed.take(name) or {})

    def put_back(self, name: str, state: Reread) -> None:
        size = sum(len(content.data) for content in state.contents.values())
        if size <= KEPT_STATE_BYTES:
            self._parsed.put(name, state.contents, max(size, KEPT_STATE_BYTES // KEPT_STATES))
