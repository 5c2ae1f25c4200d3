"""Outputs that would replace inputs, and folders given at the wrong level."""

import json
from pathlib import Path

import pytest

import ira_dsl
from tests.support.commands import run

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def files(shop):
    ira_dsl.snapshot("before", "first", "task.ira")
    ira_dsl.load("task.ira").check("right", "before", trace="runs/ok.trace")
    Path("other.ira").write_text("let a = 1")
    Path("link").symlink_to("first")
    Path("jobs").write_text('{"id": 1, "rules": "task.ira", "target": "right", "before": "first"}')
    kept = {path: path.read_bytes() for path in shop.rglob("*") if path.is_file()}
    yield
    assert {path: path.read_bytes() for path in kept} == kept


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    "command",
    [
        "snapshot task.ira --target right -o task.ira",
        "snapshot task.ira --target right -o other.ira",
        "snapshot task.ira --target first -o link",
        "check task.ira --target right --trace ./task.ira",
        "check task.ira --target right --trace other.ira",
        "check task.ira --target first --trace first",
        "check task.ira --target right --before link --trace first",
        "check task.ira --target right --identity jobs --trace jobs",
        "judge words --target first --trace first",
        "report runs/ok.trace -o runs/ok.trace",
        "report runs -o runs/ok.trace",
        "report runs -o other.ira",
        "batch jobs -o jobs",
        "batch jobs -o task.ira",
        "batch jobs -o first",
        "diff first right -o first",
        "propose words --before first -o first",
        "propose words --right first -o first",
    ],
)
def test_an_input_is_not_overwritten(command):
    ran = run(*command.split())
    assert (ran.exit_code, "another file" in ran.output) == (2, True), ran.output


@pytest.mark.usefixtures("files")
def test_nor_through_the_api():
    with pytest.raises(ira_dsl.UsageError, match="overwrite the input"):
        ira_dsl.load("task.ira").check("right", ira_dsl.Baseline(ira_dsl.connect("first")), trace="first")
    with pytest.raises(ira_dsl.UsageError, match="overwrite the input"):
        ira_dsl.snapshot("first", "first", "task.ira")


@pytest.mark.parametrize(
    "command", ["diff before right -o task.ira", "check task.ira --target right --before before --trace out"]
)
def test_an_earlier_output_is_replaced(command):
    assert [run(*command.split()).exit_code for _ in range(2)] == [0, 0]


def test_a_home_given_for_the_root_is_refused(shop):
    ran = run("check", "task.ira", "--target", "right", "--before", "before/home/user/")
    assert (ran.exit_code, f"name {shop / 'before'}," in ran.output) == (2, True), ran.output
    homes = "--target", "right/home/user", "--before", "before/home/user"
    assert run("check", "task.ira", *homes, "--home", "/").exit_code == 0


@pytest.mark.parametrize(
    ("rule", "states", "noted"),
    [
        ('file_exists("~/shop")', "--target right --home /home/ada", "right"),
        ('len(glob("~/*")) > 0', "--target right/home", "right/home"),
        ('unchanged("~/shop")', "--target right --before before/home", "before/home"),
        ('file_exists("~/none")', "--target right --before before/home", None),
        ('file("/user").kind == "file"', "--target right/home", None),
    ],
)
def test_a_failure_on_a_missing_path_notes_a_missing_home(rule, states, noted):
    Path("a.ira").write_text(f'check "a": {rule}\ncheck "b": not file_exists("~/b")')
    result = json.loads(run("check", "a.ira", *states.split(), "--format", "json").stdout)
    assert result["verdict"] == "partial"
    expected = [(f"~ does not exist in {noted}", True)] if noted else []
    assert [(note.partition(":")[0], "--home" in note) for note in result["notes"]] == expected


def test_a_snapshot_says_what_it_did_not_find():
    ran = run("snapshot", "--target", "right", "--keep", "~/shop", "--keep", "~/*.csv", "-o", "a")
    assert (ran.exit_code, ran.output) == (0, 'note: --keep "~/*.csv" matches nothing\n')
    assert "--home" in run("snapshot", "task.ira", "--target", "right/home", "-o", "b").output
