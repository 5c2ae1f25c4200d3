"""Files made to exhaust a reader are refused, with the limit's name."""

import pytest

from tests.support.judging import judge, make_state

DEEP = 50_000
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
MERGES = "a0: &a0 {" + ", ".join(f"k{n}: 1" for n in range(2000)) + "}\nb: {<<: [" + "*a0, " * 2000 + "]}"

EXHAUSTING = {
    "nested lists": ("a.json", "[" * DEEP + "]" * DEEP, "nesting"),
    "nested maps": ("a.json", '{"a":' * 300 + "1" + "}" * 300, "nesting"),
    "nested with a comment": ("a.json", "// a\n" + "[" * DEEP, "nesting"),
    "YAML in flow": ("a.yaml", "[" * DEEP + "]" * DEEP, "nesting"),
    "YAML in blocks": ("a.yaml", "- " * DEEP + "a", "nesting"),
    "YAML aliases": ("a.yaml", LAUGHS, "values in a settings file"),
    "YAML merges": ("a.yaml", MERGES, "values in a settings file"),
    "large YAML": ("a.yaml", "# a\n" * 600_000, "a YAML or TOML file"),
    "TOML lists": ("a.toml", "a = " + "[" * DEEP + "]" * DEEP, "nesting"),
    "TOML keys": ("a.toml", "a." * DEEP + "a = 1", "nesting"),
    "gimprc": ("gimprc", "(a " * DEEP, "nesting"),
    "INI section": ("a.ini", "[" + "a" * DEEP + "]\na = 1", "a key that has settings below it"),
}


@pytest.mark.parametrize(("name", "text", "limit"), EXHAUSTING.values(), ids=EXHAUSTING)
def test_the_limit_is_named(tmp_path, name, text, limit):
    result = judge(f'config_eq("~/{name}", "a", 1, default=1)', make_state(tmp_path, {name: text}))
    assert (result.status, result.cause) == ("unknown", "target"), result.reason
    assert f"limit on {limit}" in result.reason


def test_a_query_that_multiplies_its_input_is_stopped(tmp_path):
    query = "a" + " | [@, @][]" * 40
    result = judge(f'config_eq("~/a.json", "{query}", 1)', make_state(tmp_path, {"a.json": '{"a": [1]}'}))
    assert (result.status, "steps of a JMESPath query" in result.reason) == ("unknown", True)
