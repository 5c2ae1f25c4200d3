"""Results for formulas that were saved without one, from a LibreOffice of the judge's own."""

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

PROCESSOR_TIME = Limit("processor time to recalculate a workbook", 30, "seconds")
# Running out of this without using the processor is the judge's own trouble.
WAITING_TIME = Limit("time to recalculate a workbook", 120, "seconds", cause="judge")

_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Calc/Content/Update", "Link", "1"),  # Never.
    ("Calc/Formula/Load", "OOXMLRecalcMode", "0"),  # Always.
    ("Calc/Formula/Load", "ODFRecalcMode", "0"),
)


def recalculated(content: Content, extension: str) -> Content:
    """Return the workbook as LibreOffice saves it after calculating every formula."""
    program = shutil.which("soffice") or shutil.which("libreoffice")
    if program is None:
        raise Unknown(
            f"{content.path} has formulas with no stored result; install LibreOffice to calculate them"
        )
    with tempfile.TemporaryDirectory(prefix="ira-recalculate-", ignore_cleanup_errors=True) as name:
        folder, source = Path(name), f"book.{extension}"
        (folder / source).write_bytes(content.data)
        _write_profile(folder / "profile")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run(
            [program, profile, "--headless", "--convert-to", extension, "--outdir", "out", source],
            folder,
            content.path,
        )
        if not (folder / "out" / source).exists():
            raise Unknown(f"LibreOffice could not calculate {content.path} in {PROCESSOR_TIME}", "target")
        return Content(content.path, (folder / "out" / source).read_bytes())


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
