"""What a model is shown of a data file."""

import json

from ira_dsl.checkers.settings.changes import outline
from ira_dsl.checkers.state import Content


def outline_of(data) -> str:
    return outline(Content("/a.json", json.dumps(data).encode()))


def test_a_short_file_is_shown_whole():
    assert outline_of({"a": {"b": 1}}) == "json settings: a.b = 1"


def test_a_long_file_shows_the_keys_that_come_late():
    rows = [{"id": number, "note": "word " * 40} for number in range(50)] + [{"id": None, "tags": ["a"]}]
    form = "{rows: [51 x {id: none or number, note: text, tags: [1 x text]}], owner: {name: text}}"
    assert outline_of({"rows": rows, "owner": {"name": "Ada"}}).startswith(
        f"json of the form {form}\nvalues: rows[0]"
    )


def test_a_wide_part_does_not_crowd_out_the_others():
    wide = {f"a long name of an entry, number {number}": {"x": number} for number in range(500)}
    shown = outline_of({"wide": wide, "last": {"kept": True}})
    assert "… 492 more}, last: {kept: bool}}" in shown and len(shown) < 2000
