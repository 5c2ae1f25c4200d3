import os
import re
import subprocess
from pathlib import Path

import pytest

from ira_dsl.cli import cli
from tests.support.commands import PROGRAM, refusing_address, run
from tests.support.judging import make_state

pytestmark = pytest.mark.usefixtures("shop")

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e\r"
_OUR_COLOURS = re.compile(r"\x1b\[\d+m")


@pytest.mark.parametrize(
    "command", [["check"], ["lint"], ["explain"], ["snapshot", "-oout"]], ids=lambda it: it[0]
)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "no check"),
        (b'chek "x"', "E10"),
        (b'check "caf\xe9"', "UTF-8"),
        (b"\0" * 100, "E10"),
        (b"#" * (2 << 20), "limit"),
    ],
    ids=["missing", "empty", "header", "latin-1", "binary", "huge"],
)
def test_a_rule_file_that_cannot_be_used(command, content, cause):
    if content is not None:
        Path("bad.ira").write_bytes(content)
    ran = run(*command, "bad.ira")
    assert ran.exit_code == 2 and cause in ran.output and "bad.ira" in ran.output


@pytest.mark.parametrize(
    "command",
    [
        "check task.ira --target",
        "eval file_exists('~') --target",
        "explain task.ira --target",
        "snapshot task.ira -o out --target",
        "lint task.ira --before",
        "doctor --target",
        "diff -o out before",
    ],
)
def test_a_host_that_cannot_be_reached(command):
    with refusing_address() as address:
        ran = run(*command.split(), address)
    assert ran.exit_code == 3 and "127.0.0.1" in ran.output and "refused" in ran.output
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check task.ira --target=nowhere", "no folder or file 'nowhere'"),
        ("check task.ira --target=task.ira", "not a snapshot or trace"),
        ("check task.ira --target=ftp://host", "no kind of target"),
        ("check task.ira --target=right --threshold=7", "threshold"),
        ("check task.ira --target=right --wait=nan", "wait"),
        ("check before", "no rule file in before"),
        ("replay nothing.trace", "nothing.trace"),
        ("replay task.ira", "not a snapshot or trace"),
        ("report task.ira", "neither a trace nor JSON"),
        ("report nothing", "no file or folder"),
        ("report before", "no run to report"),
        ("snapshot --target=right -o out", "say what to record"),
        ("snapshot task.ira --target=right -o task.ira/out", "cannot write"),
        ("diff before before -o out", "no change was found"),
        ("eval 1+ --target=right", "E101"),
        ("traces prune --older-than=-1", "--older-than"),
    ],
)
def test_wrong_usage(command, cause):
    ran = run(*command.split())
    assert ran.exit_code == 2 and cause in ran.stderr


@pytest.mark.parametrize(
    ("name", "opener"),
    [("a.xlsx", "workbook(f).sheets"), ("a.docx", "document(f).text"), ("a.json", "config(f)")],
)
def test_a_broken_document_fails_by_name_under_not_too(name, opener):
    make_state(Path("right"), {name: b"PK\x03\x04 cut short"})
    Path("broken.ira").write_text(f'let f = "~/{name}"\ncheck "c": not len({opener}) == 99')
    ran = run("check", "broken.ira", "--target=right")
    assert ran.exit_code == 1 and name in ran.stdout


@pytest.mark.parametrize(
    "command",
    [
        "check odd.ira --target=wrong --before=before",
        "check odd.ira --target=wrong --format=junit",
        "check odd.ira --target=wrong --format=json",
        "explain odd.ira --target=wrong",
        "lint odd.ira --before=before --right=wrong",
        "diff before wrong --all",
        "eval glob('~/shop/*') --target=wrong",
        "eval sheet('~/shop/prices.csv').cell('B2') --target=wrong",
        "eval file(glob('~/shop/x*')[0]) --target=wrong",
        "traces list",
    ],
)
def test_escape_codes_stay_inert(command):
    make_state(
        Path("wrong"), {"shop/prices.csv": f'item,price\ntea,"{ESCAPES}"\n', f"shop/x{ESCAPES}": ESCAPES}
    )
    name = ESCAPES.replace("\r", "")
    Path("odd.ira").write_text(
        f'task "{name}"\ncheck "{name}": cell_value("~/shop/prices.csv", "B2") == 5\n'
        f'check "files": all(file(each).size > 99 for each in glob("~/shop/x*"))\n'
        f'guard "rest": unchanged("~/shop")\ncheck "broken": nothing("{name}")'
    )
    run("check", "odd.ira", "--target=wrong")
    shown = _OUR_COLOURS.sub("", run(*command.split(), color=True).output_bytes.decode())
    assert shown.replace("\n", "").isprintable()
    assert "title" in shown


def test_the_program_prints_no_traceback_for_what_its_terminal_cannot_encode(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    Path("odd.ira").write_text('check "茶": file_exists("~/茶")', encoding="utf-8")
    ran = subprocess.run([*PROGRAM, "check", "odd.ira", "--target=right"], capture_output=True)
    assert (ran.returncode, ran.stderr) == (1, b"") and b"\\u8336" in ran.stdout


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_command_has_help(name):
    ran = run(name, "--help")
    assert ran.exit_code == 0 and f" {name} " in ran.stdout


def test_a_closed_output_is_not_a_failed_task():
    command = [*PROGRAM, "check", "task.ira", "--target=right", "--before=before"]
    closed = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *command], capture_output=True)
    assert (closed.returncode, closed.stderr) == (0, b"")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as stream:
        unread = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE)
    assert (unread.returncode, unread.stderr) == (141, b"")
