import json
import re

from tests.support.requirements import PROJECT

EXTENSION = PROJECT / "editors/vscode"


def test_the_editors_grammar_knows_the_languages_keywords():
    contributed = json.loads((EXTENSION / "package.json").read_text())["contributes"]
    assert json.loads((EXTENSION / contributed["languages"][0]["configuration"]).read_text())["comments"]
    grammar = json.loads((EXTENSION / contributed["grammars"][0]["path"]).read_text())
    patterns = [
        each for group in grammar["repository"].values() for each in group["patterns"] if "match" in each
    ]
    keywords = set(re.findall(r'"([A-Za-z]{2,})"', (PROJECT / "ira_dsl/grammar/ira.lark").read_text()))
    assert {"guard", "lambda", "None"} <= keywords

    def is_highlighted(word):
        samples = (f"{word} name", f'check "it" {word} 2:')
        found = (match for each in patterns for text in samples for match in re.finditer(each["match"], text))
        return any(match[0].split()[0] == word for match in found)

    assert [word for word in keywords if not is_highlighted(word)] == []
