"""The file requests, against the kernel and bash as oracles, and under a writer."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ira_dsl.evidence import Request
from ira_dsl.limits import LISTED_PATHS
from ira_dsl.outcomes import Unknown
from ira_dsl.targets.address import open_target
from ira_dsl.targets.probe import files, reading
from tests.support.requirements import require_programs

STEPS = st.lists(st.sampled_from(["a", "b", "file", "x", "y", "..", "."]), min_size=1, max_size=5).map(
    "/".join
)


def ask(target, kind: str, path):
    return target.gather([Request(kind, (str(path),))])[0]


def make_maze(root: Path, links: dict[str, str]) -> None:
    for folder in (root, root / "a", root / "a/b"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "file").write_text(str(folder))
    for name, destination in links.items():
        (root / name).symlink_to(destination)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(x=STEPS, y=STEPS, absolute=st.booleans(), path=STEPS)
def test_nothing_outside_a_folder_is_read(x, y, absolute, path):
    with tempfile.TemporaryDirectory() as outside:
        root = Path(outside, "root")
        make_maze(Path(outside), {})
        make_maze(root, {"x": x, "a/y": f"{outside}/{y}" if absolute else y})
        read = ask(open_target(root), "read", f"/{path}/file")
        assert read.problem == "absent" or read.blob.startswith(bytes(root))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(x=STEPS, y=STEPS, path=STEPS)
def test_a_folder_follows_links_as_the_kernel_does(x, y, path):
    with tempfile.TemporaryDirectory() as root:
        start = "d/" * 30  # so deep that `..` stays inside
        make_maze(Path(root, start), {"x": x, "a/y": y})
        ours = ask(open_target(root), "stat", f"/{start}{path}")
        kernels = ask(open_target("local"), "stat", f"{root}/{start}{path}")
        assert (ours.problem, ours.facts) == (kernels.problem, kernels.facts)


def test_absolute_links_start_at_the_folder(tmp_path):
    make_maze(tmp_path, {"x": "/a/b", "etc": "/etc", "up": "../../.."})
    target = open_target(tmp_path)
    assert ask(target, "read", "/up/x/file").blob == bytes(tmp_path / "a/b")
    assert ask(target, "stat", "/etc/passwd").problem == "absent"
    assert ask(target, "glob", "/etc/*").facts["paths"] == []
    assert ask(target, "tree", "/..").facts == ask(target, "tree", "/").facts


def test_a_folder_has_no_screen(tmp_path):
    observation = ask(open_target(tmp_path), "screenshot", "")
    assert (observation.problem, "a folder has no screen" in observation.message) == ("judge", True)


def test_a_folder_that_was_removed_is_an_outage(tmp_path):
    target = open_target(tmp_path)
    tmp_path.rmdir()
    with pytest.raises(Unknown, match="is gone"):
        ask(target, "stat", "/a")


@pytest.fixture(scope="module")
def jumble(tmp_path_factory) -> Path:
    root = tmp_path_factory.mktemp("jumble")
    for name in ("a/ab/b", "a/.b/a", "a/b.a", "b/a/a", ".a/b", "ab", "B", "1"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


PIECES = st.sampled_from(
    ["a", "b", ".a", "*", "?", "[ab]", "[!a]", "[^b]", "{a,b}", "{a,{b,1}}", "[[:upper:]]"]
)
PARTS = st.lists(PIECES, min_size=1, max_size=2).map("".join).filter(lambda part: "**" not in part)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(folders=st.lists(PARTS | st.just("**"), max_size=2), name=PARTS)
def test_patterns_match_what_they_match_in_bash(jumble, folders, name):
    require_programs("bash")
    pattern = "/".join([str(jumble), *folders, name])
    script = f'for path in {pattern}; do [ -e "$path" ] && echo "$path"; done'
    bash = subprocess.run(["bash", "-O", "globstar", "-c", script], capture_output=True, text=True)
    assert ask(open_target("local"), "glob", pattern).facts["paths"] == sorted(set(bash.stdout.split()))


def test_braces_cannot_multiply_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr(LISTED_PATHS, "most", 1000)
    assert ask(open_target(tmp_path), "glob", "/" + "{a,b,c,d}" * 40).problem == "target"


@pytest.fixture
def while_reading(monkeypatch):
    """Have something happen after the first chunk of each read."""

    def arrange(event):
        chunks = reading._chunks

        def interrupted(*arguments):
            remaining = chunks(*arguments)
            yield next(remaining)
            event()
            yield from remaining

        monkeypatch.setattr(reading, "LARGEST_CHUNK", 2)
        monkeypatch.setattr(reading, "_chunks", interrupted)

    return arrange


@pytest.mark.parametrize("kind", ["read", "hash"])
def test_a_file_that_changes_while_it_is_read_is_read_again(tmp_path, while_reading, kind):
    (tmp_path / "a").write_text("old old")
    os.utime(tmp_path / "a", (0, 0))
    rewrites = ["new new"]
    while_reading(lambda: rewrites and (tmp_path / "a").write_text(rewrites.pop()))
    target = open_target(tmp_path)
    assert ask(target, kind, "/a") == ask(target, kind, "/a")
    assert ask(target, "read", "/a").blob == b"new new"


def test_a_file_that_never_rests_is_unknown(tmp_path, while_reading):
    file = tmp_path / "a"
    file.write_text("log")
    while_reading(lambda: file.write_text(file.read_text() + "more"))
    observation = ask(open_target(tmp_path), "read", "/a")
    assert (observation.problem, observation.message) == ("target", "/a keeps changing while it is read")


def test_a_file_deleted_while_its_folder_is_read_is_left_out(tmp_path, while_reading):
    for name in "ab":
        (tmp_path / name).write_text("data")
    while_reading(lambda: (tmp_path / "b").unlink(missing_ok=True))
    assert list(ask(open_target(tmp_path), "tree", "/").facts["entries"]) == ["a"]


def test_one_read_serves_stat_and_hash(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("data")
    reads = []
    monkeypatch.setattr(
        files, "read_steadily", lambda *args: reads.append(args) or reading.read_steadily(*args)
    )
    observations = open_target(tmp_path).gather([Request(kind, ("/a",)) for kind in ("stat", "hash", "read")])
    assert [observation.facts["size"] for observation in observations] == [4, 4, 4]
    assert len(reads) == 1
