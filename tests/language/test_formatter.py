import random
import re

import pytest
from click.testing import CliRunner

from ira_dsl.cli import cli
from ira_dsl.compiler.modules import read_source
from ira_dsl.grammar.driver import tokens
from ira_dsl.grammar.formatter import format_source
from ira_dsl.grammar.parser import parse_expression
from ira_dsl.grammar.statements import comments, split_statements
from ira_dsl.grammar.syntax import Mistake, Source, Span
from tests.support.requirements import PROJECT

FORMS = [
    *("@ + @", "@ - @", "@ * @", "@ ** @", "-@", "@ | @", "@ & @", "(not @)", "@ and @", "@ or @", "(@)"),
    *("@ < @", "@ not in @", "@ is not @", "(@ if @ else @)", "(@ if @ else @ if @ else @)", "(@).a", "@[@]"),
    *("@[@:]", "@[::@]", "f()", "f(@, k=@,)", "f(*@)", "f(lambda x: @)", "f(@ for x in @)", "()", "(@,)"),
    *("[]", "[@, @]", "(@, @)", "{@}", "{}", "{@: @}", "[@ for a, (b, c) in @ if @]", "{@: @ for x in @}"),
]
LEAVES = [
    "x",
    "a_rather_long_name_that_fills_the_line",
    "1",
    "2.50",
    "None",
    "'a'",
    "'\"#'",
    "r'\\d' f'{x:>3}'",
]
HEADERS = [
    "let x =",
    "check 'a' 'b' weight 0.25:",
    "guard 'g':",
    "rule r():".replace(":", " ="),
    "rule r(a: list[text], b: number = @) =",
]


def formatted(text):
    return format_source(Source("", text))


def without_spans(node):
    if not isinstance(node, tuple):
        return type(node), node
    return type(node), [without_spans(part) for part in node if not isinstance(part, Span)]


def meaning(text):
    source = Source("", text)
    statements, mistakes = split_statements(source)
    assert not mistakes
    found = [[source.excerpt(comment).rstrip() for comment in comments(source)]]
    for statement in statements:
        try:
            body = statement.body and parse_expression(source, statement.body)
        except Mistake:
            body = source.excerpt(statement.span)
        found.append(without_spans((statement.header, body)))
    return found


def assert_faithful_and_stable(text):
    once = formatted(text)
    assert meaning(once) == meaning(text), text
    assert formatted(once) == once, text


def filled(form, depth, chance):
    return re.sub(
        "@",
        lambda _: filled(
            chance.choice(FORMS if depth else LEAVES), depth and chance.randrange(depth), chance
        ),
        form,
    )


def random_file(chance, gaps):
    text = ""
    for _ in range(chance.randint(1, 3)):
        statement = filled(chance.choice(HEADERS) + " @", 3, chance)
        first, *rest = tokens(Source("", statement), Span(0, len(statement)))
        text += first + "".join(chance.choice(gaps) + token for token in rest)
        text += chance.choice(
            ["\n", "\n\n\n", "  # after\n", "\n# above\n", "\n\n# apart\n\n", "\ntask 't'\n"]
        )
    return text


@pytest.mark.parametrize("seed", range(3))
def test_random_files(seed):
    chance = random.Random(seed)
    for _ in range(150):
        assert_faithful_and_stable(random_file(chance, [" "] * 25 + ["\n ", " # one\n  ", "\n# two\n\t"]))


def test_white_space_makes_no_difference():
    for seed in range(50):
        narrow, wide = (random_file(random.Random(seed), gaps) for gaps in ([" ", " "], ["   ", "\n\t"]))
        assert formatted(narrow.replace(" \n", "\n")) == formatted(re.sub(r"\n\t(?=\n|  #)", "", wide))


def test_every_rule_file_of_the_project():
    folders = ("ira_dsl", "examples", "tests", "benchmarks", "docs")
    files = [path for folder in folders for path in (PROJECT / folder).rglob("*.ira")]
    assert files
    for path in files:
        assert_faithful_and_stable(read_source(path).text)


def test_the_canonical_form():
    text = (
        "# About\ntask 'T'\nlet  a=( 1+2 )*3 # why\nlet b = [1,2,]\ncheck 'c' weight 2.0:a or(b)and not(c)\n"
        "guard 'g':  broken( # kept\ncheck 'by the agent'\n"
    )
    assert formatted(text) == (
        '# About\ntask "T"\n\nlet a = (1 + 2) * 3  # why\nlet b = [1, 2]\n\n'
        'check "c" weight 2:\n    a or (b and not c)\n\n'
        "guard 'g':  broken(  # kept\n\ncheck \"by the agent\"\n"
    )


def test_a_long_list_opens_on_the_line_of_its_let():
    item = f'"{"x" * 60}"'
    assert formatted(f"let a = [{item}, {item}]") == f"let a = [\n    {item},\n    {item}\n]\n"


def test_the_command(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(cli, ["fmt", *map(str, arguments)])

    library, broken = tmp_path / "library.ira", tmp_path / "broken.ira"
    library.write_bytes(b"\xef\xbb\xbflet a = 1\r\n")
    library.chmod(0o640)
    assert run("--check", tmp_path).exit_code == 1
    assert library.read_bytes().endswith(b"\r\n")
    broken.write_text("lett a =1\n")
    refused = run(tmp_path)
    assert (refused.exit_code, broken.read_text()) == (2, "lett a =1\n")
    assert "E102" in refused.stderr
    assert (library.read_bytes(), library.stat().st_mode & 0o777) == (b"let a = 1\n", 0o640)
    assert run("--check", library).exit_code == 0
    assert run(tmp_path / "none.ira").exit_code == 2
