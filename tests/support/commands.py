"""Running `ira-dsl`, in this process or as a program."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner, Result

from ira_dsl.cli import cli

PROGRAM = [sys.executable, "-m", "ira_dsl"]


def run(*arguments: object, **options) -> Result:
    """`options` are those of `CliRunner.invoke`. A fault of ours fails the test, whatever it expected."""
    ran = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)
    assert "a fault in ira-dsl" not in ran.output, ran.output
    return ran


def with_scripts() -> dict[str, str]:
    """The environment in which a shell finds this installation's `ira-dsl` and `pytest`."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@contextmanager
def refusing_address() -> Iterator[str]:
    """An SSH address whose port is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"ssh://nobody@127.0.0.1:{held.getsockname()[1]}"
