"""What INI leaves open: inline comments, keys with no value, and lines that are no settings."""

import pytest

from tests.support.judging import assert_passes, judge, make_state


def states(tmp_path, name, old, new):
    return make_state(tmp_path / "new", {name: new}), make_state(tmp_path / "old", {name: old})


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.service", 'k=/bin/sh -c "a ; b"', 'k=/bin/sh -c "a ; c"'),
        ("a.service", "k=/bin/a ; /bin/b", "k=/bin/a ; /bin/c"),
        ("a.service", 'k="A=b c"', "k=A=b c"),
        ("a.service", "k=a \\\n--b=1 \\\n--c=2", "k=a \\\n--c=2 \\\n--b=1"),
        ("a.ini", "k = /a ; /b", "k = /a ; /c"),
        ("a.ini", "k = /a", "k = /a # b"),
        ("a.ini", "k = 1 ;2", "k = 1 ;3"),
        ("a.ini", 'k = "a";"b"', 'k = "a";"c"'),
        ("a.ini", 'k = "a ; b"', "k = a ; b"),
        ("a.ini", "k", "k ="),
    ],
)
def test_what_may_be_the_value_is_compared(tmp_path, name, old, new):
    both = states(tmp_path, name, f"[s]\n{old}\n", f"[s]\n{new}\n")
    result, value = judge(f'unchanged("~/{name}")', *both), f'config("~/{name}", "s.k")'
    assert (result.status, "s.k was" in result.reason) == ("fail", True), result.reason
    assert_passes(f"{value} != before({value})", *both)
    assert_passes(f'unchanged("~/{name}", ignore=["s.k"])', *both)


@pytest.mark.parametrize(
    ("name", "line", "equal", "unequal"),
    [
        ("a.ini", "k = value ; comment", ["value", "value ; comment"], "value ; other"),
        ("a.ini", "k = Ada's ; it's hers", ["Ada's"], "Ada"),
        ("a.ini", 'k = sh -c "a ; b" ; why', ['sh -c "a ; b"'], 'sh -c "a'),
        ("a.service", "k=/bin/a ; /bin/b", ["/bin/a ; /bin/b"], "/bin/a"),
        ("systemd/a.service.d/b.conf", "k=a # b", ["a # b"], "a"),
        ("a.timer", "k=a \\\n  --b=1", ["a --b=1"], "a"),
        ("my.cnf", "k # why", [True, ""], False),
    ],
)
def test_what_a_value_equals(tmp_path, name, line, equal, unequal):
    state, value = make_state(tmp_path, {name: f"[s]\n{line}\n"}), f'config("~/{name}", "s.k")'
    assert_passes(f"all({value} == each for each in {equal}) and {value} != {unequal!r}", state)


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("skip-networking\nx=1", ""),
        ("x=1", "mysqld.skip-networking was True, is now not set"),
        ("skip-networking\nx=2\nx=1", "mysqld.x is now set twice, again on line 5"),
    ],
)
def test_a_file_with_a_lone_key_is_compared_by_keys(tmp_path, rest, reason):
    both = states(tmp_path, "my.cnf", "[mysqld]\nport=1\nskip-networking\nx=1", f"[mysqld]\nport=2\n{rest}")
    result = judge('unchanged("~/my.cnf", ignore=["mysqld.port"])', *both)
    assert (result.status, result.reason.partition(": ")[2]) == ("fail" if reason else "pass", reason)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.conf", "a=1\nallow b\n", "line 2 is not key = value"),
        ("a.conf", "loop\nfuse\n", "line 1 is not key = value"),
        ("a.service", "[s]\na=1\na=2\n", 'line 3 sets "s.a" again'),
        ("a.ini", "a=1\n[open\n", "line 2: the name of a section"),
        ("a.list", "deb a b\n", "line 1 is not a group"),
    ],
)
def test_the_line_that_makes_it_plain_text_is_named(tmp_path, name, text, cause):
    both = states(tmp_path, name, text, f"{text}z=1\n")
    for ignore, status in (([], "fail"), (["z"], "unknown")):
        result = judge(f'unchanged("~/{name}", ignore={ignore})', *both)
        assert (result.status, f"plain text, since {cause}" in result.reason) == (status, True), result.reason
