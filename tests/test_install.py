"""The package works when it is installed, far from the checkout."""

import shutil
import site
import subprocess
import sys

import pytest

from tests.support.judging import make_state
from tests.support.requirements import PROJECT, require_programs

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def source(tmp_path):
    shutil.copytree(PROJECT / "ira_dsl", tmp_path / "source/ira_dsl")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, tmp_path / "source")
    return tmp_path / "source"


def wheel(source):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def git_url(source):
    require_programs("git")
    settings = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run("git", *settings, *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_check_works(package, source, tmp_path):
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    # The dependencies are borrowed. A .pth file's folders do not bring their own, so the checkout is not.
    (next(environment.glob("lib/*/site-packages")) / "borrowed.pth").write_text(site.getsitepackages()[0])
    run(environment / "bin/python", *PIP[1:], "install", *OFFLINE, "--ignore-installed", package(source))
    shutil.rmtree(source)

    state = make_state(tmp_path / "state", {".config/vlc/vlcrc": "[qt]\nqt-max-volume=200\n"})
    (tmp_path / "task.ira").write_text('check "louder": vlc.setting("qt-max-volume") == 200')
    assert "success" in run(environment / "bin/ira-dsl", "check", "task.ira", "--target", state, cwd=tmp_path)
    program = "from ira_dsl.model import reference as it; print(it.__file__, it.language_text())"
    assert run(environment / "bin/python", "-c", program, cwd=tmp_path).startswith(str(environment))
