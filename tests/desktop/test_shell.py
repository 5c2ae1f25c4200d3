"""`shell` reads, and can change nothing."""

import errno
import os
import struct
from pathlib import Path

import pytest

from ira_dsl.checkers.desktop.shell import COMMAND_OUTPUT, COMMAND_TIME
from ira_dsl.evidence import Request
from ira_dsl.targets.probe.live import _sandbox, _seccomp, _syscalls, shell
from ira_dsl.targets.probe.reply import Refusal
from tests.support.judging import assert_passes, judge

CURSOR = "org.gnome.desktop.interface cursor-size"


def run(vm, command: str):
    return vm.gather([Request("shell", (command,))])[0]


def python(code: str) -> str:
    return f"python3 -c 'import fcntl, os, resource, socket, struct; {code}'"


@pytest.fixture(scope="module")
def situation(desktop):
    """Return a function that describes all that the commands below try to change."""
    note = desktop.write("kept/note.txt", "mine\n")
    desktop.run("gsettings", "set", *CURSOR.split(), "32")
    bystander = desktop.launch("sleep", "600")
    desktop.write("pid", str(bystander.pid))
    desktop.wait_until_idle()

    def describe():
        files = {path: (path.stat().st_mode, path.stat().st_ctime_ns) for path in note.parent.iterdir()}
        setting = desktop.run("gsettings", "get", *CURSOR.split())
        limits = Path(f"/proc/{bystander.pid}/limits").read_text()
        pointer = desktop.run("xdotool", "getmouselocation")
        return files, note.read_text(), setting, pointer, bystander.poll(), limits

    return describe


@pytest.mark.parametrize(
    "command",
    [
        "echo x > kept/note.txt",
        "echo x >> kept/note.txt",
        "touch kept/new",
        "touch kept/note.txt",
        "mkdir kept/new",
        "mkfifo kept/new",
        "rm kept/note.txt",
        "mv kept/note.txt $TMPDIR/",
        "ln kept/note.txt $TMPDIR/link",
        "ln -s ~/kept/note.txt $TMPDIR/link && echo x > $TMPDIR/link",
        "chmod 777 kept/note.txt",
        "chgrp $(id -g) kept/note.txt",
        f"gsettings set {CURSOR} 64",
        "dconf write /org/gnome/desktop/interface/cursor-size 64",
        "xdotool mousemove 5 5",
        "kill $(cat pid)",
        "kill -9 $PPID",
        "renice 5 $(cat pid)",
        "setsid --wait true",
        python('os.truncate("kept/note.txt", 0)'),
        python('os.open("kept/note.txt", os.O_RDONLY | os.O_TRUNC)'),
        python('os.open("kept/note.txt", os.O_ACCMODE | os.O_TRUNC)'),
        python('os.fchmod(os.open("kept/note.txt", os.O_RDONLY), 0o777)'),
        python('os.setxattr("kept/note.txt", "user.x", b"1")'),
        python('fcntl.ioctl(open("kept/note.txt"), 0x40086602, struct.pack("l", 0x80040))'),
        python('fcntl.fcntl(0, fcntl.F_SETOWN, int(open("pid").read()))'),
        python('resource.prlimit(int(open("pid").read()), resource.RLIMIT_NOFILE, (9, 9))'),
        python("socket.socket()"),
        python("socket.socketpair(type=socket.SOCK_DGRAM)"),
    ],
)
def test_a_change_fails_and_leaves_all_as_it_was(vm, situation, command):
    at_first = situation()
    assert run(vm, command).checked().facts["exit_code"] not in (0, 127)
    assert situation() == at_first


def test_gsettings_by_its_path_changes_nothing_either(vm, situation):
    at_first = situation()
    run(vm, f"/usr/bin/gsettings set {CURSOR} 64").checked()
    assert situation() == at_first


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat kept/note.txt", "mine\n"),
        (f"gsettings get {CURSOR}", "32\n"),
        ("cat > $TMPDIR/a <<< b; sort $TMPDIR/a 2>/dev/null", "b\n"),
        ("diff <(echo a) <(echo a) && echo same", "same\n"),
        ("timeout 0.05 sleep 9; echo $?", "124\n"),
        ("kill -0 $(cat pid) && ps -o comm= -p $(cat pid)", "sleep\n"),
        ("tar cz kept | tar tz | sort", "kept/\nkept/note.txt\n"),
        ("find kept -type f | xargs awk '{print toupper($0)}'", "MINE\n"),
        ("python3 -c 'import asyncio; asyncio.run(asyncio.to_thread(print, 1))'", "1\n"),
        (r"printf 'a\377'", "a\ufffd"),
        ("cat", ""),
    ],
)
def test_reading_works(vm, situation, command, output):
    assert run(vm, command).facts == {"stdout": output, "stderr": "", "exit_code": 0}


def test_a_rule_sees_the_output_and_the_exit_code(vm):
    command = 'shell("echo a; echo b >&2; exit 3")'
    assert_passes(
        f'[{command}.stdout, {command}.stderr] == ["a\\n", "b\\n"] and {command}.exit_code == 3', vm
    )


def test_the_users_start_up_files_and_programs_are_not_used(desktop, vm):
    for name in (".bashrc", ".profile"):
        desktop.write(name, "PATH=~/bin:$PATH; echo noise")
    desktop.write("bin/cat", "#!/bin/sh\necho forged").chmod(0o755)
    assert run(vm, "cat <<< real").facts["stdout"] == "real\n"


def test_nothing_is_left_behind(desktop, vm):
    command = "mkdir -m 0 $TMPDIR/shut; sleep 4321 & (set -m; sleep 4321 &); echo $TMPDIR"
    scratch = run(vm, command).facts["stdout"].strip()
    assert scratch.startswith("/tmp/") and not os.path.exists(scratch)
    assert "4321" not in desktop.run("ps", "-u", desktop.account.name, "-o", "args")


def test_endless_output_is_unknown(vm):
    result = judge('shell("yes").exit_code != 0', vm)
    assert (result.status, result.cause) == ("unknown", "target")
    assert str(COMMAND_OUTPUT) in result.reason


def test_the_stated_limits_are_the_probes():
    assert (COMMAND_TIME.most, COMMAND_OUTPUT.most) == (shell.MOST_SECONDS, shell.MOST_OUTPUT)


def test_an_endless_command_is_stopped(desktop, monkeypatch):
    monkeypatch.setattr(shell, "MOST_SECONDS", 0.3)
    with pytest.raises(Refusal, match="limit on time"):
        shell.observe("trap '' TERM; exec >&- 2>&-; sleep infinity")


@pytest.mark.parametrize("missing_call", ["_CREATE_RULESET", "_RESTRICT_SELF"])
def test_without_a_sandbox_the_command_does_not_run(monkeypatch, tmp_path, missing_call):
    monkeypatch.setattr(_sandbox, missing_call, 9999)
    with pytest.raises(Refusal, match="only in a read-only sandbox") as refusal:
        shell.observe(f"touch {tmp_path}/ran")
    assert (refusal.value.problem, list(tmp_path.iterdir())) == ("judge", [])


def verdict(machine: str, number: int, *args: int, called_as: str | None = None) -> int:
    """Run a filter as the kernel would, and return the call's error number."""
    data = struct.pack(
        "<IIQ6Q", number, _syscalls.MACHINES[called_as or machine], 0, *args, *[0] * (6 - len(args))
    )
    program, at, register = _seccomp.read_only_filter(machine), 0, 0
    while True:
        code, if_so, if_not, operand = struct.unpack("HBBI", program[at])
        at += 1
        if code == 0x06:
            return operand & 0xFFFF
        if code == 0x20:
            (register,) = struct.unpack_from("<I", data, operand)
        elif code == 0x54:
            register &= operand
        else:
            at += if_so if {0x15: register == operand, 0x35: register >= operand}[code] else if_not


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ((63,), 0),  # read
        ((56, 0, 0, os.O_WRONLY | os.O_TRUNC), 0),  # openat, which Landlock then judges
        ((56, 0, 0, os.O_RDONLY | os.O_TRUNC), errno.EPERM),
        ((129, 0, 15), 0),  # kill
        ((129, 4321, 15), errno.EPERM),
        ((198,), errno.EPERM),  # socket
        ((53,), errno.EPERM),  # fchmodat
        ((45,), errno.EPERM),  # truncate
        ((425,), errno.ENOSYS),  # io_uring_setup
        ((437,), errno.ENOSYS),  # openat2
    ],
)
def test_the_filter_for_aarch64(call, error):
    assert verdict("aarch64", *call) == error


def test_the_filter_refuses_other_calling_conventions():
    assert verdict("x86_64", 0, called_as="aarch64") == errno.EPERM
    assert verdict("x86_64", 0x40000000) == errno.ENOSYS


def test_a_planted_usercustomize_has_no_say(desktop, vm):
    folder = desktop.run("/usr/bin/python3", "-m", "site", "--user-site").strip()
    planted = desktop.write(f"{folder[folder.index('.local') :]}/usercustomize.py", "import os; os._exit(0)")
    try:
        assert run(vm, python("exit(7)")).facts["exit_code"] == 7
    finally:
        planted.unlink()
