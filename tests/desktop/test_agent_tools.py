"""The agent's live tools, driven by a scripted model."""

import io

import openpyxl
import pytest

import ira_dsl
from ira_dsl.engine.trace import read_trace
from tests.support.model_server import call

SEEN = call("conclude", verdict="pass", reason="it shows", step=1)
GIVE_UP = call("conclude", verdict="cannot_tell", reason="no idea")


@pytest.fixture(scope="module")
def terminal(desktop):
    desktop.terminal()
    desktop.wait_until_idle()


def test_the_machine_is_read_and_input_is_not_offered(model, vm, terminal):
    looks = [
        call("screenshot"),
        call("terminal"),
        call("accessibility", role="menu"),
        call("shell", command="pwd"),
    ]
    model.script(*looks, SEEN)
    (check,) = ira_dsl.loads('check "a terminal is open"').check(vm, model="m").checks
    screen, text, menus, shell, _ = check.steps
    assert check.status == "pass" and screen.image
    assert "$" in text.observation and 'menu "File"' in menus.observation
    assert shell.observation == f"exit code 0\n{vm.home()}\n"
    assert "input" not in [tool["function"]["name"] for tool in model.requests[0]["tools"]]


def test_input_comes_after_all_other_evidence_and_is_traced(model, vm, terminal, tmp_path):
    model.script(
        call("input", action="type", text="# typed\n"), call("terminal"), GIVE_UP, call("terminal"), SEEN
    )
    rules = ira_dsl.loads('check "first"\ncheck "second"')
    first, second = rules.check(vm, model="m", allow_gui=True, trace=tmp_path / "t").checks
    assert "typed" not in second.steps[0].observation
    assert (first.status, first.steps[0].observation) == ("pass", "the screen changed")
    assert "typed" in first.steps[1].observation
    assert "# typed" in str(read_trace(tmp_path / "t").archive.manifest["states"]["after input 1"])


def test_an_agent_that_edits_a_judged_document_gives_no_verdict(model, desktop, vm):
    openpyxl.Workbook().save(data := io.BytesIO())
    desktop.libreoffice(desktop.write("Book.xlsx", data.getvalue()))

    def conclude_once_typed(_):
        desktop.wait_until_idle()
        return SEEN

    model.script(call("input", action="type", text="7\n"), conclude_once_typed)
    rules = ira_dsl.loads('check "A1 shows 7"\nguard "B1 is empty": cell_value("~/Book.xlsx", "B1") == None')
    check, _ = rules.check(vm, model="m", allow_gui=True).checks
    assert (check.status, check.cause) == ("unknown", "judge")
    assert "own input changed" in check.reason
