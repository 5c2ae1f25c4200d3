"""The standard library, on running applications."""

import shutil
import signal
import subprocess
import time

import pytest

import ira_dsl
from tests.support.judging import assert_passes, judge
from tests.support.waiting import wait_until


def assert_tells(vm, *pairs: tuple[str, str], before=None, wait: float = 0) -> None:
    """Of each pair the first condition passes, and its near miss fails. All are judged at once."""
    conditions = [condition for pair in pairs for condition in pair]
    if wait:
        assert_passes(" and ".join(conditions[::2]), vm, wait=wait)
    text = "".join(f'check "{number}": {condition}\n' for number, condition in enumerate(conditions))
    checks = ira_dsl.loads(text, strict=True).check(vm, before, trace=False).checks
    assert [each.status for each in checks] == ["pass", "fail"] * len(pairs), "\n".join(
        each.reason for each in checks
    )


@pytest.fixture
def keep(desktop, tmp_path):
    """Copy a file of the user's into an initial state, and return that."""

    def copy(name: str):
        wait_until((desktop.home / name).exists, name)
        (tmp_path / "home/user" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(desktop.home / name, tmp_path / "home/user" / name)
        return tmp_path

    return copy


def test_chromium_a_moment_after_each_change(desktop, vm, started, keep):
    assert_tells(vm, ("chrome.tabs == []", 'chrome.page.title != ""'))
    pages = [desktop.write(f"{name}.html", f"<title>{name}</title>About {name}") for name in ("tea", "rice")]
    desktop.write(preferences := ".config/chromium/Default/Preferences", "{}")
    initial = keep(preferences)
    tea, rice = (page.as_uri() for page in pages)
    started(desktop.chromium("--remote-debugging-port=0", tea, rice))
    desktop.window("^tea ")
    desktop.key("ctrl+Tab")
    desktop.window("^rice ")
    desktop.key("ctrl+shift+b")
    desktop.wait_until_idle()
    key = '"bookmark_bar.show_on_all_tabs"'
    assert_tells(
        vm,
        (f"chrome.setting({key}) == True", f"chrome.setting({key}) == False"),
        (f"chrome.others_unchanged([{key}])", "chrome.others_unchanged()"),
        (f'chrome.active_tab.url == "{rice}"', f'chrome.active_tab.url == "{tea}"'),
        (f"[tab.url for tab in chrome.tabs] == {[tea, rice]}", "len(chrome.tabs) == 1"),
        ('chrome.page.text == "About rice"', '"tea" in chrome.page.text'),
        ('{page.title for page in chrome.history()} == {"tea", "rice"}', "chrome.history() == []"),
        before=initial,
    )


def test_vlc(desktop, vm, started):
    assert_tells(vm, ('vlc.status == "stopped" and vlc.media == ""', "not vlc.fullscreen"))
    film = desktop.home / "my film.mp4"
    source = ["-f", "lavfi", "-i", "color=size=64x48:rate=1[out0];anullsrc=r=8000[out1]", "-t", "200"]
    subprocess.run(["ffmpeg", "-v", "error", *source, film], check=True)
    settings = desktop.write("other/vlcrc", "qt-max-volume=200\n")
    started(desktop.sound_server())
    started(desktop.vlc("--config", settings, "--aout=pulse", "--vout=xcb_x11", "--fullscreen", film))
    assert_tells(
        vm,
        ('vlc.status == "playing"', 'vlc.status == "paused"'),
        ('vlc.media == "~/my film.mp4"', 'vlc.media == "~/film.mp4"'),
        ("vlc.fullscreen", "not vlc.fullscreen"),
        ('vlc.setting("qt-max-volume") == 200', 'vlc.setting("qt-max-volume") == 125'),
        ('system.running("vlc")', 'system.running("vl")'),
        wait=30,
    )
    player = ["--dest=org.mpris.MediaPlayer2.vlc", "/org/mpris/MediaPlayer2"]
    volume = ["org.freedesktop.DBus.Properties.Set", "string:org.mpris.MediaPlayer2.Player", "string:Volume"]
    desktop.run("dbus-send", "--print-reply", *player, *volume, "variant:double:0.5")
    desktop.run("dbus-send", "--print-reply", *player, "org.mpris.MediaPlayer2.Player.Pause")
    assert_tells(vm, ('vlc.volume == 50 and vlc.status == "paused"', "vlc.volume == 100"), wait=30)


def test_libreoffice_a_moment_after_a_change(desktop, vm, started, keep):
    started(desktop.libreoffice(desktop.write("note.txt", "words\n")))
    initial = keep(".config/libreoffice/4/user/registrymodifications.xcu")
    desktop.key("shift+F7")
    desktop.wait_until_idle()
    key = '"/org.openoffice.Office.Linguistic/SpellChecking/IsSpellAuto"'
    assert_tells(
        vm,
        (f"libreoffice.setting({key}) == False", f"libreoffice.setting({key}) == True"),
        (f"libreoffice.others_unchanged([{key}])", "libreoffice.others_unchanged()"),
        before=initial,
    )


def test_what_gimp_writes_only_when_it_quits_is_unknown_until_then(desktop, vm):
    """A program of that name stands in for it."""
    desktop.write(".config/GIMP/2.10/sessionrc", "(hide-docks no)\n")
    desktop.run("cp", "/usr/bin/sleep", "gimp-2.10")
    gimp = desktop.launch(desktop.home / "gimp-2.10", "600")
    try:
        assert_passes('system.running("gimp-2.10")', vm, wait=30)
        result = judge('gimp.setting("hide-docks") == True', vm)
    finally:
        desktop.stop(gimp, signal.SIGTERM)
    assert (result.status, "only when it quits" in result.reason) == ("unknown", True)
    assert judge('gimp.setting("hide-docks") == True', vm).status == "fail"


def test_the_login(desktop, vm, started):
    started(desktop.sound_server())
    desktop.run("pactl", "set-sink-volume", "@DEFAULT_SINK@", "30%")
    desktop.run("gsettings", "set", "org.gnome.desktop.session", "idle-delay", "600")
    desktop.write(".bashrc", "echo noise\nexport EDITOR=$(echo vim)\nPAGER=most\nalias ll='ls -l'\n")
    started_at = time.strftime("%Y-%m-%dT%H:%M:%S")
    delay = 'gnome.setting("org.gnome.desktop.session idle-delay")'
    assert_tells(
        vm,
        ("system.volume == 30", "system.volume == 100"),
        ("not system.muted", "system.muted"),
        (f'now() >= parse_date("{started_at}")', f'now() > parse_date("{started_at}") + timedelta(hours=1)'),
        (f"{delay} == 600", f"{delay} == 300"),
        ('system.variable("EDITOR") == "vim"', 'system.variable("PAGER") == "most"'),
        ('system.alias("ll") == "ls -l"', 'system.alias("la") != ""'),
    )


def test_the_history_of_an_open_terminal_is_unknown(desktop, vm, started):
    desktop.write(".bash_history", "ls\n")
    assert_tells(vm, ('system.ran("^ls")', 'system.ran("^kill")'))
    started(desktop.launch("xterm", "-e", "bash"))
    wait_until(lambda: judge('system.ran("^kill")', vm).status == "unknown", "bash to start")
    assert_passes('system.ran("^ls")', vm)
