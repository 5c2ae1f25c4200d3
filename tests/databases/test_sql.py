import sqlite3
from contextlib import closing

import pytest

import ira_dsl
from tests.support.artifacts import damaged, database_of, read_or_refuse, verdict_on
from tests.support.judging import assert_passes, judge, make_state

SCHEMA = (
    "create table t(name, data); insert into t values ('it''s', x'00ff'), ('b', null); create table log(n);"
)
FILES = {"db": database_of(SCHEMA)}
ENDLESS = "with recursive c(n) as (select 1 union all select n + 1 from c)"


@pytest.fixture
def open_database(tmp_path):
    """A database that its application still has open."""
    with closing(sqlite3.connect(make_state(tmp_path / "after", FILES) / "home/user/db")) as connection:
        yield connection


@pytest.mark.parametrize(
    "condition",
    [
        'sql("db", "select * from t;") == [["it\'s", "00ff"], ["b", None]]',
        'sql("db", "select count(*) from t where name = ?", ["it\'s"])[0][0] == 1',
        'sql("db", "select name from t where name = ?", ["\' or 1 --"]) == []',
        'sql("db", "select value from json_each(\'[7]\')") == [[7]]',
        'sql("db", "select name from pragma_table_info(\'log\')") == [["n"]]',
    ],
)
def test_rows(tmp_path, condition):
    assert_passes(condition, make_state(tmp_path, FILES))


def test_the_wal_counts(tmp_path, open_database):
    open_database.execute("pragma journal_mode = wal")
    before = make_state(tmp_path / "before", {"db": (tmp_path / "after/home/user/db").read_bytes()})
    open_database.executescript("delete from t where name = 'b'")
    rules = ira_dsl.loads('check "it": len(sql("db", "select * from t")) == 1')
    result = rules.check(tmp_path / "after", trace=False)
    assert (result.verdict, result.cost.round_trips) == ("success", 1)
    for path in ("~/db", "~"):
        assert (
            'table "t" had 2 rows, now 1' in judge(f'unchanged("{path}")', tmp_path / "after", before).reason
        )


def test_an_unfinished_transaction_does_not(tmp_path, open_database):
    open_database.execute("pragma cache_size = 1")
    open_database.execute("delete from t")
    open_database.execute(f"insert into log {ENDLESS} select zeroblob(999) from c limit 500")
    assert (tmp_path / "after/home/user/db").stat().st_size > 100_000
    assert_passes('len(sql("db", "select * from t")) == 2', tmp_path / "after")
    assert_passes('unchanged("~")', tmp_path / "after", make_state(tmp_path / "before", FILES))


def test_a_journal_that_names_another_file_is_not_opened(tmp_path):
    files = FILES | {"db-journal": bytes(600) + bytes.fromhex("d9d505f920a163d7")}
    assert "with other databases" in verdict_on('len(sql("db", "select 1")) == 1', tmp_path, files)


@pytest.mark.parametrize(
    "query", ["delete from t", "attach 'x' as x", "select 1; select 2", "selec 1", "vacuum"]
)
def test_only_a_select_compiles(query):
    with pytest.raises(ira_dsl.RuleFileError, match="write one SELECT"):
        ira_dsl.loads(f'check "it": len(sql("db", "{query}")) == 0', strict=True)


@pytest.mark.parametrize(
    ("query", "data", "expected"),
    [
        ("select * from urls", FILES["db"], 'no such table: urls; its tables are ["t", "log"]'),
        ("select * from t", b"text", "is not a SQLite database"),
        ("select * from t", FILES["db"][:4100], "cannot be queried"),
    ],
    ids=["table", "text", "truncated"],
)
def test_what_is_missing_fails(tmp_path, query, data, expected):
    verdict = verdict_on(f'len(sql("db", "{query}")) >= 0', tmp_path, {"db": data})
    assert verdict.startswith("fail") and expected in verdict


@pytest.mark.parametrize(
    ("view", "limit"),
    [(f"{ENDLESS} select count(*) from c", "steps"), (f"{ENDLESS} select zeroblob(9999999) from c", "size")],
)
def test_an_endless_view_is_refused(tmp_path, view, limit):
    files = {"db": database_of(f"create view urls as {view}")}
    verdict = verdict_on('len(sql("db", "select * from urls")) == 0', tmp_path, files)
    assert verdict.startswith("unknown") and f"limit on {limit}" in verdict


def test_unchanged_compares_rows(tmp_path):
    reordered = {
        "db": database_of(f"{SCHEMA} update t set rowid = 9 where rowid = 1; insert into log values (1)")
    }
    assert 'table "log" had 0 rows' in verdict_on('unchanged("db")', tmp_path, reordered, FILES)
    assert verdict_on('unchanged("db", ["table log"])', tmp_path, reordered, FILES).startswith("pass")
    edited = {"db": database_of(f"{SCHEMA} update t set name = 'c' where rowid = 2")}
    assert "has other values" in verdict_on('unchanged("db")', tmp_path, edited, FILES)


def test_damage_is_never_our_own_fault():
    data = database_of(f"pragma page_size = 512; {SCHEMA}")
    assert read_or_refuse("a.sqlite", data, damaged(data, 200))
