"""The formats of settings files: how each is known, and who reads it."""

import posixpath
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Literal, NamedTuple

from ira_dsl.checkers.settings.model import Broken, Settings
from ira_dsl.checkers.state import Content
from ira_dsl.limits import MB, NESTING, Limit
from ira_dsl.outcomes import Absent

SyntaxName = Literal[
    "json",
    "yaml",
    "toml",
    "ini",
    "desktop",
    "properties",
    "env",
    "vlcrc",
    "prefs.js",
    "gimprc",
    "xcu",
    "dconf",
]

JSON_SIZE = Limit("a JSON file", 32 * MB, "bytes")
SETTINGS_SIZE = Limit("a settings file other than JSON, YAML and TOML", 8 * MB, "bytes")
MARKUP_SIZE = Limit("a YAML or TOML file", 2 * MB, "bytes")


class Syntax(NamedTuple):
    reader: str
    """`module.function` in `readers`, imported when first needed."""

    suffixes: str = ""
    names: tuple[str, ...] = ()
    size: Limit = SETTINGS_SIZE
    is_tree: bool = False


SYNTAXES: dict[SyntaxName, Syntax] = {
    "json": Syntax(
        "jsonc.read_json",
        ".json .jsonc .code-workspace .code-snippets .webmanifest",
        ("Preferences", "Secure Preferences", "Local State", "Bookmarks", ".obsolete", ".babelrc"),
        JSON_SIZE,
        is_tree=True,
    ),
    "yaml": Syntax("yaml.read_yaml", ".yaml .yml", (".condarc",), MARKUP_SIZE, is_tree=True),
    "toml": Syntax("toml.read_toml", ".toml", ("Pipfile",), MARKUP_SIZE, is_tree=True),
    "ini": Syntax(
        "ini.read_ini",
        ".ini .cfg .conf .cnf .service .timer",
        (".gitconfig", ".editorconfig", ".npmrc", ".pypirc", ".flake8", ".pylintrc", "kdeglobals"),
    ),
    "desktop": Syntax("ini.read_desktop", ".desktop .directory .list .trashinfo .theme"),
    "properties": Syntax("assignments.read_properties", ".properties"),
    "env": Syntax("assignments.read_env", ".env", (".env", "user-dirs.dirs", "os-release")),
    "vlcrc": Syntax("vlcrc.read_vlcrc", names=("vlcrc",)),
    "prefs.js": Syntax("prefs.read_prefs", names=("prefs.js", "user.js")),
    "gimprc": Syntax("gimprc.read_gimprc", names=("gimprc", "sessionrc"), is_tree=True),
    "xcu": Syntax("xcu.read_xcu", ".xcu"),
    "dconf": Syntax("dconf.read_dconf"),
}

BY_SUFFIX = {suffix: name for name, syntax in SYNTAXES.items() for suffix in syntax.suffixes.split()}
_BY_NAME = {file: name for name, syntax in SYNTAXES.items() for file in syntax.names}


def syntax_of(path: str) -> SyntaxName | None:
    folder, name = posixpath.split(path)
    named = _BY_NAME.get(name) or BY_SUFFIX.get(posixpath.splitext(name)[1].lower())
    if named:
        return named
    if name.startswith(".env."):
        return "env"
    if name == "config" and posixpath.basename(folder) in (".git", "git"):
        return "ini"
    return "dconf" if f"/{path}".endswith("/dconf/user") or folder.endswith("/dconf/db") else None


def required_syntax(path: str, named: SyntaxName | None) -> SyntaxName:
    syntax = named or syntax_of(path)
    if syntax is None:
        raise ValueError(f"the name {path} gives no format; pass format= one of {', '.join(SYNTAXES)}")
    return syntax


def settings_of(content: Content, syntax: SyntaxName) -> Settings:
    return content.parse(_parser(syntax))


@cache
def _parser(syntax: SyntaxName) -> Callable[[Content], Settings]:
    return partial(_read, syntax)


def _read(syntax: SyntaxName, content: Content) -> Settings:
    SYNTAXES[syntax].size.enforce(len(content.data), content.path)
    module, function = SYNTAXES[syntax].reader.split(".")
    reader: Callable[[Content], Settings] = getattr(
        import_module(f"{__package__}.readers.{module}"), function
    )
    try:
        return reader(content)
    except Broken as error:
        raise Absent(f"{content.path} is not valid {syntax}: {error}") from None
    except RecursionError:
        raise NESTING.exceeded(content.path) from None
