import json
from pathlib import Path

import pytest

from tests.support.commands import run
from tests.support.desktop import running_desktop

pytestmark = pytest.mark.usefixtures("shop")

MORE = """
check "each is small" weight 3: all(file(each).size < 99 for each in glob("~/shop/*"))
guard "it is polite": file(prices).txet == ""
guard "it looks good"
"""


def explained(*options):
    Path("more.ira").write_text(Path("task.ira").read_text() + MORE)
    return json.loads(run("explain", "more.ira", "--format=json", *options).stdout)["conditions"]


def test_routes_reads_and_reasons():
    price, rest, small, polite, good = explained()
    assert (price["share"], price["reads"], price["reads_more"]) == (0.25, ["read ~/shop/prices.csv"], False)
    assert "before: read ~/shop/prices.csv" in rest["reads"]
    assert (small["reads"], small["reads_more"]) == (["glob ~/shop/*"], True)
    assert "did you mean `text`?" in polite["diagnostic"]
    assert [each["route"] for each in (price, polite, good)] == ["compiled", "none", "none"]
    assert "3 of 5 conditions compiled" in run("explain", "more.ira").stdout


def test_a_target_shows_the_paths_that_depend_on_evidence(model):
    plans = explained("--target=right", "--model=m")
    assert "stat ~/shop/prices.csv" in plans[2]["reads"]
    assert plans[4]["route"] == "agent" and model.requests == []


def abilities(*options):
    ran = run("doctor", "--format=json", *options)
    return ran.exit_code, {each["name"]: each for each in json.loads(ran.stdout)["abilities"]}


def test_doctor_on_a_folder():
    code, found = abilities("--target=right")
    assert (code, found["files"]["works"], found["desktop"]["works"], found["model"]["works"]) == (
        0,
        True,
        False,
        False,
    )
    code, found = abilities("--target=right", "--home=/nowhere")
    assert code == 3 and "--home" in found["files"]["detail"]


def test_doctor_says_what_a_desktop_lacks():
    with running_desktop(accessibility=False) as desktop:
        code, found = abilities(*desktop.server.arguments)
    assert code == 0
    assert all(found[name]["works"] for name in ("files", "processes", "windows", "screenshot")), found
    assert not found["accessibility"]["works"] and "at-spi2-core" in found["accessibility"]["detail"]
