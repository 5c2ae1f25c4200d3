"""A project's defaults for the commands and the pytest plugin: `[tool.ira-dsl]` in `pyproject.toml`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, get_args

from ira_dsl.checkers.values import is_number
from ira_dsl.outcomes import UsageError

# Whoever wrote a cloned project must not choose where files go, whom to trust, or what acts on a machine.
_FOR_THE_USER = {
    *("model", "allow-gui", "target", "before"),
    *("identity", "known-hosts", "host-key", "accept-new-host-key"),
}


class _Setting(NamedTuple):
    expected: str
    accepts: Callable[[Any], bool]


def _one_of(choices: Any) -> _Setting:
    return _Setting(f"one of {', '.join(get_args(choices))}", lambda value: value in get_args(choices))


def _number(least: float, most: float) -> _Setting:
    return _Setting(
        f"a number from {least} to {most}", lambda value: is_number(value) and least <= value <= most
    )


def _known_settings() -> dict[str, _Setting]:
    from ira_dsl.api.rules import Unsaved
    from ira_dsl.engine.score import RewardKind, UnknownPolicy

    switch = _Setting("true or false", lambda value: isinstance(value, bool))
    return {
        "reward": _one_of(RewardKind),
        "unknown": _one_of(UnknownPolicy),
        "threshold": _number(0, 1),
        "unsaved": _one_of(Unsaved),
        "wait": _number(0, 3600),
        "timeout": _number(1, 3600),
        "strict": switch,
        "no-trace": switch,
        "home": _Setting("an absolute path", lambda value: isinstance(value, str) and value.startswith("/")),
        "libraries": _Setting(
            "a list of folders",
            lambda value: isinstance(value, list) and all(isinstance(each, str) for each in value),
        ),
    }


def _table(file: Path) -> Any:
    try:
        text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
        if "ira-dsl" not in text:
            return None
        import tomllib

        tools = tomllib.loads(text).get("tool")
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None
    return tools.get("ira-dsl") if isinstance(tools, dict) else None


def _validated(table: Any, file: Path) -> dict[str, Any]:
    from ira_dsl.compiler.diagnostics import suggestion

    where, known = f"[tool.ira-dsl] in {file}", _known_settings()
    if not isinstance(table, dict):
        raise UsageError(f"{where} must be a table")
    for key, value in table.items():
        if (flag := key.replace("_", "-")) in _FOR_THE_USER:
            raise UsageError(f"{where} may not set `{key}`; only you can, with --{flag}")
        if key not in known:
            raise UsageError(f"{where} has no setting `{key}`; {suggestion(key, known, listing=True)}")
        if not known[key].accepts(value):
            raise UsageError(f"`{key}` of {where} must be {known[key].expected}, not {value!r}")
    settings = {key.replace("-", "_"): value for key, value in table.items()}
    if "libraries" in settings:
        settings["libraries"] = [str(file.parent / each) for each in settings["libraries"]]
    return settings


def project_settings(folder: Path) -> dict[str, Any]:
    """Read the nearest `pyproject.toml` that has the table. Keys are spelled as the commands' parameters."""
    for each in (folder, *folder.parents):
        if (table := _table(file := each / "pyproject.toml")) is not None:
            return _validated(table, file)
    return {}
