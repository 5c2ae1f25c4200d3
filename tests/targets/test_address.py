import subprocess
import sys

import pytest

from ira_dsl.outcomes import UsageError
from ira_dsl.targets.address import open_target


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("local", "local"),
        ("ssh://ann@Vm-1:2222/", "ssh://ann@Vm-1:2222"),
        ("ssh://ann%40corp@[::1]", "ssh://ann@corp@[::1]"),
        ("osworld://127.0.0.1:5000", "osworld://127.0.0.1:5000"),
    ],
)
def test_a_target_is_named_without_connecting(address, name):
    target = open_target(address, home="/home/ann/")
    assert (target.name, target.live, target.home()) == (name, True, "/home/ann")


def test_a_path_object_is_always_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "local").mkdir()
    target = open_target((tmp_path / "local").relative_to(tmp_path))
    assert (target.live, target.home()) == (False, "/home/user")


@pytest.mark.parametrize(
    ("address", "options", "message"),
    [
        ("", {}, "no folder or file"),
        ("no/such/folder", {}, "no folder or file 'no/such/folder'"),
        ("nul\0", {}, "no folder or file"),
        ("user@vm", {}, "ssh://"),
        ("ftp://vm", {}, "ftp:// is no kind of target"),
        ("ssh://", {}, "must name a host"),
        ("ssh://vm/home/user", {}, "nothing after its port"),
        ("ssh://vm:70000", {}, "malformed"),
        ("ssh://[vm", {}, "malformed"),
        ("ssh://vm;reboot", {}, "cannot be the name of a host"),
        ("ssh://-oProxyCommand", {}, "cannot be the name of a host"),
        ("ssh://a%0AProxyCommand%20x@vm", {}, "cannot be the name of a host or user"),
        ("ssh://ann:hunter2@vm", {}, "IRA_SSH_PASSWORD"),
        ("ssh://ann:hunter2@vm:x", {}, "malformed"),
        ("ssh://vm", {"identity": "missing"}, "cannot read the identity file missing"),
        ("ssh://vm", {"identity": __file__}, "is not an Ed25519, ECDSA or RSA private key"),
        ("ssh://vm", {"host_key": "ab:cd"}, "SHA256:"),
        ("osworld://vm", {}, "osworld://host:port"),
        ("osworld://a vm:5000", {}, "malformed"),
        ("local", {"home": "user"}, "absolute path"),
        ("local", {"timeout": 0}, "above 0"),
        ("local", {"timeout": 1e300}, "above 0"),
    ],
)
def test_wrong_usage(address, options, message):
    with pytest.raises(UsageError) as error:
        open_target(address, **options)
    assert message in str(error.value)
    assert "hunter2" not in str(error.value)


def test_a_folder_needs_no_heavy_import(tmp_path):
    program = f"""
import sys
from ira_dsl.targets.address import open_target
open_target({str(tmp_path)!r}).gather([("stat", ("/",))])
print(*{{"paramiko", "http.client", "ctypes", "socket"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n"
