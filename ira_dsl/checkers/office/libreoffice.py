"""A LibreOffice of the judge's own, with a new profile, no macros and no links."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from ira_dsl.checkers.state import Content
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Unknown

PROCESSOR_TIME = Limit("processor time to recalculate or draw a file", 30, "seconds")
# Running out of this without using the processor is the judge's own trouble.
WAITING_TIME = Limit("time to recalculate or draw a file", 120, "seconds", cause="judge")

_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Calc/Content/Update", "Link", "1"),  # Never.
    ("Calc/Formula/Load", "OOXMLRecalcMode", "0"),  # Always.
    ("Calc/Formula/Load", "ODFRecalcMode", "0"),
)


def installed_program() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice")


def converted(content: Content, extension: str, to: str, purpose: str) -> bytes:
    """Open a file of the type `extension` and save it as `--convert-to TO` does, formulas recalculated.

    `purpose` completes the sentence "install LibreOffice to ...".
    """
    program = installed_program()
    if program is None:
        raise Unknown(f"install LibreOffice to {purpose}")
    with tempfile.TemporaryDirectory(prefix="ira-convert-", ignore_cleanup_errors=True) as name:
        folder, source = Path(name), f"file.{extension}"
        (folder / source).write_bytes(content.data)
        _write_profile(folder / "profile")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run(
            [program, profile, "--headless", "--convert-to", to, "--outdir", "out", source],
            folder,
            content.path,
        )
        result = next(folder.glob("out/file.*"), None)
        if result is None:
            raise Unknown(f"LibreOffice could not {purpose} in {PROCESSOR_TIME}", "target")
        return result.read_bytes()


def _write_profile(profile: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )


@cache
def _without_network() -> list[str]:
    """Links are never followed in any case. Where the system allows it, there is no network either."""
    prefix = ["unshare", "--map-current-user", "--net"]
    if shutil.which(prefix[0]) and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
        return prefix
    return []


def _run(command: list[str], folder: Path, subject: str) -> None:
    limited = [
        "/bin/sh",
        "-c",
        f'ulimit -t {PROCESSOR_TIME.most}; exec "$@"',
        "sh",
        *_without_network(),
        *command,
    ]
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": str(folder),
        "TMPDIR": str(folder),
        "LC_ALL": "C.UTF-8",
    }
    silent = subprocess.DEVNULL
    with subprocess.Popen(
        limited,
        cwd=folder,
        env=environment,
        stdin=silent,
        stdout=silent,
        stderr=silent,
        start_new_session=True,
    ) as process:
        try:
            process.wait(WAITING_TIME.most)
        except subprocess.TimeoutExpired:
            raise WAITING_TIME.exceeded(subject) from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
