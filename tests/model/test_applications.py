"""What the proposer is shown of applications, and what stays private."""

import pytest

import ira_dsl
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.model.proposer.applications import STANDING
from ira_dsl.model.proposer.briefing import Briefing
from tests.support.applications import sqlite_database
from tests.support.judging import make_state

PREFS = {
    "mail.accountmanager.accounts": "account1",
    "mail.account.account1.server": "server1",
    "mail.server.server1.name": "Local Folders",
    "mail.server.server1.directory-rel": "[ProfD]Mail",
}
HISTORY = """
create table urls (id, url, title, last_visit_time); create table visits (url);
insert into visits values (1), (2);
insert into urls values (1, 'https://m.videos.co.uk/cats', 'Cats', 1);
insert into urls values (2, 'https://clinic.co.uk/', 'Clinic', 2);
"""
CARDS = (
    "create table properties (card, name, value); insert into properties values (1, 'DisplayName', 'Grace');"
)
PRIVATE = ("Bills", "Gas bill", "Diagnosis", "the body", "Grace", "m.videos.co.uk", "cats", "clinic")


def mbox(subject: str) -> str:
    return f"From - \nFrom: a@example.com\nSubject: {subject}\n\nthe body\n"


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    files = {
        ".thunderbird/profiles.ini": "[Profile0]\nPath=p\n",
        ".thunderbird/p/prefs.js": "".join(
            f'user_pref("{key}", "{value}");\n' for key, value in PREFS.items()
        ),
        ".thunderbird/p/Mail/Bills": mbox("Gas bill"),
        ".thunderbird/p/Mail/Sent": mbox("Diagnosis"),
        ".thunderbird/p/abook.sqlite": sqlite_database(CARDS),
        ".config/google-chrome/Default/History": sqlite_database(HISTORY),
    }
    return ira_dsl.connect(make_state(tmp_path_factory.mktemp("before"), files))


def briefing(instruction: str, before) -> str:
    return Briefing(instruction, before).messages()[1].text


@pytest.mark.parametrize("expression", [each for values in STANDING.values() for each in values])
def test_what_may_be_shown_compiles(expression):
    assert compile_expression(expression, None)


@pytest.mark.parametrize(
    ("instruction", "shown"),
    [
        ("In Thunderbird, move what was sent in May out of Bills.", ["Bills", "Gas bill"]),
        ("Add a Thunderbird filter: if the subject contains gas, move it to Bills.", ["Bills"]),
        ("Give Thunderbird a dark theme.", []),
        ("Export my Thunderbird contacts.", ["Grace"]),
        ("Remove videos.co.uk from my Chrome history.", ["m.videos.co.uk"]),
        ("Open videos.co.uk when Chrome starts.", []),
    ],
)
def test_only_what_the_task_is_about_is_shown(before, instruction, shown):
    state = briefing(instruction, before).partition("<data")[2].partition("</data")[0]
    assert [each for each in PRIVATE if each in state] == shown


@pytest.mark.parametrize(
    ("instruction", "key", "is_offered"),
    [
        ("Please enlarge the text on my screen.", "text-scaling-factor", True),
        ("Use a comma as the decimal separator in this spreadsheet.", "ooSetupSystemLocale", True),
        ("In LibreOffice, save AutoRecovery information every 5 minutes.", "AutoSave/TimeIntervall", True),
        ("New terminal windows should be 132 columns wide.", "default-size-columns", True),
        ("Sum the prices in this spreadsheet.", "org.openoffice", False),
    ],
)
def test_settings_are_offered_though_the_application_is_not_a_topic(before, instruction, key, is_offered):
    assert (key in briefing(instruction, before)) == is_offered
