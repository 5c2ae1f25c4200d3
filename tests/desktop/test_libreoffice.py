"""A real LibreOffice, judged over a real sshd."""

import io
import re
import signal
from pathlib import Path

import docx
import openpyxl
import pytest

import ira_dsl
from ira_dsl.evidence import Request
from tests.support.judging import assert_passes, judge

FIVE_PRIMITIVES = """
check "file": file_exists("~/Budget.xlsx")
check "setting": config_eq("~/settings.json", "editor.fontSize", 14)
check "cell": cell_value("~/Budget.xlsx", "Sheet!A1") == "old"
check "xml": xml_match("~/Budget.xlsx", "//sheet[@name='Sheet']", part="xl/workbook.xml")
check "screen": gui_visible(name="Save", role="push button", app="soffice")
check "no dialog": gui_visible(name="Format Cells", role="dialog")
"""


def as_bytes(document) -> bytes:
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def book(desktop) -> Path:
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "old"
    desktop.write("settings.json", '{"editor.fontSize": 14}')
    path = desktop.write("Budget.xlsx", as_bytes(workbook))
    desktop.libreoffice(path)
    return path


@pytest.fixture
def enter(desktop, book):
    """Type into A1. It is undone after the test, which leaves the workbook unmodified."""
    edits = []

    def into_a1(text: str) -> None:
        edits.append(text)
        desktop.key("ctrl+Home")
        desktop.type(text)
        desktop.key("Return")
        desktop.wait_until_idle()

    desktop.activate("^Budget")
    yield into_a1
    for _ in edits:
        desktop.key("ctrl+z")
    desktop.wait_until_idle()


def office_pid(desktop) -> int:
    return int(desktop.run("pgrep", "-u", desktop.account.name, "-x", "soffice.bin"))


def test_five_primitives_replay_after_the_server_has_stopped(desktop, book, tmp_path):
    with desktop.server.connect() as target:
        result = ira_dsl.loads(FIVE_PRIMITIVES, strict=True).check(target, trace=tmp_path / "trace")
    assert [check.status for check in result.checks] == ["pass"] * 5 + ["fail"]
    assert result.cost.round_trips == 1
    desktop.stop_server()
    try:
        replayed = ira_dsl.replay(result.trace)
    finally:
        desktop.start_server()
    assert (replayed.verdict, replayed.reward) == (result.verdict, result.reward)
    assert replayed.checks == result.checks


def test_an_unsaved_edit_is_in_memory_and_not_on_disk(vm, enter):
    edited = 'cell_value("~/Budget.xlsx", "A1") == "new"'
    assert_passes('saved("~/Budget.xlsx")', vm)
    assert "unsaved" not in judge(edited, vm).reason
    enter("new")
    assert_passes(edited, vm, unsaved="memory")
    on_disk = judge(edited, vm)
    assert on_disk.status == "fail"
    assert "Budget.xlsx has unsaved changes in LibreOffice" in on_disk.reason
    assert judge('saved("~/Budget.xlsx")', vm).reason.endswith("Budget.xlsx has unsaved changes")


def test_twenty_checks_between_edits_leave_libreoffice_as_it_was(desktop, vm, book, enter):
    def situation():
        recent = re.findall(r'href=".*?"', (desktop.home / ".local/share/recently-used.xbel").read_text())
        pipes = sorted(Path("/tmp").glob(f"OSL_PIPE_{desktop.account.uid}_*"))
        focus = desktop.run("xdotool", "getwindowfocus")
        return office_pid(desktop), focus, book.read_bytes(), book.stat().st_mtime_ns, recent, pipes

    at_first = situation()
    for number in range(20):
        if number % 5 == 0:
            enter(str(number))
        condition = (
            f'cell_value("~/Budget.xlsx", "A1") == {number - number % 5} and not saved("~/Budget.xlsx") '
            'and gui_visible(name="Bold") and screenshot().width > 0 and windows()[0].active'
        )
        assert_passes(condition, vm, unsaved="memory")
    desktop.wait_until_idle()
    assert situation() == at_first
    desktop.key("ctrl+z")
    desktop.wait_until_idle()
    assert_passes('cell_value("~/Budget.xlsx", "A1") == 10', vm, unsaved="memory")


def test_a_dialog_is_seen_and_does_not_hide_the_document(desktop, vm, enter):
    enter("new")
    desktop.key("ctrl+1")
    desktop.window("^Format Cells$")
    try:
        desktop.wait_until_idle()
        assert_passes('gui_visible(name="Format Cells", role="dialog", app="LibreOffice Calc")', vm)
        assert_passes('cell_value("~/Budget.xlsx", "A1") == "new"', vm, unsaved="memory")
    finally:
        desktop.key("Escape")
        desktop.activate("^Budget")


def test_the_items_of_a_closed_menu_are_not_showing(desktop, vm, enter):
    item = 'gui_visible(name="Save As...", role="menu item")'
    assert judge(item, vm).status == "fail"
    desktop.key("alt+f")
    try:
        desktop.wait_until_idle()
        assert_passes(item, vm)
    finally:
        desktop.key("Escape", "Escape")


def test_a_minimized_window_shows_nothing(desktop, vm, book):
    desktop.run("xdotool", "windowminimize", "--sync", window := desktop.window("^Budget"))
    try:
        desktop.wait_until_idle()
        assert_passes('windows()[0].minimized and not gui_visible(name="Save")', vm)
    finally:
        desktop.run("xdotool", "windowactivate", "--sync", window)


def test_the_cells_of_the_grid_are_unknown_not_missing(vm, book):
    result = judge('not gui_visible(name="A1", role="table cell")', vm)
    assert (result.status, "cell_value" in result.reason) == ("unknown", True)


def test_a_frozen_libreoffice_is_unknown(desktop, vm, book):
    rules = 'check "a": not gui_visible(name="Nothing")\ncheck "b": saved("~/Budget.xlsx")'
    desktop.run("kill", f"-{signal.SIGSTOP}", str(pid := office_pid(desktop)))
    try:
        checks = ira_dsl.loads(rules).check(vm, trace=False).checks
    finally:
        desktop.run("kill", f"-{signal.SIGCONT}", str(pid))
    assert [(each.status, each.cause, "busy" in each.reason) for each in checks] == [
        ("unknown", "target", True)
    ] * 2
    assert_passes('gui_visible(name="Save")', vm)


def test_each_open_document_is_told_apart_whatever_its_name(desktop, vm, book):
    letter = docx.Document()
    letter.add_paragraph("there")
    path = desktop.write("Letters/a, b é#1.docx", as_bytes(letter))
    desktop.run("ln", "-s", path, "link.docx")
    desktop.libreoffice(path)
    desktop.type("Hello ")
    desktop.wait_until_idle()
    other = desktop.write("a, b é#1.docx", as_bytes(letter))
    linked, same_name = vm.gather(
        [Request("unsaved", (str(each),)) for each in (desktop.home / "link.docx", other)]
    )
    assert docx.Document(io.BytesIO(linked.blob)).paragraphs[0].text == "Hello there"
    assert (same_name.facts, same_name.blob) == ({"open": False, "modified": False}, None)


def test_a_csv_is_copied_as_a_csv(desktop, vm, book):
    path = desktop.write("table.csv", "a,b\n1,2\n")
    desktop.launch("soffice", "--infilter=CSV:44,34,76", path)
    desktop.activate("^table.csv")
    desktop.wait_until_idle()
    desktop.type("é")
    desktop.key("Return")
    desktop.wait_until_idle()
    assert vm.gather([Request("unsaved", (str(path),))])[0].blob.decode() == "é,b\n1,2\n"
