"""The desktop's session: its screen, windows, processes and services, and their absence."""

import io
import time
from types import SimpleNamespace

import pytest
from PIL import Image

import ira_dsl
from ira_dsl.evidence import Request
from ira_dsl.targets.probe.live import settle
from tests.support.accounts import unprivileged_account
from tests.support.desktop import SCREEN, running_desktop
from tests.support.judging import assert_passes, judge
from tests.support.sshd import running_sshd

CURSOR = 'live_gsetting("org.gnome.desktop.interface", "cursor-size")'
PLAYER = '"org.mpris.MediaPlayer2.vlc", "/org/mpris/MediaPlayer2", "org.mpris.MediaPlayer2.Player"'


def assert_unknown(condition: str, target, reason: str) -> None:
    result = judge(condition, target)
    assert (result.status, result.cause) == ("unknown", "judge"), result
    assert reason in result.reason


def test_on_an_empty_desktop_nothing_is_showing(vm):
    assert_passes('not gui_visible(name="Save") and windows() == []', vm)
    assert judge('"a" not in terminal_text()', vm).reason == "no terminal is showing"


def test_with_no_libreoffice_a_document_is_saved_and_none_is_started(desktop, vm):
    desktop.write("a.csv", "1\n")
    assert_passes('saved("~/a.csv") and cell_value("~/a.csv", "A1") == 1', vm, unsaved="memory")
    assert judge('not saved("~/gone.csv")', vm).status == "fail"
    assert_passes('not any(p.own and "soffice" in p.name for p in processes())', vm)


def test_the_screenshot_has_the_screens_pixels(desktop, vm, started):
    started(desktop.launch("xterm", "-T", "orange", "-bg", "#ff8001", "-fullscreen"))
    desktop.window("^orange$")
    desktop.wait_until_idle()
    picture = Image.open(io.BytesIO(vm.gather([Request("screenshot")])[0].blob))
    assert (picture.size, picture.getpixel((600, 400))) == (SCREEN, (255, 128, 1))
    assert_passes("windows()[0].fullscreen and windows()[0].box == [0, 0, 1280, 800]", vm)


def test_an_application_with_no_tree_makes_a_miss_unknown(desktop, vm, started):
    started(desktop.terminal())
    started(desktop.xterm())
    assert_unknown(
        'not gui_visible(name="Save")', vm, '"XTerm" has a window but exposes no accessibility tree'
    )
    assert_passes('gui_visible(name="File") and not gui_visible(name="Save", app="xfce4-terminal")', vm)
    assert_passes(
        '[(w.app, w.active) for w in windows()] == [("xfce4-terminal", False), ("xterm", True)]', vm
    )


@pytest.mark.parametrize("variables", [{}, {"ACCESSIBILITY_ENABLED": "1"}])
def test_a_browser_that_exposes_no_page_is_unknown(desktop, vm, started, variables):
    started(desktop.launch("chromium", "--no-sandbox", "--no-first-run", "about:blank", **variables))
    desktop.window("Chromium$")
    assert_unknown('not gui_visible(name="Reload")', vm, "--force-renderer-accessibility")


def test_terminal_text(desktop, vm, started):
    started(desktop.terminal())
    desktop.wait_until_idle()
    desktop.type("echo $((6 * 7))")
    desktop.key("Return")
    assert_passes('"42" in terminal_text().splitlines()', vm, wait=30)


def test_processes_have_whole_names_and_leave_out_the_probe(desktop, vm, started):
    script = desktop.write("a-rather-long-script-name", "#!/bin/sh\nsleep 600\n")
    script.chmod(0o755)
    started(desktop.launch(script, "two words", TOKEN="kept-on-the-target"))
    desktop.wait_until_idle()
    own = [each for each in vm.gather([Request("processes")])[0].facts["processes"] if each["own"]]
    assert {"name": script.name, "args": ["/bin/sh", str(script), "two words"], "own": True} in own
    assert "python" not in str(own) and "kept-on-the-target" not in str(own)


def test_vlc_through_mpris(desktop, vm, started):
    status = f'dbus_property({PLAYER}, "PlaybackStatus")'
    assert judge(f'{status} != "Playing"', vm).reason == "no running program owns org.mpris.MediaPlayer2.vlc"
    started(desktop.vlc("--fullscreen", "vlc://pause:600"))
    assert_passes(f'{status} == "Playing"', vm, wait=30)
    assert_passes(f'dbus_property({PLAYER}, "Metadata")["xesam:url"] == "vlc://pause:600"', vm)
    assert judge(f'dbus_property({PLAYER}, "Nothing") != 1', vm).status == "fail"
    assert_unknown('dbus_property("a.b", "no path", "a.b", "c") == 1', vm, "an object path")


def test_a_service_is_not_started_to_be_asked(vm):
    assert judge('dbus_property("ca.desrt.dconf", "/", "a.b", "c") == 1', vm).status == "fail"
    assert_passes('not any(p.own and p.name == "dconf-service" for p in processes())', vm)


def test_gsettings(desktop, vm):
    assert_passes(f'{CURSOR} == "24"', vm)
    desktop.run("gsettings", "set", "org.gnome.desktop.interface", "cursor-size", "48")
    assert_passes(f'{CURSOR} == "48"', vm)
    assert judge('live_gsetting("org.gnome.desktop.interface", "nothing") != ""', vm).status == "fail"


def test_audio(desktop, vm, started):
    assert_unknown("not audio_muted()", vm, "no sound server")
    started(desktop.sound_server())
    desktop.run("pactl", "set-sink-volume", "@DEFAULT_SINK@", "30%", "45%")
    desktop.run("pactl", "set-sink-mute", "@DEFAULT_SINK@", "1")
    assert_passes("audio_volume() == 45 and audio_muted()", vm)


def test_settling_ends_at_the_write_and_replaces_an_earlier_read(desktop, vm, started, tmp_path):
    desktop.write("late.txt", "old")
    desktop.write("where.txt", "late.txt")
    rules = """
check "read in the first trip": file("~/late.txt").text == "new"
check "waited for in the second": settle(file("~/where.txt").text, 20) and file("~/late.txt").text == "new"
"""
    compiled = ira_dsl.loads(rules, strict=True)
    started(desktop.launch("sh", "-c", "while sleep 1.5; do printf new > a; mv a late.txt; done"))
    result = compiled.check(vm, trace=tmp_path / "trace")
    assert result.verdict == "success"
    assert vm.gather([Request("settle", (f"{desktop.home}/late.txt", "20"))])[0].facts == {"written": True}
    assert ira_dsl.replay(result.trace).checks == result.checks


def test_waits_count_from_the_start_of_the_trip_and_so_overlap(monkeypatch, tmp_path):
    pauses = []
    monkeypatch.setenv("TRIP_STARTED", str(time.monotonic() - 5))
    monkeypatch.setattr(settle, "time", SimpleNamespace(monotonic=time.monotonic, sleep=pauses.append))
    assert (settle.observe(str(tmp_path / "late"), "5")[0], sum(pauses)) == ({"written": False}, 0)


def test_no_accessibility_bus_and_then_wayland():
    with running_desktop(accessibility=False) as desktop, desktop.server.connect() as target:
        assert_unknown('not gui_visible(name="Save")', target, "at-spi-bus-launcher")
        assert_passes("windows() == []", target)
        desktop.launch("sleep", "600", WAYLAND_DISPLAY="wayland-0")
        desktop.wait_until_idle()
        for condition in ("windows() == []", "screenshot().width > 0", 'not gui_visible(name="Save")'):
            assert_unknown(condition, target, "Wayland")


def test_a_login_with_no_desktop(desktop):
    with unprivileged_account() as account, running_sshd(account) as server, server.connect() as target:
        for condition in ("windows() == []", 'not gui_visible(name="Save")', f'{CURSOR} == "24"'):
            assert_unknown(condition, target, "no desktop running")
        assert_passes('shell("echo a").stdout == "a\\n" and len(processes()) > 0', target)
