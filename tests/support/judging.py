"""Judging one condition, the way most tests do."""

from pathlib import Path

import ira_dsl


def make_state(root: Path, files: dict[str, bytes | str]) -> Path:
    """Write a folder target. Names are relative to its `~`."""
    (root / "home/user").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / "home/user" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def judge(condition: str, target, before=None, **options):
    """Return the result of one check, with its `.status`, `.reason` and `.cause`. It must compile."""
    rules = ira_dsl.loads(f'check "it": {condition}', strict=True)
    return rules.check(target, before=before, trace=False, **options).checks[0]


def assert_passes(condition: str, target, before=None, **options) -> None:
    result = judge(condition, target, before, **options)
    assert result.status == "pass", f"{condition}: {result.status}: {result.reason}"
