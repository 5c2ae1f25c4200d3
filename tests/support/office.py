"""A real, headless LibreOffice for tests."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.support.requirements import require_programs

_REGION = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{}</value></prop></item>
</oor:items>"""


def convert(files: Sequence[Path], to: str, folder: Path, region: str | None = None) -> list[Path]:
    """Save `files` again in `folder`, as `--convert-to` does. Starting is slow: convert many at once."""
    require_programs("soffice")
    with tempfile.TemporaryDirectory() as profile:
        if region:
            (Path(profile) / "user").mkdir()
            (Path(profile) / "user/registrymodifications.xcu").write_text(_REGION.format(region))
        command = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        command += ["--convert-to", to, "--outdir", str(folder), *map(str, files)]
        subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [folder / f"{file.stem}.{to.partition(':')[0]}" for file in files]
