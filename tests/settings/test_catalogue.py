"""The catalogue, and finding its keys."""

import copy
import json
from pathlib import Path

import pytest

from ira_dsl.checkers.settings.catalogue import APPS, lookup, rows, search, suggest
from ira_dsl.checkers.settings.model import MISSING
from tests.support.judging import assert_passes, judge, make_state
from tools.catalogue.__main__ import add_meanings

SEARCHES = [
    line.split(" | ") for line in Path(__file__).with_name("searches.txt").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("app", APPS)
def test_every_default_is_one_that_the_application_would_accept(app):
    settings = [lookup(app, key) for key in rows(app)]
    common = [each for each in settings if each.meaning and each.initial is not MISSING]
    assert [each.key for each in common if each.initial is not None and not each.accepts(each.initial)] == []


@pytest.mark.parametrize("app", APPS)
def test_the_catalogue_is_in_step_with_the_meanings(app):
    listed = {key: json.loads(row) for key, row in rows(app).items()}
    applied = copy.deepcopy(listed)
    assert add_meanings(applied, app) == []
    assert applied == listed


def test_instructions_in_everyday_words_find_their_keys():
    missed = [text for app, text, key in SEARCHES if key not in [each.key for each in search(app, text, 10)]]
    assert len(missed) <= len(SEARCHES) // 10, missed


@pytest.mark.parametrize(
    ("app", "written", "meant"),
    [
        ("vlc", "qt-max-volum", "qt-max-volume"),
        ("vscode", "editor.fontsize", "editor.fontSize"),
        ("thunderbird", "mail.identity.id3.autoquote", "mail.identity.default.auto_quote"),
        ("gnome", "org.gnome.desktop.session.idle-delay", "org.gnome.desktop.session idle-delay"),
    ],
)
def test_a_misspelt_key_is_not_listed_and_leads_to_the_right_one(app, written, meant):
    assert (lookup(app, written), suggest(app, written)[0]) == (None, meant)


@pytest.mark.parametrize(
    ("app", "key", "shown", "spellings"),
    [
        ("libreoffice", "/org.openoffice.Office.Impress/Grid/Option/SnapToGrid", "True", [True, "true"]),
        ("vlc", "qt-bgcone", "True", [True, 1, "1"]),
        ("gimp", "hide-docks", "False", [False, "no"]),
        ("vlc", "qt-max-volume", "125", [125, "125"]),
        ("vlc", "snapshot-format", '"png"', ["png"]),
    ],
)
def test_a_setting_kept_as_text_is_shown_in_its_type_and_equals_either(tmp_path, app, key, shown, spellings):
    state = make_state(tmp_path, {".config/vlc/vlcrc": "qt-bgcone=1\n"})
    call = f"{app}.setting({key!r})"
    assert f"is {shown}, expected" in judge(f'{call} == "other"', state).reason
    assert_passes(" and ".join(f"{call} == {each!r}" for each in spellings), state)
