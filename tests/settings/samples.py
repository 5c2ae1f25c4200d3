"""A file of each syntax, and what it holds. Each has a `size` of 14, and a `retired` in a comment."""

from typing import Any, NamedTuple


class Sample(NamedTuple):
    text: str
    values: dict[str, Any]


_JSON = r"""{
  // "retired": 2,
  "editor.size": 1, /* the later one wins */ "editor.size": 14,
  "glob": "**/*.pyc // \" ,]",
  "tabs": [{"name": "é", "pinned": true}, {"name": "b"},],
  "[python]": {"editor.wrap": null},
  "side-bar": {"shown": false},
}
"""
_YAML = """# retired: 2
size: 14
base: &base {shown: no}
view:
  <<: *base
  title: "on"
  notes: |
    two
    lines
code: 007
"""
_TOML = """# retired = 2
day = 2025-03-09
[view]
size = 14
[[tabs]]
name = 'é'
"""
_INI = """top = yes
; retired = 2
[view]
size = 14 ; points
colour: #fff
title = "a = b"
path = 100% /a
names = one
  two
[remote "origin"]
\turl = https://example.com/a
"""
_DESKTOP = r"""[Desktop Entry]
# retired=2
Name=A\sB
Name[de]=C
X-size=14
[Desktop Action new]
Name=New
"""
_PROPERTIES = r"""! retired=2
view.size : 14
a\ key=caf\u00e9 \
    au lait
"""
_ENV = r"""# retired=2
export size=14 # points
TITLE="a \"b\" # c"
RAW='$HOME\n'
"""
_VLCRC = """[qt] # Qt
#retired=2
size=1
volume-step=122.800003
[core]
size=14
loop=1
"""
_PREFS = r"""// Mozilla User Preferences
/* user_pref("retired", 2);
*/
user_pref("view.size", 14);
user_pref("text", "a\n\"é\" // b);");
user_pref('shown', false);
"""
_GIMPRC = r"""# (retired 2)
(view
    (size 14)
    (comment "a \"(b)\" # c"))
(undo-size 2M)
(opacity 0.500000)
(shown yes)
"""
_XCU = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<!-- <item oor:path="/"><prop oor:name="retired"><value>2</value></prop></item> -->
<item oor:path="/a/Set['b']"><prop oor:name="size"><value>14</value></prop></item>
<item oor:path="/a"><node oor:name="c">
<prop oor:name="list"><value><it>x &amp; y</it></value></prop></node></item>
</oor:items>
"""

SAMPLES = {
    "a.json": Sample(
        _JSON,
        {
            "editor.size": 14,
            "glob": '**/*.pyc // " ,]',
            "tabs[?pinned].name": ["é"],
            "[python].editor.wrap": None,
            "side-bar.shown": False,
        },
    ),
    "a.yaml": Sample(
        _YAML,
        {"size": 14, "view.shown": False, "view.title": "on", "view.notes": "two\nlines\n", "code": "007"},
    ),
    "a.toml": Sample(_TOML, {"view.size": 14, "tabs[0].name": "é"}),
    "a.ini": Sample(
        _INI,
        {
            "view.size": 14,
            "top": True,
            "colour": "#fff",
            "View.Title": "a = b",
            "view.path": "100% /a",
            "view.names": "one\ntwo",
            "remote.origin.url": "https://example.com/a",
        },
    ),
    "a.desktop": Sample(_DESKTOP, {"Desktop Entry.X-size": 14, "Name": "A B", "Name[de]": "C"}),
    "a.properties": Sample(_PROPERTIES, {"view.size": 14, "a key": "café au lait"}),
    ".env": Sample(_ENV, {"size": 14, "TITLE": 'a "b" # c', "RAW": r"$HOME\n"}),
    "vlcrc": Sample(_VLCRC, {"size": 14, "core.loop": True, "volume-step": 122.8}),
    "prefs.js": Sample(_PREFS, {"view.size": 14, "text": 'a\n"é" // b);', "shown": False}),
    "gimprc": Sample(
        _GIMPRC,
        {
            "view.size": 14,
            "view.comment": 'a "(b)" # c',
            "undo-size": "2048k",
            "opacity": "0.5",
            "shown": True,
        },
    ),
    "a.xcu": Sample(_XCU, {"/a/b/size": 14, "/a/c/list": ["x & y"]}),
}
