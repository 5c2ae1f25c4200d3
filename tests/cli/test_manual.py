"""Runs the shell blocks of the README and the tutorial, and compares what they print with the page."""

import re
import subprocess

import pytest

from tests.support.commands import with_scripts
from tests.support.model_server import rules_block
from tests.support.requirements import PROJECT, require_programs

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Installing is tested by itself.
_INSTALLING = re.compile(r"^(make |.*\bpip install ).*\n", re.MULTILINE)
_SECONDS = re.compile(r"\d+\.\d+ s\b")


def assert_shows(output, expected):
    """The expected lines come in order, and `...` stands for the rest of a line."""
    lines = iter(_SECONDS.sub("", output).splitlines())
    for wanted in _SECONDS.sub("", expected).splitlines():
        start = wanted.removesuffix("...")
        if start.strip():
            assert any(line == wanted or (start != wanted and line.startswith(start)) for line in lines), (
                f"{wanted!r} is not in:\n{output}"
            )


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_every_command_does_what_the_page_says(page, tmp_path, model):
    require_programs("bash")
    model.otherwise = rules_block((PROJECT / "examples/calc-pad-ids/task.ira").read_text())
    (tmp_path / "examples").symlink_to(PROJECT / "examples")
    (place := tmp_path / "place").write_text(str(tmp_path))
    environment = with_scripts() | {"TMPDIR": str(tmp_path), "PLACE": str(place)}
    blocks = _BLOCK.findall((PROJECT / page).read_text(encoding="utf-8"))
    compared = 0
    for (kind, script), (next_kind, expected) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if kind != "sh":
            continue
        command = ["bash", "-ec", f'trap \'printf %s "$PWD" > "$PLACE"\' EXIT\n{_INSTALLING.sub("", script)}']
        ran = subprocess.run(command, cwd=place.read_text(), env=environment, capture_output=True, text=True)
        expected = expected if next_kind == "text" else ""
        fails = bool(re.search(r"^(failure|partial), ", expected, re.MULTILINE))
        assert ran.returncode == fails, f"{script}\n{ran.stdout}{ran.stderr}"
        assert_shows(ran.stdout, expected)
        compared += bool(expected)
    assert compared
