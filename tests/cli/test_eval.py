import json
import os
import pty
import subprocess
from select import select

import pytest

import ira_dsl
from ira_dsl.api.scratchpad import Scratchpad
from tests.support.commands import PROGRAM, run

pytestmark = pytest.mark.usefixtures("shop")


@pytest.mark.parametrize(
    ("expression", "code", "shown"),
    [
        ('cell_value(prices, "B2") + 1', 0, "6\n"),
        ('before(cell_value(prices, "B2")) == 3', 0, "True\n"),
        ('cell_value(prices, "B2") == 7', 1, "expected 7"),
        ('sheet(prices).cell("A2")', 0, '.text = "tea"'),
        ('sheet(prices).range("A1:A2")', 0, "[<A1>, <A2>]"),
        ('{"day": date(2024, 2, 29)}', 0, '{"day": date(2024, 2, 29)}'),
        ('file("~/nothing")', 1, "absent: "),
        ("windows()", 3, "unknown: "),
        ("shet(prices)", 2, "did you mean `sheet`?"),
    ],
)
def test_one_expression(expression, code, shown):
    ran = run("eval", expression, "--target=right", "--before=before", "--rules=task.ira")
    assert ran.exit_code == code and shown in ran.output


def test_json():
    ran = run("eval", '[date(2024, 2, 29), file("~/shop").name]', "--target=right", "--format=json")
    assert json.loads(ran.stdout)["value"] == ["2024-02-29", "shop"]


def test_lines_add_up_and_a_mistake_loses_nothing():
    lines = [
        "let a = 1",
        "rule twice(n: number) = (",
        "2 * n)",
        "let a = 4",
        "let a = oops",
        "twice(a)",
        "help glob",
    ]
    ran = run("eval", "--target=right", input="\n".join(lines))
    assert ran.stdout.startswith("8\nglob(pattern: text)") and "`oops`" in ran.stderr and ran.exit_code == 2


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("1 + file_e", ["1 + file_exists"]),
        ("pric", ["price", "prices"]),
        ('len(sheet(prices).cell("a) (").form', []),
        ('len(sheet(prices).cell("A1").formu', ['len(sheet(prices).cell("A1").formula']),
        ("prices.zf", ["prices.zfill"]),
        ("vlc.volu", ["vlc.volume"]),
        ('file("~/sh', ['file("~/shop/']),
        ('file("/home/user/shop/', ['file("/home/user/shop/prices.csv']),
        ("nothing.", []),
        (").", []),
    ],
)
def test_completion(line, offered):
    offers = Scratchpad(ira_dsl.connect("right"), rule_file="task.ira").completions(line)
    assert [each for each in offers if each in offered or not offered] == offered


def test_tab_completes_in_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    ours, theirs = pty.openpty()

    def read_until(wanted):
        seen = b""
        while wanted not in seen:
            assert select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)

    with subprocess.Popen(
        [*PROGRAM, "eval", "--target=right"], stdin=theirs, stdout=theirs, stderr=theirs
    ) as prompt:
        try:
            read_until(b"ira> ")
            os.write(ours, b'cell_val\t("~/sh\tpr\t", "A3").upp\t()\n')
            read_until(b'"COFFEE"')
            os.write(ours, b"exit\n")
            assert prompt.wait(60) == 0
        finally:
            prompt.kill()
            os.close(ours)
            os.close(theirs)
