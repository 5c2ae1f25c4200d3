"""The conformance cases: a rule, and the status it must have with `STATE` as the target."""

import json
from pathlib import Path

import pytest

import ira_dsl

FOLDER = Path(__file__).parents[1] / "conformance"
STATE = FOLDER / "state"


def cases(*groups: str) -> list:
    lines = map(json.loads, (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines())
    return [pytest.param(case, id=case["name"]) for case in lines if not groups or case["group"] in groups]


def assert_conforms(case: dict, target) -> None:
    """A sound check stands beside the case's own, to show that a mistake costs only its statement."""
    rules = ira_dsl.loads(f'check "case": {case["rule"]}\ncheck "bystander": file_exists("~")\n')
    result, bystander = rules.check(target, trace=False).checks
    assert bystander.status == "pass", bystander.reason
    if case["expect"] == "uncompiled":
        assert (result.status, result.route) == ("unknown", "none")
        assert result.diagnostic
    else:
        assert result.route == "compiled", result.diagnostic
        assert result.status in case["expect"].split("|"), result.reason
        assert "a fault in ira-dsl" not in result.reason
