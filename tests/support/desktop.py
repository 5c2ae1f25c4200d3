"""A real X11 desktop, with its own user and sshd, in a network namespace that has only loopback.

with running_desktop() as desktop, desktop.server.connect() as target:
    desktop.libreoffice(desktop.write("Budget.xlsx", data))
    ...
"""

import ctypes
import dataclasses
import os
import re
import secrets
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.support.accounts import Account, unprivileged_account
from tests.support.relay import Relay
from tests.support.requirements import require_programs, unavailable
from tests.support.sshd import SSHServer, running_sshd
from tests.support.waiting import wait_until

SCREEN = (1280, 800)

_NO_TIP_OF_THE_DAY = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>"""


class Desktop:
    """Its programs run as its user. Those that `launch` starts log to `account.folder / "log"`."""

    server: SSHServer

    def __init__(self, account: Account, namespace: str) -> None:
        self.account, self.home = account, account.home
        self.runtime = account.folder / "run"
        self._namespace = namespace
        self.in_namespace = ["/usr/bin/nsenter", f"--net={namespace}"]
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "USER": account.name,
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.runtime),
            "DISPLAY": f":{account.uid}",
            "XAUTHORITY": str(self.runtime / "Xauthority"),
            "XDG_RUNTIME_DIR": str(self.runtime),
            "XDG_CURRENT_DESKTOP": "GNOME",
            "XDG_SESSION_TYPE": "x11",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.runtime}/bus",
        }
        self._launched: list[subprocess.Popen] = []
        self._serving = ExitStack()

    def launch(self, *command: str | Path, **variables: str) -> subprocess.Popen:
        """Start a program in a process group of its own."""
        require_programs(str(command[0]))
        with (self.account.folder / "log").open("a") as log:
            options = {"stdout": log, "stderr": log, "start_new_session": True}
            self._launched.append(subprocess.Popen(**self._invocation(command, variables), **options))
        return self._launched[-1]

    def stop(self, process: subprocess.Popen, how: int = signal.SIGKILL) -> None:
        """End what `launch` started, with its children."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, how)
        process.wait(60)

    def run(self, *command: str | Path, check: bool = True, **variables: str) -> str:
        """Run a program to its end, and return its output."""
        require_programs(str(command[0]))
        options = {"capture_output": True, "text": True, "timeout": 90}
        result = subprocess.run(**self._invocation(command, variables), **options)
        assert not check or result.returncode == 0, f"{command}: {result.stderr}"
        return result.stdout

    def write(self, name: str, content: bytes | str) -> Path:
        """Make a file of the user's. `name` is relative to `~`."""
        path = self.home / name
        self.run("mkdir", "-p", path.parent)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.account.own(path)
        return path

    def key(self, *keys: str) -> None:
        self.run("xdotool", "key", *keys)

    def type(self, text: str) -> None:
        self.run("xdotool", "type", "--", text)

    def window(self, title: str) -> str:
        """Wait for a window whose title matches the regular expression, and return its id."""
        search = ("xdotool", "search", "--onlyvisible", "--name", title)
        return wait_until(lambda: self.run(*search, check=False), f"a window called {title}").split()[0]

    def activate(self, title: str) -> str:
        window = self.window(title)
        self.run("xdotool", "windowactivate", "--sync", window)
        return window

    def wait_until_idle(self) -> None:
        """Wait until the applications have dealt with their input: no thread has run for a few looks."""
        calm = 0

        def is_calm() -> bool:
            nonlocal calm
            calm = 0 if any(map(_is_working, self.pids())) else calm + 1
            return calm >= 6

        wait_until(is_calm, "the desktop to be idle")

    def libreoffice(self, document: Path) -> subprocess.Popen:
        """Open a document, and give it the focus."""
        settings = ".config/libreoffice/4/user/registrymodifications.xcu"
        if not (self.home / settings).exists():
            self.write(settings, _NO_TIP_OF_THE_DAY)
        process = self.launch("soffice", "--norestore", "--nologo", document, SAL_USE_VCLPLUGIN="gtk3")
        self.activate(f"^{re.escape(document.name)} .*LibreOffice")
        self.wait_until_idle()
        return process

    def chromium(self, *arguments: str, accessible: bool = False) -> subprocess.Popen:
        """Its profile is in `~/.config/chromium`. Its own sandbox does not work everywhere that tests run."""
        flags = ["--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu", "--password-store=basic"]
        flags += ["--force-renderer-accessibility"] if accessible else []
        variables = {"ACCESSIBILITY_ENABLED": "1"} if accessible else {}
        process = self.launch("chromium", *flags, *arguments, **variables)
        self.activate(" - Chromium$")
        return process

    def vlc(self, *arguments: str | Path) -> subprocess.Popen:
        """It has MPRIS, and plays no sound."""
        process = self.launch("vlc", "--no-qt-privacy-ask", "--dbus", "--aout=dummy", *arguments)
        self.window("VLC media player$")
        return process

    def xterm(self) -> subprocess.Popen:
        """It exposes no accessibility tree."""
        process = self.launch("xterm", "-T", "xterm", "-e", "sh")
        self.activate("^xterm$")
        return process

    def terminal(self) -> subprocess.Popen:
        """A terminal that exposes its text, as GNOME's does."""
        process = self.launch("xfce4-terminal", "--disable-server", "--title=Terminal", "--execute", "sh")
        self.activate("^Terminal$")
        return process

    def sound_server(self) -> subprocess.Popen:
        """PulseAudio, with one output that goes nowhere."""
        modules = ["--load=module-null-sink", "--load=module-native-protocol-unix"]
        process = self.launch("pulseaudio", "-n", "--exit-idle-time=-1", *modules)
        wait_until(lambda: self.run("pactl", "list", "short", "sinks", check=False), "PulseAudio")
        return process

    def start_server(self) -> None:
        """sshd is inside the namespace, as the applications' ports are, so a relay leads to it."""
        server = self._serving.enter_context(running_sshd(self.account, prefix=self.in_namespace))
        relay = self._serving.enter_context(_RelayInto(self._namespace, server.port))
        self.server = dataclasses.replace(server, port=relay.port)

    def stop_server(self) -> None:
        self._serving.close()

    def start_session(self, accessibility: bool) -> None:
        self.run("mkdir", "-m", "700", self.runtime)
        self.run("xauth", "add", self.environment["DISPLAY"], ".", secrets.token_hex(16))
        # Only on an abstract socket, which belongs to the namespace.
        options = [
            "-nolisten",
            "tcp",
            "-nolisten",
            "unix",
            "-noreset",
            "-auth",
            self.environment["XAUTHORITY"],
        ]
        self.launch("Xvfb", self.environment["DISPLAY"], "-screen", "0", "{}x{}x24".format(*SCREEN), *options)
        self.launch("dbus-daemon", "--session", f"--address={self.environment['DBUS_SESSION_BUS_ADDRESS']}")
        wait_until(lambda: self.run("xdpyinfo", check=False), "Xvfb")
        wait_until((self.runtime / "bus").exists, "the session bus")
        self.launch("openbox")
        self._wait_for_root_property("_NET_CLIENT_LIST")
        if accessibility:
            self.launch("/usr/libexec/at-spi-bus-launcher", "--launch-immediately")
            self._wait_for_root_property("AT_SPI_BUS")

    def shut_down(self) -> None:
        """The account was made for this desktop, so all its processes and files come from here."""
        self.stop_server()
        wait_until(lambda: not self._kill_processes(), "the desktop's processes to end")
        for process in self._launched:
            process.wait()
        for path in Path("/tmp").iterdir():
            with suppress(FileNotFoundError):
                if path.lstat().st_uid == self.account.uid and path != self.account.folder:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()

    def pids(self) -> list[int]:
        """The user's processes, less the zombies."""
        found = []
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                status = (path / "status").read_text(errors="replace")
                if f"\nUid:\t{self.account.uid}\t" in status and "\nState:\tZ" not in status:
                    found.append(int(path.name))
        return found

    def _kill_processes(self) -> list[int]:
        pids = self.pids()
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        return pids

    def _wait_for_root_property(self, name: str) -> None:
        wait_until(lambda: f"{name}(" in self.run("xprop", "-root", name), name)

    def _invocation(self, command: tuple[str | Path, ...], variables: dict[str, str]) -> dict:
        args = [*self.in_namespace, *self.account.prefix, *command]
        return {
            "args": args,
            "env": self.environment | variables,
            "cwd": self.home,
            "stdin": subprocess.DEVNULL,
        }


def _is_working(pid: int) -> bool:
    with suppress(OSError):
        threads = Path(f"/proc/{pid}/task").glob("*/stat")
        return any(thread.read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D") for thread in threads)
    return False


class _RelayInto(Relay):
    """It listens outside a network namespace, and connects inside it."""

    def __init__(self, namespace: str, port: int) -> None:
        self._namespace = namespace
        super().__init__(port)

    def _accept(self) -> None:
        with open(self._namespace) as namespace:
            assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0, "this thread could not enter"
        super()._accept()


@contextmanager
def _network_namespace() -> Iterator[str]:
    """It lasts until its holder's input is closed."""
    require_programs("unshare", "nsenter", "ip")
    command = ["unshare", "--net", "sh", "-c", "PATH=$PATH:/usr/sbin; ip link set lo up && echo up && read _"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            unavailable("needs the right to make a network namespace")
        yield f"/proc/{holder.pid}/ns/net"


@contextmanager
def running_desktop(*, accessibility: bool = True) -> Iterator[Desktop]:
    """Several can run at once. Without `accessibility`, that bus is not started."""
    if os.getuid() != 0:
        unavailable("needs root, to give the test desktop a user of its own")
    with unprivileged_account() as account, _network_namespace() as namespace:
        desktop = Desktop(account, namespace)
        try:
            desktop.start_session(accessibility)
            desktop.start_server()
            yield desktop
        finally:
            desktop.shut_down()
