import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import refusing_address

pytestmark = pytest.mark.usefixtures("shop")

WITH_THE_FIXTURE = """
import shutil, pytest

def test_passes(ira):
    assert ira.check("task.ira").reward == 1
    assert ira.value('cell_value("~/shop/prices.csv", "A2")') == "tea"
    ira.check(ira.load("task.ira", price=6), "wrong")

def test_captures(ira):
    initial = ira.capture("wrong", "task.ira")
    shutil.copytree("right", "wrong", dirs_exist_ok=True)
    ira.check("task.ira", "wrong", before=initial)

def test_fails(ira):
    ira.check('check "a": file_exists("~/shop")\\ncheck "b": file_exists("~/b")', threshold=0.1)

@pytest.mark.xfail
def test_is_unknown(ira):
    ira.check('check "nobody can tell"')
"""


def run_pytest(*arguments):
    """With no plugin but ours, found by its entry point."""
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--disable-plugin-autoload",
        "-pira_dsl",
        "-q",
        "-rA",
        *arguments,
    ]
    ran = subprocess.run(command, capture_output=True, text=True)
    return ran, re.findall(r"^(PASSED|FAILED|ERROR) (\S.*?)(?: - .*)?$", ran.stdout, re.MULTILINE)


def test_each_condition_is_a_test_and_unknown_is_an_error():
    Path("shop.ira").write_text('let is_open = file_exists("~/shop")')
    Path("more.ira").write_text('check "same": shop.is_open\ncheck "same": not shop.is_open\ncheck "no rule"')
    ran, outcomes = run_pytest("--ira-target=wrong", "--ira-before=before", "--ira-var=price=7")
    assert sorted(outcomes) == [
        ("ERROR", "more.ira::no rule"),
        ("FAILED", "more.ira::same [2]"),
        ("FAILED", "task.ira::tea has its price"),
        ("PASSED", "more.ira::same"),
        ("PASSED", "task.ira::the rest is kept"),
    ]
    assert "expected 7" in ran.stdout and "Traceback" not in ran.stdout


def test_an_unreachable_target_and_a_broken_file_are_errors():
    Path("broken.ira").write_text("chek 'x'")
    with refusing_address() as address:
        ran, outcomes = run_pytest(f"--ira-target={address}", "--continue-on-collection-errors")
    assert [status for status, _ in outcomes] == ["ERROR"] * 3
    assert "refused" in ran.stdout and "broken.ira:1:1: error" in ran.stdout


def test_a_run_that_names_no_target_is_left_alone():
    Path("broken.ira").write_text("chek 'x'")
    Path("test_plain.py").write_text(
        "import sys\ndef test_light():\n"
        "    assert {name for name in sys.modules if name.startswith(('ira_dsl.', 'lark', 'click'))} == "
        "{'ira_dsl.version', 'ira_dsl.outcomes', 'ira_dsl.pytest_plugin'}"
    )
    ran, outcomes = run_pytest()
    assert (ran.returncode, outcomes) == (0, [("PASSED", "test_plain.py::test_light")]), ran.stdout


def test_a_file_that_is_named_is_judged_locally_with_the_projects_settings(shop):
    Path("pyproject.toml").write_text(f'[tool.ira-dsl]\nhome = "{shop}/right/home/user"')
    assert run_pytest("task.ira::tea has its price")[1] == [("PASSED", "task.ira::tea has its price")]


def test_the_fixture():
    Path("test_shop.py").write_text(WITH_THE_FIXTURE)
    ran, _ = run_pytest("test_shop.py", "--ira-target=right", "--ira-before=before")
    assert "1 failed, 2 passed, 1 error" in ran.stdout, ran.stdout
    assert "ERROR test_shop.py::test_is_unknown" in ran.stdout and "~/b does not exist" in ran.stdout


def test_messages_name_the_plugins_options():
    Path("empty").mkdir()
    Path("more.ira").write_text('check "a": file("~/shop").name == "--home"\ncheck "no rule"')
    said = run_pytest("--ira-target=right")[0].stdout
    assert all(part in said for part in ("with --ira-before", "see IRA_MODEL", 'expected "--home"')), said
    assert "move ~ with --ira-home" in run_pytest("more.ira", "--ira-target=empty")[0].stdout
