"""A real Chromium: its pages, its accessibility tree, input, and its late writes."""

import json

import pytest

from ira_dsl.evidence import Request
from tests.support.judging import assert_passes, judge
from tests.support.waiting import wait_until

PAGE = """<!doctype html><meta charset=utf-8><title>A &lt;form&gt;</title>
<body style="margin: 0; height: 5000px">
<label>City <input id=city autofocus></label> <input type=password value=secret>
<input type=hidden name=token>
<select name=seats><option value=1>One<option value=2 selected>Two</select> <input type=checkbox checked>
<button onclick="log('click')" ondblclick="log('double')"
 oncontextmenu="log('right'); return false">Go</button>
<input type=range aria-label=Level value=0><p id=events></p>
<button style="position: absolute; top: 4000px">Far</button>
<script>
const log = word => events.append(word + " ");
onwheel = event => log(event.deltaY > 0 ? "down" : "up");
Object.defineProperty(document.body, "innerText", {get: () => "forged"});
</script>"""
FORM = '[p for p in devtools_pages(9222) if p.title == "A <form>"][0]'


@pytest.fixture(scope="module", autouse=True)
def browser(desktop):
    pages = [desktop.write("form.html", PAGE), desktop.write("other.html", "<title>Other</title>Elsewhere")]
    flags = ["--remote-debugging-port=9222", f"--user-data-dir={desktop.home}/my profile"]
    desktop.chromium(*flags, *(page.as_uri() for page in pages), accessible=True)
    desktop.window("^A <form>")
    desktop.wait_until_idle()


def act(vm, **action):
    return vm.gather([Request("input", (json.dumps(action),))])[0]


def eventually(condition: str, vm) -> None:
    assert_passes(condition, vm, wait=30)


def box_of(vm, name: str) -> list[int]:
    applications = vm.gather([Request("accessibility")])[0].facts["applications"]
    return next(each["box"] for app in applications for each in app["elements"] if each["name"] == name)


def test_a_pages_text_and_fields_are_read_past_its_scripts(vm):
    assert_passes(f'"City" in {FORM}.text and "forged" not in {FORM}.text', vm)
    assert_passes(f'[(f.value, f.text) for f in {FORM}.fields if f.name == "seats"] == [("2", "Two")]', vm)
    assert_passes(f'[f.type for f in {FORM}.fields if f.checked] == ["checkbox"]', vm)


def test_passwords_and_hidden_fields_stay_on_the_target(vm):
    evidence = str(vm.gather([Request("devtools", ("9222",)), Request("accessibility")]))
    assert "••••••" in evidence and "secret" not in evidence and "token" not in evidence


def test_the_front_tab_is_the_visible_one(desktop, vm):
    front = "[p.title for p in devtools_pages(9222) if p.visible]"
    eventually(f'{front} == ["A <form>"]', vm)
    act(vm, action="key", keys="ctrl+Tab").checked()
    eventually(f'{front} == ["Other"]', vm)
    act(vm, action="key", keys="Ctrl+Shift+tab").checked()
    eventually(f'{front} == ["A <form>"]', vm)


@pytest.mark.parametrize(("port", "reason"), [(9223, "--remote-debugging-port"), (70000, "not a port")])
def test_no_devtools_is_unknown(vm, port, reason):
    result = judge(f"len(devtools_pages({port})) == 0", vm)
    assert (result.status, reason in result.reason) == ("unknown", True)


def test_only_what_is_in_view_is_showing(vm):
    eventually(
        'gui_visible(name="Go", role="button", app="Google Chrome") and not gui_visible(name="Far")', vm
    )


def test_flags_are_told_apart_in_a_rewritten_command_line(desktop, vm):
    assert_passes(
        f'any("--user-data-dir={desktop.home}/my profile" in p.args for p in processes() if p.own)', vm
    )


def test_typing_reaches_characters_that_the_layout_lacks(vm):
    x, y, *_ = box_of(vm, "City")
    act(vm, action="click", x=x + 5, y=y + 5).checked()
    act(vm, action="type", text="gone").checked()
    act(vm, action="key", keys="ctrl+A").checked()
    act(vm, action="type", text="Zü 日 <a>+").checked()
    eventually(f'{FORM}.fields[0].value == "Zü 日 <a>+"', vm)


def test_the_mouse(vm):
    x, y, *_ = box_of(vm, "Go")
    for action in ("move", "double_click", "right_click"):
        act(vm, action=action, x=x + 5, y=y + 5).checked()
    act(vm, action="scroll", x=x, y=y + 200, amount=-1).checked()
    eventually(f'"click click double right up" in {FORM}.text', vm)
    x, y, width, _ = box_of(vm, "Level")
    act(vm, action="drag", x=x + 8, y=y + 8, to_x=x + width + 9, to_y=y + 8).checked()
    eventually(f'{FORM}.fields[-1].value == "100"', vm)
    # Chromium's tree misses the end of a drag.
    act(vm, action="key", keys="Left").checked()
    eventually('gui_elements(name="Level", role="slider")[0].value == 99', vm)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ({"action": "wave"}, "is one of move, click"),
        ({"action": "click", "x": 5}, "`y` must be a whole number from 0 to 799"),
        ({"action": "click", "x": 9999, "y": 5}, "`x` must be"),
        ({"action": "key", "keys": "ctrl+nothing"}, "no key 'nothing'"),
        ({"action": "type", "text": ""}, "`text` must be text"),
    ],
)
def test_a_wrong_action_is_refused(vm, action, reason):
    assert reason in act(vm, **action).message


def test_a_bookmark_made_a_moment_ago_is_waited_for(desktop, vm):
    def bookmark_the_page():
        desktop.key("ctrl+d")
        eventually('gui_visible(name="Done", role="button")', vm)
        desktop.key("Return")

    # While it is starting, Chromium puts these writes off for longer.
    bookmark_the_page()
    wait_until((desktop.home / "my profile/Default/Bookmarks").exists, "the first write", seconds=200)
    desktop.key("ctrl+Tab")
    desktop.window("^Other")
    bookmark_the_page()
    assert_passes('[each.name for each in chrome.bookmarks()] == ["A <form>", "Other"]', vm)
