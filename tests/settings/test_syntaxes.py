"""Each syntax, as its application reads it."""

import pytest

from ira_dsl.checkers.settings.syntaxes import SYNTAXES, syntax_of
from tests.settings.samples import SAMPLES
from tests.support.judging import assert_passes, judge, make_state


def test_every_syntax_has_a_sample():
    assert {syntax_of(name) for name in SAMPLES} == {*SYNTAXES} - {"dconf"}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved",
    [str, "\ufeff{}".format, lambda text: text.replace("\n", "\r\n"), str.rstrip, "{}\n\n".format],
    ids=["plain", "BOM", "CRLF", "no last break", "blank lines"],
)
def test_values_however_the_file_is_saved(tmp_path, name, saved):
    text, values = SAMPLES[name]
    before, after = make_state(tmp_path / "a", {name: text}), make_state(tmp_path / "b", {name: saved(text)})
    for key, value in values.items():
        assert_passes(f'config_eq("~/{name}", {key!r}, {value!r})', after)
    assert_passes(f'unchanged("~/{name}")', after, before)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_comment_is_no_value_and_a_default_stands_for_it(tmp_path, name):
    state = make_state(tmp_path, {name: SAMPLES[name].text})
    result = judge(f'not config_eq("~/{name}", "retired", 2)', state)
    assert (result.status, "has no key retired" in result.reason) == ("fail", True)
    assert_passes(f'config_eq("~/{name}", "retired", 7, default=7)', state)
    assert_passes(f'config_eq("~/gone/{name}", "retired", 7, default=7)', state)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_change_is_named_and_can_be_ignored(tmp_path, name):
    text, values = SAMPLES[name]
    key = next(key for key, value in values.items() if value == 14)
    before = make_state(tmp_path / "a", {name: text})
    after = make_state(tmp_path / "b", {name: text.replace("14", "15")})
    result = judge(f'unchanged("~/{name}")', after, before)
    assert (result.status, "size was" in result.reason) == ("fail", True), result.reason
    assert_passes(f'unchanged("~/{name}", ignore=[{key!r}])', after, before)
    assert judge(f'unchanged("~/{name}", ignore=[{key[:-1]!r}])', after, before).status == "fail"


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("a.json", '{"a": "1"}', 1),
        ("a.json", '{"a": 1}', True),
        ("a.json", '{"a": null}', False),
        ("a.json", '{"A": 1}', 1),
        ("a.yaml", 'a: "true"', True),
        ("a.toml", 'a = "1"', 1),
        ("prefs.js", 'user_pref("a", "true");', True),
        ("a.ini", "a = 2", True),
        ("a.ini", "a = 1st", 1),
        ("vlcrc", "a=true", True),
    ],
)
def test_a_value_of_another_type_is_not_equal(tmp_path, name, text, value):
    state = make_state(tmp_path, {name: text})
    assert judge(f'config_eq("~/{name}", "a", {value})', state).status == "fail"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"a": 1,\n"b" 2}', "line 2"),
        ("a.json", '{"a": 1} /* open', "never closed"),
        ("a.json", '{"a": NaN}', "NaN"),
        ("a.json", '{"a": 1}'.encode("utf-16"), "UTF-16"),
        ("a.yaml", "a: [1", "not valid yaml"),
        ("a.yaml", "a: !!python/object/apply:os.getcwd []", "Python object"),
        ("a.toml", "a = ", "not valid toml"),
        ("a.ini", "a = 1\n[open", "line 2"),
        ("a.desktop", "[Desktop Entry]\nwords", "line 2"),
        (".env", 'a="open', "line 1"),
        ("prefs.js", 'user_pref("a", 1);\nuser_pref("b", 1)', "line 2"),
        ("gimprc", "(a 1", "never closed"),
        ("a.xcu", "<items/>", "root element"),
        ("dconf/user", "GVariant", "cut short"),
    ],
)
def test_a_broken_file_fails_whatever_the_default(tmp_path, name, text, cause):
    result = judge(f'config_eq("~/{name}", "a", 1, default=1)', make_state(tmp_path, {name: text}))
    assert (result.status, cause in result.reason) == ("fail", True), result.reason


def test_a_name_that_gives_no_format_needs_one(tmp_path):
    state = make_state(tmp_path, {"options": "a: 1"})
    assert_passes('config_eq("~/options", "a", 1, format="yaml")', state)
    result = judge('config_eq("~/options", "a", 1)', state)
    assert (result.status, "pass format=" in result.reason) == ("unknown", True)


def test_lines_that_are_not_settings_are_compared_as_text(tmp_path):
    before = make_state(tmp_path / "a", {"a.conf": "allow a\nallow b\n"})
    after = make_state(tmp_path / "b", {"a.conf": "allow b\n"})
    assert judge('unchanged("~/a.conf")', after, before).status == "fail"


@pytest.mark.parametrize(
    "key",
    [
        "web-app.ports[-1].a-b",
        "web-app.ports.1.a-b",
        "web-app.ports[?a-b == 'x-y'].a-b | [0]",
        "é.2fa[0]",
        "é.2fa.0",
    ],
)
def test_names_need_no_quotes_and_an_index_no_brackets(tmp_path, key):
    state = make_state(tmp_path, {"a.yml": "web-app: {ports: [{}, {a-b: x-y}]}\né: {2fa: [x-y]}"})
    assert_passes(f'config("~/a.yml", "{key}") == "x-y"', state)
