import pytest

import ira_dsl
from tests.support.judging import make_state
from tests.support.language import underlined

NEW = 'check "new": file_exists("~/new.txt")\n'
EDITED = 'check "edited": cell_value("~/t.csv", "A1") == "x"\n'
VLC = '"~/.config/vlc/vlcrc"'


@pytest.mark.parametrize(
    ("text", "code", "marked", "repair"),
    [
        (f'check "a": config_eq({VLC}, "qt-max-volum", 1)', "E301", '"qt-max-volum"', "qt-max-volume"),
        ('check "a": vlc.setting("qt-max-volum") == 1', "E301", '"qt-max-volum"', "qt-max-volume"),
        (f'check "a": config_eq({VLC}, "zzzzqqqq", 1)', "W301", '"zzzzqqqq"', "look it up"),
        (
            'check "Save the file": gui_visible(name="Saved")',
            "W302",
            'check "Save the file":',
            "read the file",
        ),
        (EDITED, "W303", 'check "edited":', "add a guard with `unchanged"),
        (NEW + NEW, "W304", 'check "new":', "reword one"),
        (
            'let x = glob("~/*")\ncheck "a": all(a < b for a, b in zip(x, x[1:]))',
            "E305",
            "zip(x, x[1:])",
            "pairwise(x)",
        ),
        ('let old = file("~/a").size\ncheck "a": before(old) > 0', "E306", 'check "a":', "outside it"),
    ],
)
def test_without_a_state(text, code, marked, repair):
    (found,) = [each for each in ira_dsl.lint(ira_dsl.loads(text)) if each.code != "W303" or code == "W303"]
    assert (found.code, underlined(found)) == (code, marked)
    assert repair in found.repair


@pytest.mark.parametrize(
    ("text", "code", "marked", "repair"),
    [
        ('check "a": file_exists("~/a.txt")', "E310", 'check "a":', "make it a guard"),
        (NEW + 'guard "g": file_exists("~/none")', "E311", 'guard "g":', "does not exist"),
        (
            'check "a": file("~/new").size > before(file("~/old").size)',
            "E312",
            'before(file("~/old").size)',
            "old",
        ),
        ('check "a": file_exists("~/forbidden")', "W313", 'check "a":', "out of sight"),
        (EDITED, "W303", 'check "edited":', "add a guard"),
    ],
)
def test_on_the_initial_state(text, code, marked, repair, state):
    (found,) = ira_dsl.lint(ira_dsl.loads(text), state)
    assert (found.code, underlined(found)) == (code, marked)
    assert repair in found.repair


@pytest.mark.parametrize(
    "text",
    [
        NEW + 'guard "g": file_exists("~/a.txt")',
        EDITED + 'guard "g": unchanged("~/t.csv", ignore=["A1"])',
        'check "a": file("~/new").size > otherwise(before(file("~/old").size), 0)',
        'check "The dialog shows": gui_visible(name="About")',
        'check "a": cell_value("~/new.xlsx", "A1") == 1',
        NEW + 'check "no rule"',
    ],
)
def test_sound_rules_get_no_finding(text, state):
    assert ira_dsl.lint(ira_dsl.loads(text), state) == []


def test_on_states_that_are_known_to_be_right_or_wrong(state, tmp_path):
    rules, done = ira_dsl.loads(NEW), make_state(tmp_path, {"new.txt": ""})
    assert ira_dsl.lint(rules, right=[done], wrong=[state]) == []
    assert {each.code for each in ira_dsl.lint(rules, right=[state], wrong=[done])} == {"E314", "E315"}


@pytest.mark.parametrize("rule", ['unchanged("~/a.txt")', 'file("~/a").size > before(file("~/a").size)'])
def test_when_there_will_be_no_initial_state(rule):
    rules = ira_dsl.loads(f'{NEW}guard "g": {rule}')
    assert [(each.code, each.line) for each in ira_dsl.lint(rules, never_before=True)] == [("E316", 2)]
    assert ira_dsl.lint(rules) == []


def test_files_that_a_library_finds_need_no_guard(tmp_path):
    before = make_state(tmp_path, {".config/Code/User/settings.json": "{}"})
    assert ira_dsl.lint(ira_dsl.loads('check "a": vscode.setting("editor.tabSize") == 2'), before) == []


def path_errors(text):
    return [each for each in ira_dsl.lint(ira_dsl.loads(text, strict=True)) if each.code == "E307"]


@pytest.mark.parametrize(
    ("text", "marked", "repair"),
    [
        ('check "a": not file_exists("~/*.csv")', '"~/*.csv"', "glob("),
        ('check "a": not file_exists("$HOME/n.csv")', '"$HOME/n.csv"', "write `~`"),
        ('check "a": glob("${HOME}/*") == []', '"${HOME}/*"', "write `~`"),
        ('check "a": config(key="a", path="$XDG_CONFIG_HOME/a.ini", default=1) == 1', '"$XDG_', "path out"),
        ('let p = "~ada/a.csv"\ncheck "a": sheet(p).name == "a"', "p", "absolute"),
        ('rule gone(p: text) = not file_exists("~/" + p)\ncheck "a": gone("a?.txt")', '"a?.txt"', "glob("),
        ('check "a": all(unchanged(p) for p in ["~/a", "~/{b,c}"])', '["~/a"', "glob("),
        ('check "a": all(not file_exists(f"{p}/*.tmp") for p in glob("~/*"))', "", "glob("),
    ],
)
def test_a_path_written_as_for_a_shell(text, marked, repair):
    (found,) = path_errors(text)
    assert underlined(found).startswith(marked)
    assert repair in found.repair


def test_patterns_and_unusual_names_are_no_errors():
    assert not path_errors("""
rule at(name: text) = "~/" + name
check "a": all(file_exists(p) for p in glob(at("*.csv"))) and file_exists(at("r [1].txt"))
check "b": file_exists("~/~$BOOK") and file_exists("/$RECYCLE.BIN/$5") and unchanged("~/a", ignore=["*.log"])
check "c": file(only(glob("~/Why[?].txt"))).size > 0
""")
