"""GVariants, with dconf as the oracle for both their binary and their printed form."""

import random
import subprocess

import pytest

from ira_dsl.checkers.settings.gvariant_text import parse_gvariant
from ira_dsl.checkers.settings.syntaxes import settings_of
from ira_dsl.checkers.state import Content
from tests.support.applications import dconf_database

ATOMS = {
    "b": [("true", True), ("false", False)],
    "y": [("0xff", 255)],
    "n": [("-3", -3)],
    "u": [("4000000000", 4_000_000_000)],
    "x": [("-9007199254740993", -9_007_199_254_740_993)],
    "d": [("1.25", 1.25), ("-1e-3", -0.001)],
    "s": [("''", ""), (r'"it\'s é\n"', "it's é\n"), (f"'{'a' * 300}'", "a" * 300)],
}


def random_type(chance: random.Random, depth: int):
    """Return a signature, and a function that makes a value of it, as text and as we should read it."""
    kind = chance.choice([*ATOMS, *"aa(({v" * bool(depth)])
    if kind in ATOMS:
        return kind, lambda: chance.choice(ATOMS[kind])
    members = [random_type(chance, depth - 1) for _ in range(chance.randint(2, 3) if kind == "(" else 1)]
    inner = "".join(signature for signature, _ in members)

    def make():
        items = [each() for _, each in members * (chance.randrange(3) if kind in "a{" else 1)]
        texts, values = [text for text, _ in items], [value for _, value in items]
        if kind == "v":
            return f"<@{inner} {texts[0]}>", values[0]
        if kind == "{":
            pairs = ", ".join(f"'k{at}': {text}" for at, text in enumerate(texts))
            return f"{{{pairs}}}", {f"k{at}": value for at, value in enumerate(values)}
        return ("[{}]" if kind == "a" else "({})").format(", ".join(texts)), values

    return {"a": f"a{inner}", "(": f"({inner})", "{": f"a{{s{inner}}}", "v": "v"}[kind], make


def test_random_values_are_read_as_dconf_wrote_and_prints_them(tmp_path):
    chance = random.Random(1)
    written = {
        f"k{number}": (signature, *make())
        for number in range(400)
        for signature, make in [random_type(chance, 3)]
    }
    lines = (f"{key}=@{signature} {text}" for key, (signature, text, _) in written.items())
    (tmp_path / "user").write_bytes(dconf_database("\n".join(["[a/b]", *lines])))
    (tmp_path / "profile").write_text(f"file-db:{tmp_path}/user\n")
    environment = {"DCONF_PROFILE": str(tmp_path / "profile"), "PATH": "/usr/bin", "LC_ALL": "C.UTF-8"}
    dump = subprocess.check_output(["dconf", "dump", "/a/b/"], env=environment, encoding="utf-8")
    printed = dict(line.split("=", 1) for line in dump.splitlines()[1:])
    settings = settings_of(Content("user", (tmp_path / "user").read_bytes()), "dconf")
    for key, (signature, text, value) in written.items():
        assert (settings.types[f"/a/b/{key}"], settings.get(f"/a/b/{key}")) == (signature, value), text
        assert parse_gvariant(printed[key]) == value, printed[key]


@pytest.mark.parametrize("text", ["", "[1", "[1 2]", "<>", "<1, 2>", "{1: }", "1 2", "word", "'open"])
def test_other_text_is_refused(text):
    with pytest.raises(ValueError):
        parse_gvariant(text)
