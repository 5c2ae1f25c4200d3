import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ira_dsl
from ira_dsl.compiler.modules import make_source
from ira_dsl.engine.changes.ranges import rectangles
from ira_dsl.grammar.formatter import format_source
from tests.support.accounts import unprivileged_account
from tests.support.artifacts import database_of
from tests.support.commands import run
from tests.support.judging import make_state
from tests.support.requirements import PROJECT, shared_files
from tests.support.spreadsheets import xlsx
from tests.support.sshd import running_sshd

TASKS = [*sorted(PROJECT.glob("examples/*/task.json")), *shared_files("corpus/made/*/task.json")]
# A draft knows a recording by its length, and this state has other sound of the same length.
UNNOTICED = {"multi-extract-audio": ["s3"]}


def drafted(before, after):
    rules = ira_dsl.diff(before, after, draft=True).rules
    assert rules.check(after, before, trace=False).verdict == "success", rules.text
    at_first = rules.check(before, before, trace=False).checks
    assert {(each.kind, each.status) for each in at_first} <= {("check", "fail"), ("guard", "pass")}, (
        rules.text
    )
    assert format_source(make_source("draft", rules.text)) == rules.text
    return rules


@pytest.mark.parametrize("file", TASKS, ids=lambda file: f"{file.parents[1].name}/{file.parent.name}")
def test_a_draft_from_a_right_state_rejects_the_wrong_ones(file):
    states, before, after = (
        json.loads(file.read_text())["states"],
        file.parent / "before",
        file.parent / "after",
    )
    rules = drafted(before, after / next(name for name in states if states[name]["label"]))
    wrong = [name for name in states if not states[name]["label"]]
    accepted = [name for name in wrong if rules.check(after / name, before, trace=False).verdict == "success"]
    assert accepted == UNNOTICED.get(file.parent.name, [])


@pytest.fixture
def pair(tmp_path):
    return lambda old, new: (make_state(tmp_path / "old", old), make_state(tmp_path / "new", new))


def told(*states, **options):
    return [(each.kind, each.origin, each.path) for each in ira_dsl.diff(*states, **options).changes]


def test_files_that_come_go_and_move(pair):
    old, new = pair(
        {"Docs/a": "a", "Docs/b": "b", "Docs/c": "c", "Docs/run": "x", "Docs/kind": "k"},
        {
            "Docs/in/a[1]": "a",
            "Docs/b": "b",
            "Docs/b2": "b",
            "Docs/run": "x",
            'Docs/é "q"': "",
            "Docs/raw": b"\0\xff",
        },
    )
    (new / "home/user/Docs/run").chmod(0o755)
    (new / "home/user/Docs/empty").mkdir()
    for name in ("link", "kind"):
        (new / "home/user/Docs" / name).symlink_to("b")
    assert told(old, new) == [
        ("copied", "~/Docs/b", "~/Docs/b2"),
        ("removed", None, "~/Docs/c"),
        ("added", None, "~/Docs/empty"),
        ("moved", "~/Docs/a", "~/Docs/in/a[1]"),
        ("changed", None, "~/Docs/kind"),
        ("added", None, "~/Docs/link"),
        ("added", None, "~/Docs/raw"),
        ("changed", None, "~/Docs/run"),
        ("added", None, '~/Docs/é "q"'),
    ]
    rules = drafted(old, new)
    assert [each.kind for each in rules.program.conditions] == ["check"] * 9 + ["guard"] * 2
    assert told(old, new, paths=["~/Docs/c"]) == [("removed", None, "~/Docs/c")]


def test_bookkeeping_is_no_change(pair):
    noise = {
        ".cache/x": "1",
        ".bash_history": "ls",
        "Docs/.~lock.a.odt#": "me",
        ".config/google-chrome/Default/Visited Links": "1",
        ".config/google-chrome/Default/Preferences": '{"sessions": {"event_log": [1]}}',
        ".thunderbird/p/Mail/Local Folders/Inbox.msf": "1",
    }
    old, new = pair({"Docs/a.json": '{"a": 1, "b": 2}'}, {"Docs/a.json": '{"b":2,"a":1}'} | noise)
    comparison = ira_dsl.diff(old, new)
    assert (comparison.changes, comparison.unread, len(comparison.noise)) == ([], [], len(noise) + 1)


def test_a_first_settings_file_is_told_by_its_settings(pair):
    old, new = pair({}, {".config/vlc/vlcrc": "[qt]\nqt-privacy-ask=0\nqt-continue=2\n"})
    assert "qt-continue" in (text := drafted(old, new).text) and "privacy" not in text


@pytest.mark.parametrize(
    ("name", "old", "new", "near_miss"),
    [
        ("a.txt", "a\nb\n", "a\nc\nd\nb\n", "a\nc\ne\nb\n"),
        ("a.txt", "a\nb\nc\n", "c\nb\na\n", "b\nc\na\n"),
        ("a.txt", "a\nb\n", "a\n", "b\n"),
        ("a.txt", "a\n" * 20, "a\n" * 20 + "b\nc\n", "a\n" * 20 + "b\nc\nc\n"),
        ("a.json", '{"a": 1, "b": 2}', '{"a": 1}', '{"a": 1, "b": 3}'),
        ("a.json", '{"a": 1}', "{broken", '{"a": 2}'),
        ("a.xml", "<a><b/></a>", "<a><b/><c/></a>", "<a><b/><d/></a>"),
        ("a.csv", "n,m\n1,2\n3,4\n", "n,m\n3,4\n1,2\n", "n,m\n3,2\n1,4\n"),
        ("a.db", *(database_of(f"create table t(n); insert into t values ({n})") for n in range(3))),
        (
            "a.xlsx",
            *(
                xlsx([[1]], lambda sheet, at=at: setattr(sheet, "freeze_panes", at))
                for at in (None, "A2", "B2")
            ),
        ),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)
def test_a_near_miss_is_rejected(pair, tmp_path, name, old, new, near_miss):
    before, after = pair({name: old}, {name: new})
    missed = make_state(tmp_path / "missed", {name: near_miss})
    assert drafted(before, after).check(missed, before, trace=False).verdict in ("failure", "partial")


def test_a_long_column_is_one_check(pair):
    rows = [["n", "square"], *([n, n * n] for n in range(1, 2000))]
    old, new = pair({"a.xlsx": xlsx([rows[0], *(row[:1] for row in rows[1:])])}, {"a.xlsx": xlsx(rows)})
    check, guard = drafted(old, new).program.conditions
    assert "B2:B2000" in check.name and "B2:B2000" in guard.term.text


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_rectangles_cover_each_cell_once(cells):
    covered = [
        (row, column)
        for area in rectangles(cells)
        for row in range(area.top, area.bottom + 1)
        for column in range(area.left, area.right + 1)
    ]
    assert sorted(covered) == sorted(cells)


def test_what_a_snapshot_lacks_is_not_called_unchanged(shop):
    run("snapshot", "--target=before", "--keep=~/shop/*.csv", "-oold")
    make_state(Path("right"), {"shop/new.csv": "a\n", "elsewhere.txt": "a"})
    assert told("old", "right") == [("added", None, "~/shop/new.csv"), ("changed", None, "~/shop/prices.csv")]
    ran = run("diff", "old", "right", "--path=~/elsewhere.txt")
    assert ran.exit_code == 3 and "was not recorded" in ran.stderr


def test_from_a_snapshot_to_a_live_machine(shop):
    with unprivileged_account() as account, running_sshd(account) as server:
        os.makedirs(folder := account.home / "Notes")
        (folder / "a.txt").write_text("one\n")
        assert run("snapshot", *server.arguments, "--keep=~", "-oold").exit_code == 0
        (folder / "a.txt").write_text("two\n")
        ran = run("diff", "old", server.address, *server.arguments[1:], "-odraft.ira", "--task=Count on")
        assert ran.exit_code == 0 and 'line 1 was "one", is now "two"' in ran.stdout
        assert run("check", "draft.ira", *server.arguments, "--before=old").exit_code == 0
    assert run("check", "draft.ira", "--target=old", "--before=old").exit_code == 1
    assert str(account.home) not in (text := Path("draft.ira").read_text())
    assert 'unchanged("~/Notes", ignore=["./a.txt"])' in text
