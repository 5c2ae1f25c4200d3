"""`xml_match`, `xml_values`, and `unchanged` on XML."""

import io
import zipfile

import pytest

import ira_dsl
from ira_dsl.checkers.files.limits import READER_TIME
from tests.support.judging import assert_passes, judge, make_state

FEED = """<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="urn:feed" xmlns:m="urn:media" xml:lang="fr">
  <!-- <entry id="9"/> -->
  <entry id="1" m:kind="film"><title>Café &amp; <b>tea</b></title><m:clip/><div>4</div></entry>
  <entry id="2"><title><![CDATA[a < b]]></title><m:clip xmlns:m="urn:other"/></entry>
</feed>
"""


def match(tmp_path, xpath: str, data: str | bytes = FEED, more: str = ""):
    return judge(f'xml_match("~/a.xml", {xpath!r}{more})', make_state(tmp_path, {"a.xml": data}))


@pytest.mark.parametrize(
    ("xpath", "status"),
    [
        ("/feed/entry[title = 'Café & tea']", "pass"),
        ("//entry[@m:kind = 'film']/m:*", "pass"),
        ("count(//m:clip) = 2", "pass"),
        ("//title[. = 'a < b']", "pass"),
        ("//entry[div div 2 = @id * 2]", "pass"),
        ("/feed[@xml:lang = 'fr']/child::entry[last()]/attribute::id = 2", "pass"),
        ("//entry[@id = 9]", "fail"),
        ("//clip", "fail"),
        ("//x:entry", "fail"),
        ("count(//entry) = 3", "fail"),
        ("count(//nothing)", "fail"),
        ("string(//nothing)", "fail"),
    ],
)
def test_xpaths(tmp_path, xpath, status):
    assert match(tmp_path, xpath).status == status


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff" + FEED.replace("\n", "\r\n"),
        FEED.replace("UTF-8", "UTF-16").encode("utf-16"),
        FEED.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        FEED.replace("é", "&e;").replace("<feed", '<!DOCTYPE feed [<!ENTITY e "&#233;">]><feed'),
    ],
    ids=["BOM and CRLF", "UTF-16", "Latin-1", "an entity"],
)
def test_however_the_file_is_saved(tmp_path, data):
    assert match(tmp_path / "after", "//title[. = 'Café & tea']", data).status == "pass"
    assert_passes('unchanged("~/a.xml")', tmp_path / "after", make_state(tmp_path, {"a.xml": FEED}))


def test_values_are_read_as_what_they_are_compared_with(tmp_path):
    state = make_state(tmp_path, {"a.xml": FEED})
    assert_passes('xml_values("~/a.xml", "//@id") == [1, "2"]', state)
    assert_passes('xml_values("~/a.xml", "//title") == ["Café & tea", "a < b"]', state)


def test_a_part_of_a_zip_file(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("in/feed.xml", FEED)
    assert match(tmp_path, "//entry", packed.getvalue(), ', part="in/feed.xml"').status == "pass"
    for more, cause in ((', part="feed.xml"', "feed.xml"), ("", "part=")):
        result = match(tmp_path, "not(//nothing)", packed.getvalue(), more)
        assert (result.status, cause in result.reason) == ("fail", True)


@pytest.mark.parametrize("data", ["", "<a><b></a>", "<a>&nothing;</a>"])
def test_a_broken_file_fails(tmp_path, data):
    result = match(tmp_path, "not(//nothing)", data)
    assert (result.status, "not well-formed" in result.reason) == ("fail", True)


@pytest.mark.parametrize(
    ("xpath", "repair"),
    [("//a[", "not XPath"), ("//a[ends-with(., 'b')]", "no function ends-with"), ("//a[. = $b]", "f-string")],
)
def test_a_wrong_xpath_does_not_compile(xpath, repair):
    (diagnostic,) = ira_dsl.loads(f'check "a": xml_match("~/a.xml", {xpath!r})').diagnostics
    assert repair in str(diagnostic)


def test_an_external_entity_is_not_read(tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private")
    data = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{outside.as_uri()}">]><a>&e;</a>'
    result = match(tmp_path, "contains(/a, 'priv')", data)
    assert (result.status, "private" in result.reason) == ("fail", False)


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e10;</a>', "expansion of XML entities"),
        (f'<!DOCTYPE a [<!ENTITY e "{"a" * 50_000}">]><a>{"&e;" * 50_000}</a>', "expansion of XML entities"),
        ("<a>" * 50_000 + "</a>" * 50_000, "nesting"),
    ],
    ids=["nested entities", "a repeated entity", "nested elements"],
)
def test_a_file_made_to_exhaust_the_reader_names_the_limit(tmp_path, data, limit):
    result = match(tmp_path, "/a", data)
    assert (result.status, result.cause) == ("unknown", "target"), result.reason
    assert f"limit on {limit}" in result.reason


def test_an_endless_xpath_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(READER_TIME, "most", 1)
    result = match(tmp_path, "//*[count(//*[count(//*) = 0]) = 1]", f"<a>{'<b/>' * 5000}</a>")
    assert (result.status, "limit on time" in result.reason) == ("unknown", True)


def test_prefixes_quotes_comments_and_indentation_are_no_change(tmp_path):
    before = make_state(tmp_path / "a", {"a.xml": '<a xmlns:p="u"><p:b x="1" y="2"></p:b></a>'})
    after = make_state(tmp_path / "b", {"a.xml": "<a>\n <!-- c -->\n <q:b xmlns:q='u' y='2' x='1'/>\n</a>"})
    assert_passes('unchanged("~/a.xml")', after, before)


@pytest.mark.parametrize(
    ("old", "new", "message", "ignore"),
    [
        ('id="2"', 'id="3"', '/feed/entry[2]/@id was "2", is now "3"', "//entry[2]/@id"),
        ("<div>4", "<div>5", 'div/text() was "4", is now "5"', "//div/text()"),
        ("</feed>", "<link/></feed>", "/feed/link is new", "//link"),
        ("<div>4</div>", "", "div is gone", "//div"),
    ],
)
def test_a_change_is_named_and_can_be_ignored(tmp_path, old, new, message, ignore):
    before = make_state(tmp_path / "a", {"a.xml": FEED})
    after = make_state(tmp_path / "b", {"a.xml": FEED.replace(old, new)})
    assert message in judge('unchanged("~/a.xml", ignore=["//title"])', after, before).reason
    assert_passes(f'unchanged("~/a.xml", ignore=[{ignore!r}])', after, before)
