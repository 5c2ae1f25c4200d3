import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ira_dsl
from ira_dsl.checkers.files.compare import differences, outline
from ira_dsl.checkers.state import Content
from tests.support.artifacts import saved, scene, verdict_on
from tests.support.judging import judge, make_state

FOLDER = {"d/a.txt": "a", "d/sub/a.txt": "b", "d/[1].log": "c"}
LINES = st.lists(st.sampled_from(["a", "b", "ab", ""]), max_size=8)


def changes(old: str, new: str, *ignore: str) -> list[str]:
    versions = (Content("/t.txt", text.encode()) for text in (old, new))
    return [each.message for each in differences(*versions, ignore)]


def text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in [*lines, "end"])


@pytest.mark.parametrize(
    ("new", "ignore", "expected"),
    [
        ("\ufeffa\r\nb\r\nc", [], []),
        ("a\nb\nc\n\n  \n", [], []),
        ("a\nB\nc\n", [], ['line 2 was "b", is now "B"']),
        ("a\nc\n", [], ['line 2 was "b", is gone']),
        ("a\nb\nc\nd\ne\n", [], ['line 4 is new: "d" and 1 more']),
        ("a\nx\ny\nc\n", ["line 2"], []),
        ("A\nb\nC\n", ["lines 1-2"], ['line 3 was "c", is now "C"']),
        ("x\na\nb\ny\nc\n", ["additions"], []),
        ("x\na\nb\n", ["additions"], ['line 3 was "c", is gone']),
        ("a\nc\nb=2\n", ["lines with b"], []),
        (" a\n\nb\t\nc\n", ["whitespace"], []),
    ],
)
def test_text_is_compared_by_lines(new, ignore, expected):
    assert changes("a\nb\nc\n", new, *ignore) == expected


@settings(derandomize=True, deadline=None)
@given(LINES, LINES)
def test_any_change_of_lines_is_found(old, new):
    assert bool(changes(text(old), text(new))) == (old != new)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(LINES, LINES, LINES)
def test_an_ignored_line_may_become_anything_and_no_other_may(head, tail, new):
    fits = new[: len(head)] == head and new[len(new) - len(tail) :] == tail and len(new) >= len(head + tail)
    old, selector = text([*head, "free", *tail]), f"line {len(head) + 1}"
    assert (not changes(old, text(new), selector)) == fits
    assert not changes(old, text(head + new + tail), selector)


def test_long_texts_are_not_aligned():
    assert changes("a\nb\n" * 20_000, "b\nb\na\n" * 20_000)[0].startswith('line 1 was "a" and')


@pytest.mark.parametrize(
    ("edit", "ignore", "expected"),
    [
        ({"d/.~lock.a.odt#": "x", "d/sub/.a.txt.swp": "x", "d/a.txt": "a\r\n"}, [], "pass"),
        ({"d/new/x": ""}, [], '"new/x" is new'),
        ({"d/sub/a.txt": None}, [], '"sub/a.txt" is gone'),
        ({"d/a.txt": "z"}, [], 'in "a.txt", line 1 was "a", is now "z"'),
        ({"d/a.txt": None, "d/a.txt/x": ""}, [], '"a.txt" was a file, is now a folder'),
        ({"d/new/x.pdf": ""}, ["*.pdf"], "pass"),
        ({"d/new/x.pdf": ""}, ["~/d/new/x.pdf"], "pass"),
        ({"d/new/deep/x.pdf": ""}, ["new/*.pdf"], "is new"),
        ({"d/new/deep/x.pdf": ""}, ["new/"], "pass"),
        ({"d/sub/a.txt": "z"}, ["./a.txt"], 'in "sub/a.txt"'),
        ({"d/[1].log": None}, ["[1].log"], "pass"),
        ({}, ["~/elsewhere"], "unknown: cannot ignore"),
    ],
)
def test_folders(tmp_path, edit, ignore, expected):
    after = {name: data for name, data in (FOLDER | edit).items() if data is not None}
    verdict = verdict_on(f'unchanged("~/d", ignore={ignore!r})', tmp_path, after, FOLDER)
    assert expected in verdict and verdict.startswith("pass") == (expected == "pass")


def test_a_folders_files_are_compared_by_meaning(tmp_path):
    before, after = ({"d/p.png": saved(scene(), compress_level=level)} for level in (1, 9))
    assert verdict_on('unchanged("~/d")', tmp_path, after, before).startswith("pass")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"f": "x"}, "did not exist in the initial state"),
        ({"f": "x"}, {}, "/home/user/f"),
        ({"f": "x"}, {"f/g": "x"}, "is no longer a file"),
    ],
)
def test_a_missing_file_fails_under_not_too(tmp_path, before, after, expected):
    verdict = verdict_on('not unchanged("~/f")', tmp_path, after, before)
    assert verdict.startswith("fail") and expected in verdict


def test_other_formats_are_compared_by_bytes(tmp_path):
    assert "its bytes differ" in verdict_on('unchanged("f")', tmp_path, {"f": b"\0\2"}, {"f": b"\0\1"})
    assert outline(Content("/f", b"\0\2")) == "binary, 2 bytes"


def test_a_bad_selector_does_not_compile():
    with pytest.raises(ira_dsl.RuleFileError, match='cannot ignore "slide 2"'):
        ira_dsl.loads('check "it": unchanged("~/a.txt", ignore=["slide 2"])', strict=True)


def test_a_bad_selector_is_our_fault_even_when_nothing_changed(tmp_path):
    state = make_state(tmp_path, {"notes": "a"})
    result = judge('unchanged("~/notes", ignore=["slide 2"])', state, state)
    assert (result.status, result.cause) == ("unknown", "judge")


def test_a_file_takes_one_round_trip(tmp_path):
    before, after = (make_state(tmp_path / name, {"a.txt": name}) for name in ("before", "after"))
    rules = ira_dsl.loads('check "it": unchanged("~/a.txt") or file("~/a.txt").size == 0')
    assert rules.check(after, before=before, trace=False).cost.round_trips == 1
