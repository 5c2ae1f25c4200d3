"""Damaged input gives a value, absent or unknown from every parser of ours, and never another error."""

import os
import random
from collections.abc import Iterator
from contextlib import suppress

import pytest

from ira_dsl.checkers.apps.bash import bash_startup
from ira_dsl.checkers.apps.mail import Message, html_text, messages
from ira_dsl.checkers.apps.sessions import session_tabs
from ira_dsl.checkers.settings.builtins import gvariant
from ira_dsl.checkers.settings.changes import differences, outline
from ira_dsl.checkers.settings.syntaxes import settings_of
from ira_dsl.checkers.state import Content, State
from ira_dsl.checkers.xml import changes as xml_changes
from ira_dsl.checkers.xml.document import select
from ira_dsl.checkers.xml.xpath import validate_xpath
from ira_dsl.evidence import Observation, Request
from ira_dsl.outcomes import Absent, Unknown
from tests.settings.samples import SAMPLES
from tests.support.applications import chrome_session, dconf_database

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
PIECES = [
    *(bytes([each]) for each in b"\"'\\()[]{}<>,:;=#&*|$`.-/ \n\0\xff"),
    b"9" * 30,
    b"\\ud800",
    b"1e999",
]

BASHRC = rb"""case $- in *i*) ;; *) return;; esac
f() { [ -n "$1" ] && export A="${B:-c}:$(d `e`)"; }
for each in a b; do alias ll='ls -l'; done
if [[ $A == b ]]; then f x; elif ! false; then eval "export A=~/b"; else (unset A); fi > /dev/null
while read -r a; do :; done <<END
END
"""
MBOX = b"""From - Sun Mar 09 08:00:00 2025
From: "A, B" <a@example.com>
To: =?utf-8?q?=C3=A9?= <b@example.com>, c@example.com
Subject: =?utf-8?b?w6k=?=
Date: Sun, 9 Mar 2025 09:00:00 +0100
Content-Type: multipart/mixed; boundary="x"

--x
Content-Type: text/html; charset=utf-8

<p>a&amp;b</p>
--x
Content-Disposition: attachment; filename*=utf-8''a.txt
Content-Transfer-Encoding: base64

YQ==
--x--
"""
XML = b"""<!DOCTYPE a [<!ENTITY e "x">]><?pi a?>
<a xmlns="u" xmlns:p="v"><!-- c --><p:b p:c="1">&e;<d/>t</p:b></a>"""


def damaged(data: bytes) -> Iterator[bytes]:
    chance = random.Random(len(data))
    for _ in range(ROUNDS):
        changed = bytearray(data)
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randint(0, len(changed)), chance.randrange(len(data))
            piece = chance.choice([b"", chance.choice(PIECES), chance.randbytes(1), data[other : other + 9]])
            changed[at : at + chance.choice([0, 1, len(piece), 7])] = piece
        yield bytes(changed)


def survives(read, data: bytes) -> None:
    read(data)
    for each in damaged(data):
        try:
            with suppress(Absent, Unknown):
                read(each)
        except Exception as error:
            raise AssertionError(each) from error


class OneFile(State):
    """Only `~/.bashrc` exists."""

    def __init__(self, data: bytes) -> None:
        super().__init__("/home/user")
        self._data = data

    def observe(self, request: Request) -> Observation:
        if request.kind == "glob":
            return Observation({"paths": []})
        if request.args != ("/home/user/.bashrc",):
            raise Absent("it is not there")
        return Observation({"kind": "file"}, self._data)


def compare_settings(name: str, original: bytes):
    def read(data: bytes) -> None:
        content = Content(f"/{name}", data)
        outline(content).encode()
        for difference in differences(Content(f"/{name}", original), content, []):
            difference.message.encode()

    return read


@pytest.mark.parametrize("name", SAMPLES)
def test_settings(name):
    original = SAMPLES[name].text.encode()
    survives(compare_settings(name, original), original)


def test_dconf():
    original = dconf_database("[a/b]\nc=[('d', uint32 1)]\ne={'f': <@mi 2>}\ng='h'\n[org/gnome/shell]\ni=1.5")
    survives(compare_settings("dconf/user", original), original)


def test_printed_gvariants():
    survives(lambda data: gvariant(data.decode("latin-1")), rb"[('a\n', uint32 1), {'b': <b'\101'>}, 0x1f]")


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_keys():
    settings = settings_of(Content("a.json", SAMPLES["a.json"].text.encode()), "json")
    key = b"sort_by(tabs[?name != 'a'], &name)[0:2].{a: length(name), b: `1`} | [-1].a"
    survives(lambda data: settings.get(data.decode("latin-1")), key)


def test_bash():
    survives(lambda data: bash_startup(OneFile(data), "alias", "ll"), BASHRC)


def test_sessions():
    tabs = chrome_session([{"url": "https://example.com", "active": True}, {"url": "a:b"}])
    survives(lambda data: session_tabs(OneFile(data), "~/.bashrc"), tabs)


def test_mail():
    fields = [name for name, member in vars(Message).items() if isinstance(member, property)]

    def read(data: bytes) -> None:
        for message in messages(OneFile(data), "~/.bashrc"):
            for name in fields:
                with suppress(Absent):
                    getattr(message, name)

    survives(read, MBOX)


def test_html():
    survives(
        lambda data: html_text(data.decode("latin-1")), b"<p>a<br>&amp;&#1;<!-- b --><style>c</style></p>"
    )


def test_html_with_a_control_character():
    assert html_text("<p>a\x12b</p>c") == "a\x12b\nc"


def test_xml():
    def read(data: bytes) -> None:
        content = Content("a.xml", data)
        xml_changes.outline(content)
        list(xml_changes.differences(Content("a.xml", XML), content, []))

    survives(read, XML)


def test_xpaths():
    content = Content("a.xml", XML.replace(b'<!DOCTYPE a [<!ENTITY e "x">]>', b"").replace(b"&e;", b""))

    def read(data: bytes) -> None:
        xpath = data.decode("latin-1")
        try:
            validate_xpath(xpath)
        except ValueError:
            return
        select(content, None, xpath, "texts")

    survives(read, b"/a/p:*[@p:c * 2 = 2 or contains(., 'x')]/d | comment()")
