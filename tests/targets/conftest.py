import shutil
from pathlib import Path

import pytest

from ira_dsl.targets import shipping
from tests.support.accounts import unprivileged_account
from tests.support.osworld_guest import running_guest
from tests.support.sshd import running_sshd


@pytest.fixture(autouse=True)
def judges_home(monkeypatch, tmp_path_factory) -> Path:
    """The developer's keys, agent and SSH settings play no part."""
    home = tmp_path_factory.mktemp("judge")
    (home / ".ssh").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    monkeypatch.delenv("IRA_SSH_PASSWORD", raising=False)
    return home


@pytest.fixture(scope="module")
def account():
    with unprivileged_account() as account:
        yield account


@pytest.fixture(scope="module")
def server(account):
    with running_sshd(account) as server:
        yield server


@pytest.fixture(scope="module")
def guest(account):
    with running_guest(account.prefix) as guest:
        yield guest


@pytest.fixture
def unruly_probes(monkeypatch, tmp_path_factory) -> None:
    """Ship the modules in `unruly` in place of those that read a desktop."""
    probe = tmp_path_factory.mktemp("probe")
    shutil.copytree(shipping.PROBE, probe, dirs_exist_ok=True, ignore=shutil.ignore_patterns("live", "*.pyc"))
    shutil.copytree(Path(__file__).with_name("unruly"), probe / "live")
    (probe / "live/__init__.py").touch()
    for kind in ("screenshot", "settle", "unsaved", "input"):
        (probe / f"live/{kind}.py").write_text("from .append import observe")
    monkeypatch.setattr(shipping, "PROBE", probe)
