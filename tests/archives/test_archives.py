import gzip
import subprocess
import tarfile
import zipfile

import pytest

from tests.support.artifacts import damaged, read_or_refuse, tar_of, verdict_on, zip_of
from tests.support.judging import assert_passes, make_state
from tests.support.requirements import require_programs

FILES = {"./d/é.txt": b"one\r\n", "d/sub/.b": b"two"}
ARCHIVES = {
    "zip": zip_of(FILES),
    "tar": tar_of(FILES),
    **{f"tar.{each}": tar_of(FILES, each) for each in ("gz", "bz2", "xz")},
}


def tar_claiming(size: int) -> bytes:
    info = tarfile.TarInfo("zeros")
    info.size = size
    return info.tobuf()


@pytest.mark.parametrize("kind", ARCHIVES)
def test_every_format_reads_the_same(tmp_path, kind):
    state = make_state(
        tmp_path, {f"a.{kind}": ARCHIVES[kind], **{f"src/{name}": FILES[name] for name in FILES}}
    )
    it = f'archive("a.{kind}")'
    assert_passes(f'{it}.format == "{kind}" and {it}.names == ["d/sub/.b", "d/é.txt"]', state)
    assert_passes(f'{it}.folders == ["d", "d/sub"] and {it}.hashes == file("src").hashes', state)
    assert_passes(f'{it}.text("d/é.txt") == "one\\n"', state)


def test_links_made_by_tar(tmp_path):
    require_programs("tar")
    home = make_state(tmp_path, {"d/a.txt": "same"}) / "home/user"
    (home / "d/b.md").hardlink_to(home / "d/a.txt")
    (home / "d/c").symlink_to("a.txt")
    subprocess.run(["tar", "-czf", "a.tgz", "-C", "d", "."], cwd=home, check=True)
    assert_passes('archive("a.tgz").hashes == file("d").hashes and "c" in archive("a.tgz").names', tmp_path)
    assert_passes('archive("a.tgz").text("b.md") == archive("a.tgz").text("a.txt") == "same"', tmp_path)


def test_a_zip_opens_under_another_ending(tmp_path):
    assert_passes('archive("a.vsix").format == "zip"', make_state(tmp_path, {"a.vsix": ARCHIVES["zip"]}))


def test_a_single_compressed_file(tmp_path):
    assert_passes(
        'archive("a.txt.gz").text("a.txt") == "hi"', make_state(tmp_path, {"a.txt.gz": gzip.compress(b"hi")})
    )


def test_a_password_is_needed_and_used(tmp_path):
    require_programs("zip")
    home = make_state(tmp_path / "after", {"a.txt": "hi"}) / "home/user"
    subprocess.run(["zip", "-q", "-P", "key", "a.zip", "a.txt"], cwd=home, check=True)
    assert_passes(
        'archive("a.zip").encrypted and archive("a.zip", "key").text("a.txt") == "hi"', tmp_path / "after"
    )
    assert "needs a password" in verdict_on('len(archive("a.zip").hashes) == 0', tmp_path, {})
    assert verdict_on('archive("a.zip", "wrong").text("a.txt") != ""', tmp_path, {}).startswith("fail")


@pytest.mark.parametrize(
    ("name", "data", "fault"),
    [
        ("a.tar.gz", ARCHIVES["tar"], "its bytes are tar"),
        ("a.tar.gz", gzip.compress(b"text"), "its bytes are gz"),
        ("a.tar", ARCHIVES["tar.gz"], "its bytes are tar.gz"),
        ("a.zip", b"7z\xbc\xaf\x27\x1c", "its bytes are 7z"),
        ("a.zip", b"", "not an archive"),
        ("a.zip", ARCHIVES["zip"][:-30], "broken"),
        ("a.zip", zip_of(FILES, zipfile.ZIP_STORED).replace(b"two", b"too"), "broken"),
        ("a.tar", tar_of({"a": b"1", "b": b"2"})[:1024], "cut short"),
        ("a.tar.gz", ARCHIVES["tar.gz"][:-4], "broken"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_fail(tmp_path, name, data, fault):
    verdict = verdict_on(f'"x" not in archive("{name}").names', tmp_path, {name: data})
    assert verdict.startswith("fail") and fault in verdict


@pytest.mark.parametrize(
    ("name", "data", "limit"),
    [
        ("a.tar", tar_claiming(2**32), "unpacked size"),
        ("a.gz", gzip.compress(b"x" * 2**20) * 600, "unpacked size"),
        ("a.zip", ARCHIVES["zip"] + b"PK\1\2" * 300_000, "members"),
    ],
    ids=["stated", "unstated", "members"],
)
def test_bombs_are_refused(tmp_path, name, data, limit):
    verdict = verdict_on(f'"x" not in archive("{name}").names', tmp_path, {name: data})
    assert verdict.startswith("unknown") and f"limit on {limit}" in verdict


def test_unchanged_compares_what_unpacks(tmp_path):
    before = {"a.zip": ARCHIVES["zip"]}
    repacked = {"a.zip": zip_of(dict(reversed(FILES.items())), zipfile.ZIP_STORED)}
    assert verdict_on('unchanged("a.zip")', tmp_path, repacked, before).startswith("pass")
    edited = {"a.zip": zip_of(FILES | {"d/sub/.b": b"2", "x.log": b""})}
    assert verdict_on('unchanged("a.zip", ["*.log"])', tmp_path, edited, before).endswith(
        '"d/sub/.b" has other bytes'
    )


@pytest.mark.parametrize("kind", ARCHIVES)
def test_damage_is_never_our_own_fault(kind):
    assert read_or_refuse(f"a.{kind}", ARCHIVES[kind], damaged(ARCHIVES[kind], 100))
