"""What is to be judged, how, and what comes of it."""

import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, Self

from ira_dsl.api.rules import Unsaved, named_model, spelled_variables
from ira_dsl.checkers.display import printable
from ira_dsl.compiler.diagnostics import suggestion
from ira_dsl.engine.result import Cost, Result
from ira_dsl.engine.score import RewardKind, Scoring, UnknownPolicy
from ira_dsl.outcomes import NoValue, UsageError, require_choice
from ira_dsl.targets.address import DEFAULT_TIMEOUT, PathName

JobId = str | int
Evaluator = Literal["rules", "agent", "gui", "screenshots"]
Obstacle = Literal["rules", "job", "judge"]

CONNECTION_FIELDS = ("home", "identity", "known_hosts", "host_key", "accept_new_host_key", "timeout")

_RULE_TEXT = re.compile(r"""\n|^check\s+["']""")


def is_rule_text(rules: str) -> bool:
    """Anything else names a rule file."""
    return _RULE_TEXT.search(rules) is not None


def is_remote(address: str | None) -> bool:
    return address is not None and "://" in address


@dataclass(frozen=True)
class Job:
    """One rollout. Make it with `Job.of`, which checks the fields and anchors the paths."""

    target: str
    id: JobId | None = None
    rules: str | None = None
    instruction: str | None = None
    before: str | None = None
    answer: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    screenshots: Sequence[str | bytes] = field(default_factory=list)
    final_screenshot: str | bytes | None = None
    metadata: Any = None
    home: str | None = None
    identity: str | None = None
    known_hosts: str | None = None
    host_key: str | None = None
    accept_new_host_key: bool = False
    timeout: float = DEFAULT_TIMEOUT

    @classmethod
    def of(cls, given: Mapping[str, Any], folder: PathName = ".") -> Self:
        """Relative paths start at `folder`, and None stands for a field left out. Raises `UsageError`."""
        values = {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in given.items()
            if value is not None
        }
        for name, value in values.items():
            _check_field(name, value)
        if "target" not in values:
            raise UsageError("the job has no `target`")
        if "rules" not in values and "instruction" not in values:
            raise UsageError("the job has neither `rules` nor an `instruction`")
        values["variables"] = spelled_variables(values.get("variables", {}))
        return cls(**anchored(values, folder))

    @property
    def connection(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CONNECTION_FIELDS}


JOB_FIELDS = tuple(each.name for each in fields(Job))


def is_id(value: object) -> bool:
    return type(value) in (str, int) and value != ""


def _are_texts(values: Any) -> bool:
    return all(isinstance(each, str) for each in values)


_FORMS: dict[str, tuple[str, Any]] = {
    "id": ("text or a whole number", is_id),
    "answer": ("text", lambda value: isinstance(value, str)),
    "variables": ("an object", lambda value: isinstance(value, dict)),
    "screenshots": ("a list of files", lambda value: isinstance(value, list) and _are_texts(value)),
    "metadata": ("anything", lambda value: True),
    "accept_new_host_key": ("true or false", lambda value: isinstance(value, bool)),
    "timeout": ("a number", lambda value: type(value) in (int, float)),
}
_OTHER_FORM = "text that is not empty", lambda value: isinstance(value, str) and value and "\0" not in value


def _check_field(name: str, value: object) -> None:
    if name not in JOB_FIELDS:
        hint = suggestion(name, JOB_FIELDS) or "put data of your own under `metadata`"
        raise UsageError(f"a job has no field `{name}`; {hint}")
    form, fits = _FORMS.get(name, _OTHER_FORM)
    if not fits(value):
        raise UsageError(f"`{name}` must be {form}, not {value!r:.60}")


def anchored(values: Mapping[str, Any], folder: PathName = ".") -> dict[str, Any]:
    """Make the paths among a job's fields absolute. `..` is left to the file system, for links' sake."""
    start = folder if os.path.isabs(folder) else Path.cwd() / folder

    def absolute(name: str, value: Any) -> Any:
        if name == "screenshots":
            return [absolute("final_screenshot", each) for each in value]
        is_path = value is not None and (
            name in ("identity", "known_hosts", "final_screenshot")
            or (name in ("target", "before") and value != "local" and not is_remote(str(value)))
            or (name == "rules" and not is_rule_text(str(value)))
        )
        return os.path.join(start, os.path.expanduser(value)) if is_path else value

    return {name: absolute(name, value) for name, value in values.items()}


@dataclass(frozen=True)
class Settings:
    """What holds for every job. `traces` is a folder, True for the default one, or False for no traces."""

    reward: RewardKind = "weighted"
    unknown: UnknownPolicy = "null"
    threshold: float | None = None
    unsaved: Unsaved = "disk"
    wait: float = 0
    model: str | None = None
    allow_gui: bool = False
    strict: bool = False
    libraries: Sequence[PathName] = ()
    traces: PathName | bool = True
    evaluator: Evaluator = "rules"

    def __post_init__(self) -> None:
        Scoring(self.reward, self.unknown, self.threshold)
        require_choice("unsaved", self.unsaved, Unsaved)
        require_choice("evaluator", self.evaluator, Evaluator)

    @classmethod
    def of(cls, **options: Any) -> Self:
        """Leave nothing to a worker's own folder or environment, and find out now what every job would."""
        given = cls(**options)
        model, traces = named_model(given.model), given.traces
        if given.evaluator != "rules" and model is None:
            raise UsageError(f"the evaluator `{given.evaluator}` needs a model; name one with --model")
        if not isinstance(traces, bool):
            try:
                (traces := Path(traces).absolute()).mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise UsageError(f"cannot keep traces in {traces}: {error.strerror}") from None
        libraries = [Path(folder).absolute() for folder in given.libraries]
        return replace(given, model=model, libraries=libraries, traces=traces)

    @classmethod
    def for_trainer(cls, **options: Any) -> Self:
        """Strict unless told otherwise: a whole training must not go by on rules that do not compile."""
        return cls.of(**{"strict": True} | options)

    @property
    def checking(self) -> dict[str, Any]:
        """Those that `Rules.check` takes as they are."""
        names = ("reward", "unknown", "threshold", "unsaved", "wait", "model", "allow_gui")
        return {name: getattr(self, name) for name in names}


SETTINGS_FIELDS = tuple(each.name for each in fields(Settings))


@dataclass
class JobResult(Result):
    id: JobId | None = None
    error: str | None = None
    """Why the reward is null."""

    cause: Obstacle | None = None
    """What to mend then: the rules, the rest of the job, or the judge's means of looking."""

    metadata: Any = None

    @classmethod
    def of(cls, result: Result) -> Self:
        outages = [each for each in result.checks if each.cause == "judge"] if result.reward is None else []
        if not outages:
            return cls(**vars(result))
        unverified = [each for each in outages if each.route == "none"]
        first = (unverified or outages)[0]
        why = f"{first.name}: {first.reason}"
        return cls(**vars(result), error=why, cause="rules" if unverified else "judge")

    @classmethod
    def failed(cls, error: Exception | str, cause: Obstacle | None = None) -> Self:
        """For a job that could not be judged. Its reward is null under every policy."""
        is_foreseen = isinstance(error, str | UsageError | NoValue | OSError)
        why = str(error) if is_foreseen else f"a fault in ira-dsl, please report it: {error!r}"
        cause = cause or ("job" if isinstance(error, UsageError) else "judge")
        return cls(
            "undecided", None, [], Cost(), error=why, cause="rules" if isinstance(error, BadRules) else cause
        )

    def required(self, *, strict: bool) -> Self:
        """Raises `BadRules` if it is for the rules that there is no reward, and logs any other reason."""
        if strict and self.cause == "rules":
            raise BadRules(self.error)
        if self.error:
            logging.getLogger("ira_dsl").warning("no reward: %s", printable(self.error))
        return self

    def to_line(self) -> str:
        return json.dumps({"id": self.id} | vars(self), default=vars)


class BadRules(UsageError):
    """The rules cannot be read or do not compile, so every rollout of the task would go without a reward."""
