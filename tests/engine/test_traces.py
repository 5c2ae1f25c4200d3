import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import ira_dsl
from ira_dsl.engine.trace import read_trace
from tests.support.judging import judge, make_state
from tests.support.language import FILES, Obstructed, outcome

DATA = Path(__file__).with_name("data")
RULES = """
let wanted = 3
check "setting" weight 2: config_eq("~/s.json", "n", wanted)
check "library": mine.has("none")
check "answer": "done" in answer()
check "forbidden": file_exists("~/forbidden")
check "outage": file_exists("~/outage")
check "by the agent"
guard "kept": unchanged("~/a.txt")
"""


def agent(program, conditions, inspection):
    return [replace(each, status="pass", route="agent", reason="seen", cause=None) for each in conditions]


@pytest.fixture
def recorded(tmp_path):
    """A run whose states and library are gone."""
    files = make_state(tmp_path / "state", FILES | {"mine.ira": "rule has(name: text) = file_exists(name)"})
    rules = ira_dsl.loads(RULES, variables={"wanted": "4 - 1"}, libraries=[files / "home/user"])
    result = rules.check(Obstructed(files), files, answer="done", unknown="skip", verifier=agent)
    files.rename(tmp_path / "gone")
    return result


def rewritten(trace, change, *, reseal=False):
    with zipfile.ZipFile(trace) as file:
        members = {name: file.read(name) for name in file.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    members["manifest.json"] = json.dumps(manifest).encode()
    if reseal:
        members["seal.json"] = json.dumps({"sha256": hashlib.sha256(members["manifest.json"]).hexdigest()})
    with zipfile.ZipFile(path := Path(trace).with_name("rewritten"), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def test_replay_gives_the_same_result(recorded):
    again = ira_dsl.replay(recorded.trace)
    assert [outcome(each) for each in again.checks] == [
        "pass",
        "fail",
        "pass",
        "target",
        "judge",
        "pass",
        "pass",
    ]
    assert (again.checks, again.verdict, again.reward, again.notes) == (recorded.checks, "partial", 4 / 6, [])


@pytest.mark.parametrize(
    ("mended", "expected"),
    [
        ('config("~/s.json", "xs") == [3, 1, 2]', "pass"),
        ('before(file("~/a.txt").text) == "other"', "fail"),
        (f'file("~/s.json").sha256 == "{hashlib.sha256(FILES["s.json"].encode()).hexdigest()}"', "pass"),
        ('not file_exists("~/none/below")', "pass"),
        ('file_exists("~/t.csv")', "judge"),
        ('not file_exists("~/never-was")', "judge"),
        ('otherwise(file("~/t.csv").text, "") == ""', "judge"),
        ('config_eq("~/s.ini", "n", 1, default=1)', "judge"),
        ('not glob("~/*.pdf")', "judge"),
    ],
)
def test_mended_rules_see_whole_files_and_what_was_not_recorded_is_unknown(mended, expected, recorded):
    (result,) = ira_dsl.replay(recorded.trace, ira_dsl.loads(f'check "a": {mended}', strict=True)).checks
    assert outcome(result) == expected == outcome(judge(mended, recorded.trace))
    assert ("was not recorded" in result.reason) == (expected == "judge")


def test_the_agents_result_stands_only_for_the_same_words(recorded):
    results = ira_dsl.replay(recorded.trace, ira_dsl.loads('check "by the agent"\ncheck "new words"')).checks
    assert [(each.status, each.route) for each in results] == [("pass", "agent"), ("unknown", "none")]


def test_a_trace_is_private(recorded):
    trace = Path(recorded.trace)
    assert trace.is_relative_to(os.environ["XDG_STATE_HOME"])
    assert (trace.stat().st_mode & 0o777, trace.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def forge_reward(manifest, members):
    manifest["run"]["result"]["reward"] = 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (forge_reward, "tampered with"),
        (lambda manifest, members: members.update({f"blobs/{manifest['blobs'][0]}": b"x"}), "tampered with"),
        (lambda manifest, members: members.pop(f"blobs/{manifest['blobs'][0]}"), "damaged"),
        (lambda manifest, members: members.pop("seal.json"), "damaged"),
        (lambda manifest, members: manifest.update(version=2), "format version 2; upgrade"),
    ],
)
def test_tampering_and_newer_formats_are_refused(change, cause, recorded):
    for use in (ira_dsl.replay, ira_dsl.connect):
        with pytest.raises(ira_dsl.UsageError, match=cause):
            use(rewritten(recorded.trace, change))


def test_with_a_key_a_forger_cannot_seal_it_again(tmp_path, monkeypatch):
    monkeypatch.setenv("IRA_TRACE_KEY", "kept-out-of-traces")
    trace = ira_dsl.loads('check "a": file_exists("~/none")').check(tmp_path).trace
    assert ira_dsl.replay(trace).reward == 0
    assert b"kept-out-of-traces" not in Path(trace).read_bytes()
    with pytest.raises(ira_dsl.UsageError, match="IRA_TRACE_KEY did not seal it"):
        ira_dsl.replay(rewritten(trace, forge_reward, reseal=True))


def test_damaged_bytes_are_refused_or_change_nothing(recorded, tmp_path):
    chance, whole, refused = random.Random(0), Path(recorded.trace).read_bytes(), 0
    for _ in range(300):
        at = chance.choice([chance.randrange(len(whole)), len(whole) - 1 - chance.randrange(350)])
        (tmp_path / "damaged").write_bytes(
            whole[:at] + chance.choice([b"", chance.randbytes(1) + whole[at + 1 :]])
        )
        try:
            assert ira_dsl.replay(tmp_path / "damaged").checks == recorded.checks
        except ira_dsl.UsageError:
            refused += 1
    assert refused > 150


def test_any_value_in_any_field_of_a_sealed_manifest(recorded):
    chance, refused = random.Random(0), 0
    mended = ira_dsl.loads('check "a": file_exists("~/other") or glob("~/*") or answer() == ""')

    def spoil(manifest, members):
        owner, key = manifest, chance.choice([*manifest, *["states"] * 8])
        while isinstance(owner[key], dict | list) and owner[key] and chance.random() < 0.9:
            owner = owner[key]
            key = chance.choice(list(owner) if isinstance(owner, dict) else range(len(owner)))
        owner[key] = chance.choice([None, 7, "", "x", [], [[]], {}, True])

    for _ in range(200):
        try:
            for rules in (None, mended):
                assert all(
                    map(outcome, ira_dsl.replay(rewritten(recorded.trace, spoil, reseal=True), rules).checks)
                )
        except ira_dsl.UsageError:
            refused += 1
    assert refused > 100


def test_a_pipe_is_no_trace(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ira_dsl.UsageError, match="not a regular file"):
        ira_dsl.replay(tmp_path / "pipe")


WRITERS = {
    "trace": """print(ira_dsl.loads('check "a": file("~/big").text != ""').check(".", trace="kept").notes)""",
    "snapshot": 'try: ira_dsl.snapshot(".", "kept", keep=["~/big"])\nexcept Exception as e: print(e)',
    "cache": 'assert "#" * 10**6 in cached_proposal(["task"], lambda: "#" * 10**6, bool)',
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("is_killed", [False, True], ids=["full disk", "killed"])
def test_a_write_that_is_cut_short_damages_nothing(writer, is_killed, tmp_path):
    """Past a limit on file size the kernel fails the write, as on a full disk, or kills the writer."""
    (make_state(tmp_path, {"big": "x" * 10**6}) / "kept").write_text("the earlier one")
    program = (
        "import ira_dsl, resource, signal\nfrom ira_dsl.engine.cache import cached_proposal\n"
        f"signal.signal(signal.SIGXFSZ, signal.{'SIG_DFL' if is_killed else 'SIG_IGN'})\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))\n{WRITERS[writer]}"
    )
    ended = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == (-signal.SIGXFSZ if is_killed else 0), ended.stderr
    assert (tmp_path / "kept").read_text() == "the earlier one"
    assert not list(Path(os.environ["XDG_CACHE_HOME"]).rglob("*.ira"))
    if not is_killed:
        assert writer == "cache" or "File too large" in ended.stdout
        assert not list(tmp_path.glob(".*"))


def test_files_of_format_version_1_open_whole():
    """These two files are never written again: every later release must read them."""
    run, recording, archive = read_trace(DATA / "version-1.trace")
    assert (archive.manifest["version"], recording.answer) == (1, "done")
    assert run.exchanges == [{"request": "Is it tidy?", "response": "Yes."}]
    assert archive.blobs[run.result.checks[2].steps[0].image] == b"a picture"
    again = ira_dsl.replay(DATA / "version-1.trace")
    assert (again.verdict, again.reward, again.notes) == ("partial", 0.75, [])
    assert [each.route for each in again.checks] == ["compiled", "compiled", "agent", "compiled"]
    rule = 'config("~/app.ini", "size") == before(config("~/app.ini", "size")) + 2 and unchanged("~/notes")'
    assert judge(rule, DATA / "version-1.trace").status == "pass"
    assert judge(rule, DATA / "version-1.trace", DATA / "version-1.snapshot").status == "pass"
    rule = 'file("~/notes/a.txt").text == "alpha" and not file_exists("~/notes/b.txt")'
    assert judge(rule, DATA / "version-1.snapshot").status == "pass"
