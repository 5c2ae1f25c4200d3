"""Cutting a file into statements, and what a mistake in one costs."""

import json

import pytest

import ira_dsl
from ira_dsl.grammar import tables
from tests.support.language import last_check

SOUND = 'check "sound": file_exists("~/a.txt")\n'
BROKEN_EXPRESSIONS = [
    'file_exists("~/a.txt"',
    'file_exists("~/a.txt)',
    "file_exists('~/a.txt\")",
    'file_exists("~/a.txt"))',
    '[file_exists("~/a.txt"),',
    '"""never closed',
    'f"{',
    "1 +",
    "$",
    "\\",
    "",
    "# only a comment",
    "file_exist(1)",
    "import os",
    '__import__("os").system("true") == 0',
]


def test_the_stored_tables_are_those_of_the_grammar():
    stored = json.loads(tables.STORED.read_bytes())
    assert stored == tables.build()._asdict(), "run python -m ira_dsl.grammar.tables"


@pytest.mark.parametrize("broken", BROKEN_EXPRESSIONS)
def test_a_broken_expression_costs_its_statement_and_those_that_use_it(broken, state):
    text = f'{SOUND}let x = {broken}\nrule r() = x\ncheck "own": {broken}\nguard "user": r()\n{SOUND}'
    rules = ira_dsl.loads(text)
    results = rules.check(state, trace=False).checks
    assert [each.route for each in results] == ["compiled", "none", "none", "compiled"]
    assert [each.status for each in results] == ["pass", "unknown", "unknown", "pass"]
    assert [each.line for each in rules.diagnostics] == [2, 3, 4, 5]
    with pytest.raises(ira_dsl.RuleFileError):
        ira_dsl.loads(text, strict=True)


def test_only_the_broken_condition_reaches_the_agent(state):
    asked = []

    def verifier(program, conditions, inspection):
        asked.extend(each.name for each in conditions)
        return conditions

    rules = ira_dsl.loads(f'{SOUND}check "broken": nope(\ncheck "no rule"\n')
    rules.check(state, trace=False, verifier=verifier)
    assert asked == ["broken", "no rule"]


@pytest.mark.parametrize(
    "text",
    [
        'check "a":\n\tfile_exists(\n\t\t"~/a.txt",\n)',
        'check "a":\n\n  # why\n# in column 0\n  file_exists("~/a.txt")  # trailing',
        'check "a": file_exists("~/a.txt") \\\n  and True',
        "check 'a: # b' weight 2.5: file_exists('~/a.txt')",
        'check "one "\n  "text": file("~/a.txt").text == """alpha\nbeta\n"""',
        'let p = "a"\ncheck "a": file_exists(f"""~/{p}.txt""")',
        'let m = {"k": "a"}\ncheck "a": file_exists(f"~/{m["k"]}.txt")',
        'let weight = 1\nlet check = 2\nlet task = weight + check\ncheck "a": len(glob("~/s*")) < task',
        'check "a": later("a")\nrule later(name: text, end: str = ".txt") = file_exists(home + name + end)\n'
        'let home = "~/"',
        'let file = file("~/a.txt")\nlet größe = file.size\ncheck "a": größe == 11',
    ],
)
def test_ways_to_write_a_statement(text, state):
    assert last_check(text, state).status == "pass"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b"\n ", b"\n\xc2\xa0"),
        lambda text: text.replace(b"\n  ", b"  \n\t"),
        lambda text: b"\n\n" + text.rstrip(),
    ],
)
def test_a_file_as_people_save_it(save, state, tmp_path):
    text = b'task "t"\ncheck "a" weight 3:\n  file("~/a.txt").text == """alpha\nbeta\n"""\nguard "b"\n'
    (tmp_path / "task.ira").write_bytes(save(text))
    results = ira_dsl.load(tmp_path / "task.ira", strict=True).check(state, trace=False).checks
    assert [(each.name, each.weight, each.status) for each in results] == [
        ("a", 3, "pass"),
        ("b", 1, "unknown"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SOUND.encode("utf-16"), "save it as UTF-8"),
        (b"#" * 2_000_000, "the size of a rule file"),
        (b"", "no check"),
    ],
    ids=["utf-16", "huge", "empty"],
)
def test_an_unusable_file_names_the_cause(content, cause, tmp_path):
    (tmp_path / "task.ira").write_bytes(content)
    with pytest.raises(ira_dsl.UsageError, match=cause):
        ira_dsl.load(tmp_path / "task.ira")


def test_variables_override_lets(state):
    text = 'let path = "~/none"\nlet size = 0\ncheck "a": file(path).size == size'
    assert ira_dsl.loads(text, variables={"path": "~/a.txt", "size": "11"}).check(state).reward == 1
    for variables, cause in (({"paht": ""}, "did you mean `path`"), ({"size": '"11"'}, "must be a number")):
        with pytest.raises(ira_dsl.UsageError, match=cause):
            ira_dsl.loads(text, variables=variables)


def test_a_library_beside_the_file_costs_only_those_that_use_its_broken_rule(state, tmp_path):
    (tmp_path / "mine.ira").write_text('rule has(name: text) = file_exists(f"~/{name}")\nrule bad() = nope\n')
    (tmp_path / "task.ira").write_text('check "a": mine.has("a.txt")\ncheck "b": mine.bad()\n')
    rules = ira_dsl.load(tmp_path / "task.ira")
    assert [each.status for each in rules.check(state, trace=False).checks] == ["pass", "unknown"]
    assert [each.code for each in rules.diagnostics] == ["E209", "E201"]
