"""The standard library, on the states that `cases/` describes.

A case has a `rule`, and under `pass`, `fail` and `unknown` the states that give it that status. A state maps
paths, or the short names under `paths`, to contents; it lies over the files under `always`, and null removes
one. `before` is the initial state. A map or list is written as JSON, unless its only key is in `WRITERS`.
"""

import json
import re
from pathlib import Path

import pytest
import yaml

import ira_dsl
from ira_dsl.compiler.describe import standard_library
from ira_dsl.compiler.modules import Libraries
from tests.support.applications import chrome_session, dconf_database, sqlite_database
from tests.support.judging import make_state
from tests.support.requirements import PROJECT


def prefs(values: dict) -> str:
    return "".join(f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in values.items())


def registry(values: dict) -> str:
    items = (
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for key, value in values.items()
        for path, name in [key.rsplit("/", 1)]
    )
    return f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{"".join(items)}</oor:items>'


WRITERS = {
    "dconf": dconf_database,
    "prefs": prefs,
    "registry": registry,
    "tabs": chrome_session,
    "sqlite": sqlite_database,
}
FILES = {
    path.stem: yaml.safe_load(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
}
CASES = [(name, case) for name, file in FILES.items() for case in file["cases"]]


def content_of(described) -> str | bytes:
    if isinstance(described, dict) and len(described) == 1 and (kind := next(iter(described))) in WRITERS:
        return WRITERS[kind](described[kind])
    return described if isinstance(described, str) else json.dumps(described)


def state_at(root: Path, file: dict, state: dict) -> Path:
    files = {
        re.sub("^/", "../../", file.get("paths", {}).get(name, name)): content_of(described)
        for name, described in (file.get("always", {}) | state).items()
        if described is not None
    }
    return make_state(root, files)


@pytest.mark.parametrize(("name", "case"), CASES, ids=[case["rule"][:70] for _, case in CASES])
def test_case(tmp_path, name, case):
    rules = ira_dsl.loads(f'check "it": {case["rule"]}', strict=True)
    before = state_at(tmp_path / "before", FILES[name], case["before"]) if "before" in case else None
    for status in ("pass", "fail", "unknown"):
        for number, state in enumerate(case.get(status, ())):
            after = state_at(tmp_path / f"{status}{number}", FILES[name], state)
            (result,) = rules.check(after, before, trace=False).checks
            assert result.status == status, f"{state}: {result.reason}"
            assert "a fault in ira-dsl" not in result.reason


@pytest.mark.parametrize("name", Libraries().names())
def test_every_definition_compiles(name):
    module = Libraries().find(name)
    for statement in module.statements:
        module.compiled(statement)
    assert [str(each) for each in module.diagnostics] == []


@pytest.mark.parametrize(
    "entry", [each for entries in standard_library().values() for each in entries], ids=lambda each: each.name
)
def test_no_public_rule_is_left_out(entry):
    """One that needs a running machine has its pass and its near miss among the desktop's cases."""
    if "Live" in entry.doc:
        lines = (PROJECT / "tests/desktop/test_libraries.py").read_text(encoding="utf-8")
        rules = re.findall(r"assert_tells\((?:.*\)$|(?s:.*?)^    \)$)", lines, re.MULTILINE)
    else:
        assert entry.example
        rules = [case["rule"] for _, case in CASES if case.get("pass") and case.get("fail")]
    assert any(re.search(rf"{re.escape(entry.name)}\b", rule) for rule in rules)


def test_a_library_beside_the_rule_file_is_used_like_a_standard_one(tmp_path):
    (tmp_path / "notes.ira").write_text('rule setting(key: text) = config("~/notes.ini", key)\n')
    (tmp_path / "task.ira").write_text('check "large": notes.setting("view.size") == 14\n')
    rules = ira_dsl.load(tmp_path / "task.ira", strict=True)
    for size, verdict in ((14, "success"), (12, "failure")):
        state = make_state(tmp_path / "state", {"notes.ini": f"[view]\nsize = {size}\n"})
        assert rules.check(state, trace=False).verdict == verdict
