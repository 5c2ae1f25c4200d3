"""An unprivileged account for tests: a throw-away one where they run as root, else the current one."""

import os
import pwd
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.requirements import require_programs


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    gid: int
    folder: Path
    """Temporary, and owned by the account, which may be unable to enter pytest's own folders."""

    @property
    def home(self) -> Path:
        """Empty at first. It is the account's real home only if that is a throw-away one."""
        return self.folder / "home"

    @property
    def is_throw_away(self) -> bool:
        return self.uid != os.getuid()

    @property
    def prefix(self) -> list[str]:
        """Put before a command to run it as this account, under the same process id."""
        if not self.is_throw_away:
            return []
        return ["/usr/bin/setpriv", f"--reuid={self.uid}", f"--regid={self.gid}", "--clear-groups"]

    def own(self, path: Path) -> None:
        """Hand over a file, or a folder with all that is in it."""
        if self.is_throw_away:
            subprocess.run(["chown", "-hR", f"{self.uid}:{self.gid}", path], check=True)


@contextmanager
def unprivileged_account(shell: str = "/bin/bash", password: str | None = None) -> Iterator[Account]:
    """`shell` and `password` apply to a throw-away account only."""
    with tempfile.TemporaryDirectory(prefix="ira-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        (folder / "home").mkdir()
        if os.getuid() != 0:
            yield Account(pwd.getpwuid(os.getuid()).pw_name, os.getuid(), os.getgid(), folder)
            return
        account = _add_user(folder, shell)
        try:
            if password is not None:
                _administer("chpasswd", stdin=f"{account.name}:{password}")
            account.own(folder)
            yield account
        finally:
            _administer("userdel", "--force", account.name)


def _add_user(folder: Path, shell: str) -> Account:
    require_programs("useradd", "userdel", "setpriv")
    # Not the next free id, which a process left by an earlier account might still have.
    taken = {entry.pw_uid for entry in pwd.getpwall()}
    uid = random.SystemRandom().choice([uid for uid in range(20_000, 60_000) if uid not in taken])
    name = f"ira-test-{uid}"
    options = ["--no-create-home", "--no-log-init", "--password=*", "-K", "SUB_UID_COUNT=0"]
    options += ["-K", "SUB_GID_COUNT=0", f"--uid={uid}", f"--home-dir={folder / 'home'}", f"--shell={shell}"]
    _administer("useradd", *options, name)
    return Account(name, uid, pwd.getpwnam(name).pw_gid, folder)


def _administer(program: str, *arguments: str, stdin: str = "") -> None:
    """The account files are locked while another test changes them."""
    command = [shutil.which(program, path="/usr/sbin:/sbin:/usr/bin") or program, *arguments]
    for _ in range(20):
        result = subprocess.run(command, input=stdin, capture_output=True, text=True)
        if "cannot lock" not in result.stderr:
            break
        time.sleep(0.2)
    assert result.returncode == 0, result.stderr
