"""Keys, passwords, host keys and ~/.ssh/config, against a real sshd."""

import os
import shutil
import subprocess
import sys

import pytest

from ira_dsl.evidence import Request
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.address import open_target
from ira_dsl.targets.ssh.config import route_to
from tests.support.accounts import unprivileged_account
from tests.support.relay import Relay
from tests.support.requirements import require_programs
from tests.support.sshd import make_key, public_half, running_sshd


def works(target) -> bool:
    with target:
        return target.gather([Request("stat", ("/",))])[0].facts["kind"] == "folder"


def fingerprint(key) -> str:
    return subprocess.check_output(["ssh-keygen", "-l", "-f", key], text=True).split()[1]


@pytest.fixture
def stranger(tmp_path):
    return make_key(tmp_path / "stranger")


@pytest.mark.parametrize("passphrase", ["", "sésame ouvre"])
@pytest.mark.parametrize(
    "options", ["-a1", "-a1 -t ecdsa", "-a1 -t rsa -b 2048", "-t rsa -b 2048 -m PEM", "-t ecdsa -m PKCS8"]
)
def test_kinds_of_key(server, tmp_path, monkeypatch, options, passphrase):
    key = make_key(tmp_path / "key", *options.split(), passphrase=passphrase)
    server.authorize(key)
    monkeypatch.setenv("IRA_SSH_PASSWORD", passphrase)
    assert works(server.connect(identity=key))


def test_a_missing_or_wrong_passphrase(server, tmp_path, monkeypatch):
    key = make_key(tmp_path / "key", "-a1", passphrase="right one")
    with pytest.raises(UsageError, match="has a passphrase; set IRA_SSH_PASSWORD"):
        server.connect(identity=key)
    monkeypatch.setenv("IRA_SSH_PASSWORD", "wrong one")
    with pytest.raises(UsageError, match="IRA_SSH_PASSWORD is not its passphrase"):
        server.connect(identity=key)


def test_default_keys_are_tried_in_turn(server, judges_home, stranger):
    shutil.copy(stranger, judges_home / ".ssh/id_ed25519")
    (judges_home / ".ssh/id_ecdsa").write_text("damaged")
    shutil.copy(server.identity, judges_home / ".ssh/id_rsa")
    assert works(server.connect(identity=None))


def test_a_refused_key_and_no_key(server, stranger):
    with pytest.raises(
        Unknown, match=f"refused the login of {server.account.name}; tried the key {stranger}"
    ):
        works(server.connect(identity=stranger))
    with pytest.raises(Unknown, match="no key to offer; pass --identity"):
        works(server.connect(identity=None))


def test_the_agent(server, account, judges_home, monkeypatch):
    require_programs("ssh-agent", "ssh-add")
    monkeypatch.setenv("SSH_AUTH_SOCK", socket := str(account.folder / "agent"))
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.PIPE) as agent:
        try:
            agent.stdout.readline()
            subprocess.run(["ssh-add", "-q", "-"], input=server.identity.read_bytes(), check=True)
            assert works(server.connect(identity=None))
            (judges_home / ".ssh/config").write_text("IdentitiesOnly yes")
            with pytest.raises(Unknown, match="no key to offer"):
                works(server.connect(identity=None))
        finally:
            agent.terminate()


@pytest.mark.skipif(os.getuid() != 0, reason="only root's sshd can check a password")
def test_passwords(judges_home, monkeypatch):
    with (
        unprivileged_account(password="pass word") as account,
        running_sshd(account, settings=["PasswordAuthentication yes"], as_root=True) as server,
    ):
        monkeypatch.setenv("IRA_SSH_PASSWORD", "wrong word")
        with pytest.raises(Unknown, match="tried the password in IRA_SSH_PASSWORD") as error:
            works(server.connect(identity=None))
        assert "wrong word" not in str(error.value)
        monkeypatch.setenv("IRA_SSH_PASSWORD", "pass word")
        with server.connect(identity=None, home=None) as target:
            assert target.home() == str(account.home)
        # Were the key's passphrase sent as a password, this login would succeed.
        make_key(judges_home / ".ssh/id_ed25519", "-a1", passphrase="pass word")
        with pytest.raises(Unknown, match="refused the login"):
            works(server.connect(identity=None))


def test_an_unknown_host_key_is_refused_until_it_is_pinned_or_accepted(server, judges_home):
    with pytest.raises(Unknown, match="is unknown") as error:
        works(server.connect(known_hosts=None))
    assert f"--host-key {fingerprint(server.host_key)}" in str(error.value)
    assert "--accept-new-host-key" in str(error.value)
    assert works(server.connect(known_hosts=None, host_key=fingerprint(server.host_key)))
    known_hosts = judges_home / ".ssh/known_hosts"
    assert not known_hosts.exists()
    known_hosts.write_text("# no line end")
    assert works(server.connect(known_hosts=None, accept_new_host_key=True))
    assert works(server.connect(known_hosts=None))
    subprocess.run(["ssh-keygen", "-q", "-F", f"[127.0.0.1]:{server.port}", "-f", known_hosts], check=True)


def test_a_changed_host_key_is_refused_even_when_new_ones_are_accepted(server, stranger, tmp_path):
    known_hosts = tmp_path / "hosts"
    known_hosts.write_text(f"\n[127.0.0.1]:{server.port} {public_half(stranger).read_text()}")
    with pytest.raises(Unknown, match=f"has changed.*{known_hosts}:2"):
        works(server.connect(known_hosts=known_hosts, accept_new_host_key=True))
    with pytest.raises(Unknown, match="which --host-key pins"):
        works(server.connect(host_key=fingerprint(stranger)))


@pytest.mark.parametrize(
    ("lines", "refusal"),
    [
        ("\ufeffother,[127.0.0.1]:{port} {key} comment\r\n", None),
        ("damaged\n|1|x {key}\n@cert-authority * {key}\n[127.0.0.?]:{port} {key}", None),
        ("127.0.0.1 {key}", "is unknown"),
        ("#* {key}\n# * {key}\n@cert-authority * {key}", "is unknown"),
        ("*,![127.0.0.1]:* {key}", "is unknown"),
        ("* {key}\n@revoked * {key}", "is revoked"),
    ],
)
def test_known_hosts_as_people_write_it(server, tmp_path, lines, refusal):
    (tmp_path / "hosts").write_text(lines.format(port=server.port, key=server.host_key.read_text().strip()))
    target = server.connect(known_hosts=tmp_path / "hosts")
    if refusal is None:
        assert works(target)
    else:
        with pytest.raises(Unknown, match=refusal):
            works(target)


def test_a_hashed_entry_for_the_servers_second_kind_of_key(account, tmp_path):
    second = make_key(account.folder / "second", "-t", "rsa", "-b", "2048")
    account.own(second)
    with running_sshd(account, settings=[f"HostKey {second}"]) as server:
        (tmp_path / "hosts").write_text(f"[127.0.0.1]:{server.port} {public_half(second).read_text()}")
        subprocess.run(["ssh-keygen", "-H", "-f", tmp_path / "hosts"], check=True, capture_output=True)
        assert works(server.connect(known_hosts=tmp_path / "hosts"))


def test_an_included_alias_behind_two_jumps(server, judges_home):
    (judges_home / ".ssh/config").write_text(f"""
Include hosts.d/*
Host *
    HostName 127.0.0.1
    User {server.account.name}
    Port {server.port}
    IdentityFile {server.identity}
    UserKnownHostsFile /missing {server.known_hosts}
""")
    (judges_home / ".ssh/hosts.d").mkdir()
    with Relay(server.port) as first, Relay(server.port) as second:
        jumps = f"Host Lab\n  ProxyJump gate:{first.port},inner:{second.port}"
        (judges_home / ".ssh/hosts.d/lab").write_text(jumps)
        assert works(open_target("ssh://Lab", host_key=fingerprint(server.host_key)))
        assert (len(first.connections), len(second.connections)) == (1, 1)


def test_a_proxy_command(server, judges_home, tmp_path):
    (tmp_path / "proxy.py").write_text("""
import os, select, socket, sys
server = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
other_end = {0: server.fileno(), server.fileno(): 1}
while data := os.read(source := select.select(other_end, [], [])[0][0], 65536):
    os.write(other_end[source], data)
""")
    with Relay(server.port) as relay:
        (judges_home / ".ssh/config").write_text(
            f"ProxyCommand {sys.executable} {tmp_path}/proxy.py {relay.port}"
        )
        assert works(server.connect())
        assert len(relay.connections) == 1


def test_settings_are_read_as_openssh_reads_them(judges_home):
    require_programs("ssh")
    (judges_home / ".ssh/late").write_text("Port 3\nHost c\n  User in-c\nHost *\n  HostName %h.late.test")
    (judges_home / ".ssh/config").write_text("""
# a comment
Host a   # trailing
    HostName=a.test
    Port 2 # trailing
Host b !c
    Include late
    User after-include
Match host a.test
    User matched
Host *
    User last
""")
    for alias in "abcd":
        command = ["ssh", "-G", "-F", judges_home / ".ssh/config", alias]
        theirs = dict(line.split(" ", 1) for line in subprocess.check_output(command, text=True).splitlines())
        (hop,) = route_to(alias, None, None)
        assert (hop.host, str(hop.port), hop.user) == (theirs["hostname"], theirs["port"], theirs["user"])
    assert route_to("a", "given", 9)[0][:3] == ("a.test", 9, "given")


@pytest.mark.parametrize("config", ["Include config", "ProxyJump gate", "Port many", "Port 0", 'Host "open'])
def test_a_broken_config_is_wrong_usage(judges_home, config):
    (judges_home / ".ssh/config").write_text(config)
    with pytest.raises(UsageError, match=r"cannot use ~/\.ssh/config"):
        open_target("ssh://vm")
