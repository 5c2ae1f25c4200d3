"""What every target does with the file requests."""

import hashlib
import os
import socket
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from ira_dsl.evidence import Observation, Request
from ira_dsl.limits import EVIDENCE_SIZE, FILE_SIZE, LISTED_PATHS, NESTING
from ira_dsl.targets import osworld
from ira_dsl.targets.address import open_target

GB = 1024**3


class Place:
    """An empty folder on a target, and the same folder as the test sees it."""

    def __init__(self, target, account, folder: Path, path: str) -> None:
        self.target, self.account, self.folder, self.path = target, account, folder, path

    def write(self, *names: str, data: bytes = b"data") -> Path:
        for name in names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)
        return self.folder / names[-1]

    def gather(self, *requests: tuple[str, str]) -> list[Observation]:
        with self._unprivileged():
            return self.target.gather([Request(kind, (f"{self.path}/{name}",)) for kind, name in requests])

    def ask(self, kind: str, name: str) -> Observation:
        return self.gather((kind, name))[0]

    def glob(self, pattern: str) -> list[str]:
        paths = self.ask("glob", pattern).checked().facts["paths"]
        return [path.removeprefix(self.path + "/") for path in paths]

    @contextmanager
    def _unprivileged(self):
        """Root may read anything, and two of the targets read in this process."""
        own = os.geteuid()
        os.seteuid(own if "://" in self.target.name else self.account.uid)
        try:
            yield
        finally:
            os.seteuid(own)


@pytest.fixture(scope="module", params=["folder", "local", "ssh", "osworld"])
def target(request, account):
    addresses = {"folder": lambda: account.folder, "local": lambda: "local"}
    addresses["osworld"] = lambda: request.getfixturevalue("guest").address
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(account.home))
        if request.param == "ssh":
            target = request.getfixturevalue("server").connect()
        else:
            target = open_target(addresses[request.param]())
    with target:
        yield target


@pytest.fixture
def place(target, account) -> Place:
    folder = Path(tempfile.mkdtemp(dir=account.folder))
    folder.chmod(0o755)
    return Place(target, account, folder, str(folder) if target.live else f"/{folder.name}")


def test_home_is_absolute_and_no_request_has_no_answer(target):
    assert target.home().startswith("/")
    assert target.gather([]) == []


def test_stat_read_and_hash_agree(place):
    file = place.write("a.bin", data=bytes(range(256)) * 1000)
    file.chmod(0o644)
    os.utime(file, (0, 1_700_000_000.5))
    facts = {"kind": "file", "size": 256_000, "mode": 0o644, "modified": 1_700_000_000.5, "link": None}
    expected = {
        "stat": Observation(facts),
        "hash": Observation(facts | {"sha256": hashlib.sha256(file.read_bytes()).hexdigest()}),
        "read": Observation(facts | {"locked": False}, file.read_bytes()),
    }
    assert place.gather(*((kind, "a.bin") for kind in expected)) == list(expected.values())
    assert [place.ask(kind, "a.bin") for kind in expected] == list(expected.values())


def test_an_empty_file_has_an_empty_blob(place):
    place.write("empty", data=b"")
    assert place.ask("read", "empty").blob == b""


def test_each_trip_reads_afresh(place):
    for data in (b"one", b"two"):
        place.write("a", data=data)
        assert place.ask("read", "a").blob == data


@pytest.mark.parametrize("name", ["missing", "file/below", "missing/../file", "dangling", "loop", "n" * 300])
def test_where_nothing_is_all_is_absent(place, name):
    place.write("file")
    (place.folder / "dangling").symlink_to("missing")
    (place.folder / "loop").symlink_to("loop")
    for observation in place.gather(*((kind, name) for kind in ("stat", "read", "hash", "tree"))):
        assert observation.problem == "absent"
        assert f"{place.path}/{name}" in observation.message


def test_a_name_that_no_file_can_have(place):
    stat, glob = place.gather(("stat", "\ud800"), ("glob", "\ud800"))
    assert (stat.problem, glob.facts) == ("absent", {"paths": []})


def test_links_are_followed_and_reported(place):
    place.write("deep/real/a", "deep/beside", "deep/real/.~lock.a#")
    (place.folder / "absolute").symlink_to(f"{place.path}/deep/real/a")
    (place.folder / "folder").symlink_to("deep/real")
    linked, beside, plain = place.gather(
        ("read", "absolute"), ("read", "folder/../beside"), ("stat", "folder/a")
    )
    assert (linked.blob, linked.facts["link"]) == (b"data", f"{place.path}/deep/real/a")
    assert (linked.facts["locked"], beside.facts["locked"]) == (True, False)
    assert plain.facts["link"] is None


def test_only_regular_files_are_read(place):
    os.mkfifo(place.folder / "pipe")
    (place.folder / "folder").mkdir()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(place.folder / "socket"))
    kinds = {"pipe": "other", "socket": "other", "folder": "folder"}
    if place.target.live:
        (place.folder / "device").symlink_to("/dev/zero")
        kinds["device"] = "other"
    for name, kind in kinds.items():
        stat, read, hashed = place.gather(("stat", name), ("read", name), ("hash", name))
        assert (stat.facts["kind"], read.problem, hashed.problem) == (kind, "absent", "absent")


@pytest.mark.parametrize("destination", ["/proc/self/environ", "/proc/self/mem"])
def test_a_link_to_the_readers_own_process_neither_leaks_nor_looks_like_an_outage(place, destination):
    (place.folder / "out.txt").symlink_to(destination)
    (read,) = place.target.gather([Request("read", (f"{place.path}/out.txt",))])
    assert (read.blob, read.problem) == (None, "target" if place.target.live else "absent")


def test_a_huge_file_is_refused_at_once(place):
    os.truncate(place.write("big/huge.xlsx"), 20 * GB)
    place.write("small")
    started = time.monotonic()
    stat, small, *refused = place.gather(
        ("stat", "big/huge.xlsx"),
        ("read", "small"),
        ("read", "big/huge.xlsx"),
        ("hash", "big/huge.xlsx"),
        ("tree", "big"),
    )
    assert time.monotonic() - started < 5
    assert (stat.facts["size"], small.blob) == (20 * GB, b"data")
    assert [observation.problem for observation in refused] == ["target"] * 3
    assert refused[0].message == str(FILE_SIZE.exceeded(f"{place.path}/big/huge.xlsx"))


def test_limits_cost_only_the_requests_that_pass_them(place, monkeypatch):
    for limit in (EVIDENCE_SIZE, osworld.OSWORLD_EVIDENCE_SIZE):
        monkeypatch.setattr(limit, "most", 150_000)
    monkeypatch.setattr(LISTED_PATHS, "most", 2)
    place.target.close()  # a probe is told the limits when it starts
    place.write("a", "b", data=b"x" * 100_000)
    place.write("c")
    observations = place.gather(("read", "a"), ("read", "b"), ("read", "c"), ("glob", "*"), ("tree", ""))
    place.target.close()
    assert [observation.problem for observation in observations] == [None, "target", None, "target", "target"]
    assert "evidence in one round trip" in observations[1].message
    assert LISTED_PATHS.name in observations[3].message


def test_folders_nested_past_the_limit(place):
    os.makedirs(place.folder / ("d/" * (NESTING.most + 1)))
    for observation in place.gather(("glob", "**/x"), ("tree", "")):
        assert (observation.problem, "nesting" in observation.message) == ("target", True)


def test_what_may_not_be_read_is_unknown_and_never_absent_or_shorter(place):
    place.write("one/secret").chmod(0)
    place.write("two/closed/a.txt", "two/b.txt").with_name("closed").chmod(0)
    requests = [("read", "one/secret"), ("hash", "one/secret"), ("tree", "one"), ("tree", "two")]
    requests += [("stat", "two/closed/a.txt"), ("stat", "two/closed/missing")]
    requests += [("glob", pattern) for pattern in ("two/**/*.txt", "two/*/a.txt", "two/closed/*")]
    for request, observation in zip(requests, place.gather(*requests), strict=True):
        assert (observation.problem, "permission denied" in observation.message) == ("target", True), request
    assert place.ask("stat", "one/secret").facts["mode"] == 0
    assert place.glob("two/*") == ["two/b.txt", "two/closed"]


@pytest.mark.parametrize(
    "name", ['it\'s $HOME (1) `x`; "q"', "new\nline", "-rf", "é日本", "latin\udce9", "\x1b[2J"]
)
def test_names_survive(place, name):
    place.write(name)
    read, glob, tree = place.gather(("read", name), ("glob", "*"), ("tree", ""))
    assert read.blob == b"data"
    assert glob.facts["paths"] == [f"{place.path}/{name}"]
    assert list(tree.facts["entries"]) == [name]


def test_patterns(place):
    place.write("a.txt", "B.TXT", "1.png", ".hidden.txt", "sub/c.txt", "sub/deep/d.txt", ".git/e.txt", "x[1]")
    (place.folder / "link").symlink_to("sub")
    (place.folder / "sub/up").symlink_to("..")
    expected = {
        "*.txt": ["a.txt"],
        ".*.txt": [".hidden.txt"],
        "**/*.txt": ["a.txt", "sub/c.txt", "sub/deep/d.txt"],
        "*/c.txt": ["link/c.txt", "sub/c.txt"],
        "sub/**": ["sub/c.txt", "sub/deep", "sub/deep/d.txt", "sub/up"],
        "*/": ["link", "sub"],
        "*.{txt,png}": ["1.png", "a.txt"],
        "[^a].???": ["1.png", "B.TXT"],
        "[[:digit:]]*": ["1.png"],
        "x[[]1]": ["x[1]"],
        "missing/*": [],
        "a.txt/*": [],
    }
    observations = place.gather(*(("glob", pattern) for pattern in expected))
    for (pattern, names), observation in zip(expected.items(), observations, strict=True):
        assert observation.facts["paths"] == [f"{place.path}/{name}" for name in names], pattern


def test_tree(place):
    place.write("top/sub/.a").chmod(0o744)
    (place.folder / "top/sub").chmod(0o755)
    (place.folder / "top/link").symlink_to("sub")
    os.mkfifo(place.folder / "top/pipe", 0o600)
    (place.folder / "alias").symlink_to("top")
    plain = {"size": 0, "link": None, "sha256": None}
    assert place.ask("tree", "alias").facts["entries"] == {
        "link": plain | {"kind": "link", "mode": 0o777, "link": "sub"},
        "pipe": plain | {"kind": "other", "mode": 0o600},
        "sub": plain | {"kind": "folder", "mode": 0o755},
        "sub/.a": plain
        | {"kind": "file", "mode": 0o744, "size": 4, "sha256": hashlib.sha256(b"data").hexdigest()},
    }
    assert place.ask("tree", "top/sub/.a").problem == "absent"


def test_thousands_of_requests_in_one_trip(place):
    place.write("a")
    names = [hashlib.sha256(bytes(number)).hexdigest() for number in range(4000)]
    *missing, present = place.gather(*(("stat", name) for name in [*names, "a"]))
    assert all(name in observation.message for name, observation in zip(names, missing, strict=True))
    assert present.facts["size"] == 4


def test_threads_get_their_own_answers(place):
    answers = {}

    def read(name: str) -> None:
        answers[name] = place.target.gather([Request("read", (f"{place.path}/{name}",))])[0].blob

    for name in "abcdef":
        place.write(name, data=name.encode() * 100_000)
    threads = [threading.Thread(target=read, args=(name,)) for name in "abcdef"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {name: name.encode() * 100_000 for name in "abcdef"}


def test_a_closed_target_can_be_used_again(place):
    place.write("a")
    place.target.close()
    place.target.close()
    assert place.ask("read", "a").blob == b"data"
