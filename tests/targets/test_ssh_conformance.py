"""The core conformance cases, through a real sshd."""

import shutil

import pytest

from tests.support.conformance import STATE, assert_conforms, cases

FOLDER_ONLY = "nothing outside the folder is read"


@pytest.fixture(scope="module")
def machine(server, account):
    shutil.copytree(STATE / "home/user", account.home, symlinks=True, dirs_exist_ok=True)
    account.own(account.home)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(account.home))
        target = server.connect()
    with target:
        yield target


@pytest.mark.parametrize("case", [case for case in cases("core") if case.id != FOLDER_ONLY])
def test_case(case, machine):
    assert_conforms(case, machine)
