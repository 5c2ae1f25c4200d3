"""Each diagnostic's code, underlined text, message and repair."""

import re

import pytest

import ira_dsl
from tests.support.language import underlined
from tests.support.requirements import PROJECT

FILES = [
    ('chek "a": True', "E102", "chek", "not a statement", "start it with one of"),
    ("check a: True", "E102", "a", "`check` is malformed", 'write check "TEXT"'),
    ('guard "a" weight 2: True', "E102", "weight", "`guard` is malformed", 'write guard "TEXT"'),
    ("let in = 1", "E102", "in", "`let` is malformed", "let NAME = EXPR"),
    ("rule r(x) = x", "E102", ")", "`rule` is malformed", "PARAM: TYPE"),
    ('check ""', "E102", '""', "is empty", "say in words"),
    ('check f"{x}"', "E102", 'f"{x}"', "cannot be an f-string", "remove the `f`"),
    ('check "a" weight 0', "E102", "0", "a weight must be from", "use a guard"),
    ('check "a" weight 1e30', "E102", "1e30", "a weight must be from", "use a guard"),
    ('let x = 1\nlet x = 2\ncheck "a"', "E104", "let x =", "defined twice", "rename one"),
    ('rule r(x: text, x: text) = x\ncheck "a"', "E104", "rule r(x: text, x: text) =", "one name", "rename"),
    ('guard "a"', "E105", "g", "has no check", "add one"),
    ('check "a":\ncheck "b"', "E101", 'check "a":', "expression is missing", "indent"),
    ('check "a": True\n  check "b": True', "E101", "check", "not expected", "indent only what continues"),
    ('rule r(x: txt) = x\ncheck "a"', "E201", "txt", "no such type", "did you mean `text`?"),
    ('let x = x + 1\ncheck "a"', "E209", "x", "defined by itself", "cannot recurse"),
    ('rule r() = r()\ncheck "a"', "E209", "r", "defined by itself", "cannot recurse"),
    ('check "a": x\nlet x = 1 +', "E209", "x", "does not compile", "line 2"),
    ('rule r(x: number = "a") = x\ncheck "a"', "E205", '"a"', "must be a number", "float"),
]

EXPRESSIONS = [
    ('file_exists("a"', "E101", "(", "never closed", "close it with `)`"),
    ("1 ==", "E101", "=", "ends too soon", "finish it"),
    ("a && b", "E101", "&&", "not expected", "write `and`"),
    ("a || b", "E101", "||", "not expected", "write `or`"),
    ("!a", "E101", "!", "not expected", "write `not`"),
    ("a === b", "E101", "===", "not expected", "write `==`"),
    ("a = b", "E101", "=", "not expected", "compare with `==`"),
    ("(n := 1) > 0", "E101", ":", "`:=` was not expected", "`let`"),
    ("a == 4cm", "E101", "cm", "not expected", "`cm(4)`"),
    ("a == “b”", "E101", "“", "not expected", "straight quotes"),
    ("a == 007", "E101", "007", "cannot start with 0", '`"007"`'),
    ("[*a, *b]", "E101", "*", "not expected", "join lists with `+`"),
    ('f"{a!r}"', "E101", "{a!r}", "no conversion", "remove `!r`"),
    ('f"a}"', "E101", "}", "lone brace", "twice"),
    ("a == 1e999", "E103", "1e999", "too large", "as text"),
    ("true", "E201", "true", "nothing is called `true`", "write `True`"),
    ("[c for cell in [1] if cel]", "E201", "cel", "nothing is called", "did you mean `cell`?"),
    ("answer", "E201", "answer", "nothing is called", "call it: `answer(...)`"),
    ('file_exist("a")', "E202", "file_exist", "no function", "did you mean `file_exists`?"),
    (
        'document("a").runs[0].colour',
        "E203",
        "colour",
        "a run has no field `colour`",
        "did you mean `color`?",
    ),
    ('document("a").runs.bold', "E203", "bold", "has no field", "[x.bold for x in ...]"),
    ('config("a.json", "k").size', "E203", "size", "has no field", '["size"]'),
    ('file("a").__class__', "E203", "__class__", "has no field", "there are:"),
    ("vlc.nothing()", "E203", "nothing", "the library `vlc` has no rule", ""),
    ("file_exists()", "E204", "file_exists()", "needs `path`", "file_exists(path: text)"),
    ('file_exists("a", "b")', "E204", '"b"', "no more arguments", "file_exists(path: text)"),
    ('file_exists(pth="a")', "E204", 'pth="a"', "no parameter `pth`", "did you mean `path`?"),
    ('file_exists("a", path="a")', "E204", 'path="a"', "given twice", "remove one"),
    ('file("a").text()', "E204", "text", "a field, not a method", "remove the `()`"),
    ('"a".lower', "E204", "lower", "is a method", "call it"),
    ("(1)(2)", "E204", "(1)", "cannot be called", "missing operator"),
    ("file_exists(3)", "E205", "3", "must be text, but this is a number", "str(...)"),
    ('file("a").size == "1"', "E205", 'file("a").size == "1"', "never equal", "convert"),
    ('file_exists("a") == 1', "E205", 'file_exists("a") == 1', "a bool and a number are never equal", ""),
    ('file("a") is None', "E205", 'file("a") is None', "never equal", "absent, never None"),
    ('file("a") < file("b")', "E205", 'file("a") < file("b")', "cannot be put in order", "a field"),
    ('"a" + 1', "E205", '"a" + 1', "cannot be applied to text and a number", "convert one side"),
    ("[x for x in 3]", "E205", "3", "has no items", "a list"),
    ("[a for a, b, c in [(1, 2)]]", "E205", "a, b, c", "taken apart into 3", "as many names"),
    ("[1][0.5]", "E205", "0.5", "is wrong", "whole number"),
    ('file("a").size', "E206", 'file("a").size', "a number, not a truth value", "`> 0`"),
    ('config("a.json", "k")', "E206", 'config("a.json", "k")', "any type, not a truth value", "`== True`"),
    ('file("a").text == "x" or "y"', "E206", '"y"', "a constant", 'x in ["a", "b"]'),
    ('matches("a", "(")', "E207", '"("', "no valid pattern", "mend the regular expression"),
    ('matches("a", "(a{999}){999}")', "E207", '"(a{999}){999}"', "no valid pattern", "past the limit"),
    ('matches("a", "(?x)a{9 9 9 9 9}")', "E207", '"(?x)a{9 9 9 9 9}"', "no valid pattern", "past the limit"),
    ('xml_match("a", "//a[")', "E207", '"//a["', "no valid", ""),
    ('sheet("a").range("A1:") == []', "E207", '"A1:"', "no valid", ""),
    ('type_of(1) == "numbr"', "E207", '"numbr"', "no valid choice", "did you mean `number`?"),
    ('f"{1:99999}"', "E207", "{1:99999}", "not allowed", "fixed width"),
    ("1 + 1 == 2", "E208", "1 + 1 == 2", "reads nothing from the target", "test a file"),
    ("before(1) == 1", "E208", "before(1)", "reads nothing", "inside `before(...)`"),
]

PYTHON_HABITS = [
    ('re.search("a", "b")', "matches(text, pattern)"),
    ('re.fullmatch("a", "b")', "^(?:...)"),
    ('re.compile("a")', "find_all(text, pattern)"),
    ("isinstance(1, int)", "type_of(x)"),
    ("type(1) == int", "type_of(x)"),
    ("next(x for x in [1])", "[...][0]"),
    ("math.isclose(1, 2)", "near("),
    ("date.today()", "now().date()"),
    ("datetime(2025, 1, 1)", "date(year"),
    ("datetime.date(2025, 1, 1)", "date(year"),
    ('os.path.exists("a")', "file_exists(path)"),
    ('open("a").read()', "file(path).text"),
    ('json.loads("1")', "config(path, key)"),
    ("Counter([1])", "sorted("),
    ('"{}".format(1)', "f-string"),
    ('"%d" % 1', "f-string"),
    ('"1".rjust(3)', "f-string"),
    ("{1}.issubset({1})", "set(a) <= set(b)"),
    ("max([1], default=0)", "otherwise(max("),
    ("zip([1], [1], strict=True)", "always strict"),
    ('list(map(str, "a"))', "comprehension"),
]


def diagnostics(text):
    try:
        return ira_dsl.loads(text).diagnostics
    except ira_dsl.RuleFileError as error:
        return error.diagnostics


@pytest.mark.parametrize(
    ("text", "code", "marked", "message", "repair"),
    FILES + [(f'check "a": {expression}', *rest) for expression, *rest in EXPRESSIONS],
)
def test_diagnostic(text, code, marked, message, repair):
    first = diagnostics(text)[0]
    assert (first.code, underlined(first)) == (code, marked)
    assert message in first.message
    assert first.repair and repair in first.repair


@pytest.mark.parametrize(("expression", "repair"), PYTHON_HABITS)
def test_what_python_has_and_we_lack_is_repaired_in_one_step(expression, repair):
    (only,) = diagnostics(f'check "a": {expression}')
    assert repair in only.repair


def test_how_a_diagnostic_is_shown():
    (only,) = ira_dsl.loads('check "a":\n\tfile("\x1b").txt == ""', name="task.ira").diagnostics
    assert str(only).splitlines() == [
        "task.ira:2:12: error E203: a file has no field `txt`",
        '     file("\\x1b").txt == ""',
        "                  ^^^ did you mean `text`?",
    ]


def test_every_code_is_documented_and_tested():
    def codes(*patterns):
        files = (path for pattern in patterns for path in PROJECT.glob(pattern))
        return {code for path in files for code in re.findall(r"\b[EW][1-3]\d\d\b", path.read_text())}

    raised = codes("ira_dsl/grammar/*.py", "ira_dsl/compiler/*.py", "ira_dsl/engine/trial.py")
    assert raised == codes("docs/language.md")
    assert raised <= codes("tests/language/*.py")


@pytest.mark.parametrize(
    "line", ['check “a”: file_exists("~/a")', "guard ‘a: b’", "task „a“", 'check "a”: True']
)
def test_curly_quotes_in_a_header_are_named(line):
    with pytest.raises(ira_dsl.RuleFileError, match="straight quotes"):
        ira_dsl.loads(line)
