import os

import pytest

import ira_dsl
from tests.support.artifacts import verdict_on
from tests.support.judging import assert_passes, judge, make_state


@pytest.fixture
def target(tmp_path):
    files = {
        "a.txt": "one\ntwo\n",
        "copy/a.txt": "one\ntwo\n",
        "twin/a.txt": "one\ntwo\n",
        "b.txt": "uno\ntwo\n",
    }
    home = make_state(tmp_path, files) / "home/user"
    (home / "a.txt").chmod(0o644)
    os.utime(home / "a.txt", (0, 86_400))
    (home / "copy/link").symlink_to("../b.txt")
    (home / "loop").symlink_to("loop")
    os.mkfifo(home / "pipe")
    with (home / "huge").open("wb") as huge:
        huge.truncate(20 * 2**30)
    return tmp_path


@pytest.mark.parametrize(
    "condition",
    [
        'file_exists("~/copy") and file_exists("a.txt") and not file_exists("~/loop")',
        'not file_exists("")',
        'glob("~/*.txt") == ["~/a.txt", "/home/user/b.txt"] and len(glob("~/**/a.txt")) == 3',
        'glob("~/nowhere/*") == []',
        'all(file("~/a.txt").mode == spelling for spelling in ["644", "0644"])',
        'file("~/a.txt").mode == 0o644 and file("~/a.txt").mode == 644',
        'file("~/a.txt").mode != "600" and file("~/a.txt").mode != 0o600',
        'file("~/a.txt").modified == date(1970, 1, 2)',
        '[file(path).kind for path in ["a.txt", "copy", "pipe"]] == ["file", "folder", "other"]',
        'file("~/copy/link").link == "~/b.txt" and file("~/b.txt").link == None',
        'file("~/a.txt") == file("~/copy/a.txt") and file("~/a.txt") != file("~/b.txt")',
        'file("~/copy") == file("~/twin") and file("~/copy") != file("~/a.txt")',
        'file("~/twin").hashes == {"a.txt": file("~/a.txt").sha256}',
        'file("~/huge").size == 20 * 1024 * 1024 * 1024',
    ],
)
def test_facts(target, condition):
    assert_passes(condition, target)


@pytest.mark.parametrize(
    "condition",
    [
        'file("~/gone").name == "gone"',
        'file("~/gone") != file("~/a.txt")',
        'file("~/gone") == file("~/gone")',
        'file("~/pipe").text != "x"',
        'file("~/loop").text != "x"',
        'file("~/copy").text != "x"',
    ],
)
def test_what_is_not_there_passes_nothing(target, condition):
    assert judge(condition, target).status == "fail"


def test_a_huge_file_is_not_read(target):
    result = judge('"x" in file("~/huge").text', target)
    assert (result.status, result.cause) == ("unknown", "target")
    assert "file size" in result.reason


@pytest.mark.parametrize("data", ["é\nb\n", "\ufeffé\r\nb\r\n", "é\rb\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, data):
    assert_passes(
        'file("t").text == "é\\nb\\n" and file("t").lines == ["é", "b"]', make_state(tmp_path, {"t": data})
    )


@pytest.mark.parametrize(
    ("encoding", "cause"), [("cp1252", "line 2 is in another encoding"), ("utf-16", "UTF-16")]
)
def test_another_encoding_is_named(tmp_path, encoding, cause):
    verdict = verdict_on('"x" not in file("t").text', tmp_path, {"t": "a\né".encode(encoding)})
    assert verdict.startswith("fail") and cause in verdict


def test_a_last_slash_asks_for_a_folder(target):
    assert_passes('file_exists("~/copy/") and not file_exists("~/a.txt/")', target)


@pytest.mark.parametrize(("name", "status"), [("none", "pass"), ("pipe", "fail"), ("copy", "fail")])
def test_a_default_stands_only_for_a_file_that_is_missing(target, name, status):
    assert judge(f'config_eq("~/{name}", "a", 1, default=1, format="json")', target).status == status


def test_text_past_its_limit_is_unknown(target, monkeypatch):
    monkeypatch.setattr("ira_dsl.checkers.files.text.TEXT_SIZE.most", 4)
    result = judge('"x" not in file("~/a.txt").text', target)
    assert (result.status, result.cause) == ("unknown", "target")


@pytest.mark.parametrize("home", ["/home/a[b]", "/home/{a,b}"])
def test_the_home_in_a_pattern_is_no_pattern(tmp_path, home):
    (folder := tmp_path / home[1:]).mkdir(parents=True)
    (folder / "a.txt").touch()
    assert_passes('glob("~/*.txt") == ["~/a.txt"]', ira_dsl.connect(tmp_path, home=home))
