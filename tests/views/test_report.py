import json
import shutil
from pathlib import Path

import pytest

import ira_dsl
from ira_dsl.views.report import pictures
from tests.support.artifacts import saved, scene
from tests.support.browser import running_browser
from tests.support.commands import run
from tests.support.judging import make_state
from tests.support.model_server import call
from tests.support.requirements import PROJECT

MARKUP = """</pre></script><img src=x onerror="window.ran=1"><script>window.ran=1</script>&amp;"""
RULES = f"""\
task '{MARKUP}'
check '{MARKUP}': file("~/note.txt").text == "hello"
check "the picture is wide" weight 2: image("~/view.png").width > 100
check "the picture is calm"
guard "it compiles not": file("~/note.txt").txet == ""
"""
SHOWN = "[...document.querySelectorAll('.row')].flatMap(r => r.checkVisibility() ? r.dataset.verdict : [])"


@pytest.fixture(scope="module")
def browser():
    with running_browser() as browser:
        yield browser


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def judged(model):
    """Three traces in `traces`, of which one has the agent's steps."""
    state = make_state(
        Path("state"), {"note.txt": MARKUP + "\u202e\x1b" + "long" * 200, "view.png": saved(scene())}
    )
    model.script(
        call("read_file", path="~/note.txt"),
        call("read_file", path="~/view.png"),
        call("conclude", verdict="pass", reason=MARKUP, step=2),
    )
    model.otherwise = call("conclude", verdict="cannot_tell", reason="no idea")
    ira_dsl.loads(RULES).check(state, model="m", answer=MARKUP, trace="traces/agent.trace")
    ira_dsl.loads('check "a note": file_exists("~/note.txt")').check(state, trace="traces/right.trace")
    ira_dsl.loads('check "a song": file_exists("~/song.mp3")').check(state, trace="traces/wrong.trace")


def reported(*inputs):
    ran = run("report", *inputs, "-oreport.html")
    assert ran.exit_code == 0, ran.output
    return Path("report.html").absolute()


def text_of(browser, selector):
    return browser.value(f"[...document.querySelectorAll('{selector}')].map(each => each.textContent)")


def open_folds(browser):
    browser.value("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_one_run_is_whole_and_the_targets_text_stays_text(browser, judged):
    browser.open(page := reported("traces/agent.trace"))
    open_folds(browser)
    assert text_of(browser, "h1") == [MARKUP]
    assert text_of(browser, ".condition .badge") == ["fail", "pass", "pass", "unknown"]
    assert 'expected "hello"' in text_of(browser, ".reason")[0]
    assert "did you mean `text`?" in text_of(browser, ".diagnostic")[0]
    assert MARKUP in text_of(browser, ".seen")[0]
    assert "read /home/user/view.png" in text_of(browser, "td")
    assert browser.value("[...document.images].map(each => each.naturalWidth)") == [240, 240]
    assert browser.value("[window.ran, document.scripts.length]") == [None, 1]
    assert not {"\u202e", "\x1b"} & set(browser.value("document.body.textContent"))
    asked = [each["request"]["url"] for each in browser.happened("Network.requestWillBeSent")]
    assert [url for url in asked if not url.startswith("data:")] == [page.as_uri()]
    assert browser.happened("Log.entryAdded") == browser.happened("Runtime.exceptionThrown") == []
    assert page.stat().st_mode & 0o077 == 0


def test_the_policy_stops_a_script_that_is_not_ours(browser, judged):
    page = reported("traces/right.trace")
    page.write_text(page.read_text().replace("<main>", "<main><script>window.ran = 1</script>"))
    browser.open(page)
    assert browser.value("window.ran") is None
    assert [each["entry"]["source"] for each in browser.happened("Log.entryAdded")] == ["security"]


def test_many_runs_can_be_filtered(browser, judged):
    browser.open(reported("traces"))
    assert text_of(browser, "main > section dd")[2] == "66.7%"
    assert browser.value(SHOWN) == ["partial", "success", "failure"]
    browser.type_into("input", "SONG")
    assert (browser.value(SHOWN), text_of(browser, "output")) == (["failure"], ["1 of 3"])
    for name, value, shown in (("verdict", "success", "success"), ("model", "yes", "partial")):
        form = "document.forms[0]"
        browser.value(
            f"{form}.reset(); {form}.{name}.value = '{value}'; {form}.dispatchEvent(new Event('input'))"
        )
        assert browser.value(SHOWN) == [shown]


@pytest.fixture
def benchmark():
    """Of four states, one is labelled right by mistake."""
    task = Path(shutil.copytree(PROJECT / "examples/calc-pad-ids", "corpus/tags")) / "task.json"
    described = json.loads(task.read_text())
    described["states"]["s1"] = {"label": True, "why": MARKUP}
    task.write_text(json.dumps(described))
    Path("bench.json").write_text(run("bench", "corpus", "--format=json", "--workers=1").stdout)
    return "bench.json"


def test_a_benchmark_fits_every_screen_in_both_schemes(browser, judged, benchmark):
    browser.open(reported(benchmark))
    assert text_of(browser, ".matrix tbody td") == ["2", "1", "0", "0", "1", "0"]
    assert text_of(browser, ".chart li") == ["libreoffice_calc3 of 4"]
    assert text_of(browser, ".row .name b") == ["calc-pad-ids/s1"]
    assert "000007" in text_of(browser, ".condition .reason")[0]
    page, backgrounds = reported(benchmark, "traces"), set()
    for width, scheme in ((360, "light"), (360, "dark"), (1400, "dark")):
        browser.open(page, width=width, scheme=scheme)
        open_folds(browser)
        assert browser.value("document.documentElement.scrollWidth") == width
        backgrounds.add(browser.value("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_results_whose_traces_are_gone(judged):
    Path("task.ira").write_text('check "a song": file_exists("~/song.mp3")')
    result = json.loads(run("check", "task.ira", "--target=state", "--format=json").stdout)
    lines = [result | {"id": "kept"}, result | {"id": "pruned", "trace": "gone.trace"}]
    Path("results.jsonl").write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    page = reported("results.jsonl").read_text()
    assert (page.count("Evidence ("), page.count("Its trace is not at hand"), page.count(">pruned<")) == (
        1,
        1,
        1,
    )


@pytest.mark.parametrize(
    "content", ["[]", "{}", '{"disagreements": 3}', '{"results": [null]}', "[" * 100_000]
)
def test_other_json_is_refused(content):
    Path("other.json").write_text(content)
    ran = run("report", "other.json")
    assert ran.exit_code == 2 and "other.json" in ran.stderr and not Path("report.html").exists()


def test_pictures_are_bounded_and_a_broken_one_is_named(judged, monkeypatch):
    assert "broken png" in "".join(pictures.Pictures().figure(saved(scene())[:99], "it").itertext())
    monkeypatch.setattr(pictures.PICTURES_SIZE, "most", 0)
    assert "left out" in ira_dsl.report(["traces"], "report.html")[0]
    assert '<img src="data' not in Path("report.html").read_text()
