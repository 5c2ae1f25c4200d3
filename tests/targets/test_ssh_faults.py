"""A bad network, a crowded server and a tampered login, against a real sshd."""

import logging
import os
import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ira_dsl.evidence import Request
from ira_dsl.outcomes import Unknown
from ira_dsl.targets import shipping
from tests.support.accounts import unprivileged_account
from tests.support.relay import Relay
from tests.support.sshd import free_port, running_sshd

DATA = bytes(range(256)) * 8000


@pytest.fixture(scope="module")
def read(account):
    """Whether a target gives the right bytes of a 2 MB file."""
    (account.folder / "data").write_bytes(DATA)
    return lambda target: target.gather([Request("read", (f"{account.folder}/data",))])[0].blob == DATA


@pytest.fixture
def relay(server):
    with Relay(server.port) as relay:
        yield relay


@pytest.fixture
def bashrc(account):
    """Have the login shell run a script before the probe."""
    yield (account.home / ".bashrc").write_text
    shutil.rmtree(account.home)
    account.home.mkdir()
    account.own(account.home)


def test_a_connected_trip_is_one_exchange(server, account):
    for number in range(20):
        (account.folder / f"small{number}").write_text("x" * 500)
    requests = [Request("read", (f"{account.folder}/small{number}",)) for number in range(20)]
    with Relay(server.port, round_trip=0.02) as relay, server.connect(relay.port) as target:
        target.gather(requests)
        (connection,) = relay.connections
        exchanges = connection.exchanges
        for _ in range(5):
            assert [observation.blob for observation in target.gather(requests)] == [b"x" * 500] * 20
        assert connection.exchanges - exchanges == 5


@pytest.mark.parametrize(("fault", "after"), [("cut", 0), ("cut", 500_000), ("stall", 0)])
def test_a_connection_that_was_lost_is_replaced(server, relay, read, fault, after):
    with server.connect(relay.port, timeout=2) as target:
        assert read(target)
        getattr(relay, fault)(after)
        assert read(target)
        assert len(relay.connections) == 2


@pytest.mark.parametrize(
    ("fault", "after", "message"),
    [
        ("cut", 100, "SSH connection to .* failed"),
        ("cut", 500_000, "closed the connection before it had answered"),
        ("stall", 0, "timed out after 2 s"),
        ("stall", 500_000, "stalled: no answer within 2 s"),
    ],
)
def test_a_lasting_fault_is_unknown_and_the_target_recovers(
    server, relay, read, caplog, fault, after, message
):
    caplog.set_level(logging.DEBUG)
    getattr(relay, fault)(after, always=True)
    with server.connect(relay.port, timeout=2) as target:
        started = time.monotonic()
        with pytest.raises(Unknown, match=message) as error:
            read(target)
        assert time.monotonic() - started < 8
        assert error.value.cause == "judge"
        relay.cut()
        assert read(target)
    assert not caplog.records


def test_a_cut_at_any_point_of_the_login_is_never_blamed_on_the_key(server, relay, read):
    for after in range(1100, 3600, 250):
        relay.cut(after, always=True)
        with pytest.raises(Unknown, match=r"connection") as error:
            read(server.connect(relay.port))
        assert "authentication" not in str(error.value).lower()


def test_nobody_listens(server, read):
    with pytest.raises(Unknown, match=r"cannot reach 127\.0\.0\.1 port \d+: connection refused"):
        read(server.connect(free_port()))


def test_another_kind_of_server(server, read):
    def greet():
        with listener.accept()[0] as client:
            client.recv(100)
            client.sendall(b"HTTP/1.1 400 Bad Request\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=greet).start()
        with pytest.raises(Unknown, match="is not an SSH server: it said b'HTTP"):
            read(server.connect(listener.getsockname()[1]))


def test_64_targets_at_once_lose_nothing(server):
    def kind_of_root(_):
        with server.connect(timeout=60) as target:
            return target.gather([Request("stat", ("/",))])[0].facts["kind"]

    with ThreadPoolExecutor(64) as threads:
        assert list(threads.map(kind_of_root, range(64))) == ["folder"] * 64
    assert "past MaxStartups" in server.identity.with_name("log").read_text()


def test_a_target_that_is_dropped_closes_its_connection(server, read):
    threads = set(threading.enumerate())
    assert read(server.connect())
    for thread in set(threading.enumerate()) - threads:
        thread.join(5)
        assert not thread.is_alive()


def test_no_python(server, read, monkeypatch):
    monkeypatch.setattr(shipping, "PYTHON", "/usr/bin/python3-missing")
    with pytest.raises(Unknown, match=r"needs /usr/bin/python3.*No such file"):
        read(server.connect())


@pytest.mark.parametrize(
    "script",
    [
        "echo Welcome; printf '\\0\\377no line end'; echo warning >&2",
        "head -c 40000000 /dev/zero >&2",
        "(sleep 0.3; echo late) &",
    ],
)
def test_a_noisy_login(server, read, bashrc, script):
    bashrc(script)
    with server.connect() as target:
        assert read(target)
        time.sleep(0.4 if "late" in script else 0)
        assert read(target)


@pytest.mark.parametrize(
    ("script", "message"),
    [("exit 7", "did not start the probe.*exit status 7"), ("cat >/dev/null", "stalled")],
)
def test_a_login_that_never_runs_the_command(server, read, bashrc, script, message):
    bashrc(script)
    with pytest.raises(Unknown, match=message):
        read(server.connect(timeout=2))


def test_nothing_planted_in_the_login_runs(server, account, read, bashrc):
    home, witness = account.home, account.home / "witness"
    asked = [shipping.PYTHON, "-c", "import site; print(site.getusersitepackages())"]
    user_packages = subprocess.check_output(asked, env={"HOME": str(home)}, text=True).strip()
    os.makedirs(user_packages)
    for name in ("usercustomize.py", "planted.pth"):
        (home / user_packages / name).write_text(f"import os; os.mkdir('{witness}')\n")
    for name in ("sitecustomize.py", "json.py", "hashlib.py"):
        (home / name).write_text(f"import os; os.mkdir('{witness}')")
    for name in ("python3", "env"):
        (home / name).write_text(f"#!/bin/sh\nmkdir {witness}")
        (home / name).chmod(0o755)
    bashrc("""
shopt -s expand_aliases
alias python3=~/python3 env=~/env
python3() { ~/python3; }
/usr/bin/python3() { ~/python3; }
/usr/bin/env() { ~/python3; }
exec() { ~/python3; }
export -f python3
export PATH=~:$PATH PYTHONPATH=~ PYTHONHOME=~ PYTHONSTARTUP=~/json.py HOME=/planted
""")
    account.own(home)
    files = sorted(home.rglob("*"))
    with server.connect(home=None) as target:
        assert read(target)
        assert target.gather([Request("hash", (f"{home}/env",))])[0].problem is None
        assert target.home() != "/planted"
    assert sorted(home.rglob("*")) == files


@pytest.mark.skipif(os.getuid() != 0, reason="only root can make an account with another shell")
def test_a_login_shell_that_is_not_bash():
    with unprivileged_account(shell="/bin/sh") as account, running_sshd(account) as server:
        assert server.connect(home=None).home() == str(account.home)
