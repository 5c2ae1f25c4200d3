"""URLs and paths, which are equal to their other spellings."""

import posixpath
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any
from urllib import parse

from ira_dsl.checkers.declare import Doc, builtin, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.state import State
from ira_dsl.checkers.values import Respelled, TargetPath
from ira_dsl.outcomes import Absent

_USUAL_PORTS = {"http": 80, "https": 443, "": 443}
# What follows `localhost:` is a port.
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*+:(?!\d++(?:[/?#]|$))")


@record("url", 'url("https://www.shop.example.com/tea/?sort=price&q=green+tea#top")')
@dataclass(frozen=True, eq=False)
class Url:
    """A web address. `==` ignores `www.`, a last slash, escapes and the order of the query."""

    scheme: Annotated[str, Doc("Empty if none was written.", 'url.scheme == "https"')]
    host: Annotated[str, Doc("In lower case, less `www.`.", 'url.host == "shop.example.com"')]
    path: Annotated[str, Doc("Decoded, less a last slash.", 'url.path == "/tea"')]
    fragment: Annotated[str, Doc("What follows `#`.", 'url.fragment == "top"')]
    port: int | None
    pairs: tuple[tuple[str, str], ...]
    text: str

    @property
    @member('url.query["q"] == "green tea"')
    def query(self) -> dict[str, str]:
        """Its decoded parameters; the values of a repeated one are joined by commas."""
        values: dict[str, list[str]] = {}
        for name, value in self.pairs:
            values.setdefault(name, []).append(value)
        return {name: ",".join(each) for name, each in values.items()}

    @member('url.on("example.com") and not url.on("ample.com")')
    def on(self, site: str) -> bool:
        """Is its host this site, or a subdomain of it?"""
        return f".{self.host}".endswith(f".{url(site).host}")

    def __str__(self) -> str:
        return show(self.text)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Url) or (self.host, self.path) != (other.host, other.path):
            return False
        schemes = {self.scheme, other.scheme}
        return (
            (len(schemes) == 1 or schemes in ({"", "http"}, {"", "https"}))
            and (self.port, self.fragment) == (other.port, other.fragment)
            and sorted(self.pairs) == sorted(other.pairs)
        )

    def __hash__(self) -> int:
        return hash((self.host, self.path, frozenset(self.pairs)))


@lru_cache(maxsize=16384)
def _parsed(text: str) -> Url | None:
    text = text.strip()
    try:
        parts = parse.urlsplit(text if _SCHEME.match(text) else f"//{text}")
        port = parts.port
    except ValueError:
        return None
    return Url(
        scheme=parts.scheme,
        host=(parts.hostname or "").strip(".").removeprefix("www."),
        path=parse.unquote(parts.path).rstrip("/"),
        fragment=parse.unquote(parts.fragment),
        port=None if port == _USUAL_PORTS.get(parts.scheme) else port,
        pairs=tuple(parse.parse_qsl(parts.query, keep_blank_values=True)),
        text=text,
    )


@builtin('url("https://example.com/?a=1&b=2") == url("example.com?b=2&a=1")')
def url(text: str) -> Url:
    """The parts of a web address."""
    parsed = _parsed(str(text))
    if parsed is None:
        raise Absent(f"{show(text)} is not a URL")
    return parsed


class Address(Respelled):
    """A URL found on a target. A rule that names no place in the page means any place in it."""

    __slots__ = ()

    @staticmethod
    def gist(text: str) -> str:
        parsed = _parsed(str(text))
        return f"{parsed.host}{parsed.path}{sorted(parsed.pairs)}" if parsed else str(text)

    def same_as(self, other: Any) -> bool:
        if not isinstance(other, str):
            return False
        found, wanted = _parsed(self), _parsed(other)
        if found is None or wanted is None:
            return self == other
        if found.fragment and not wanted.fragment and not isinstance(other, Address):
            found = replace(found, fragment="")
        return found == wanted


class Location(TargetPath):
    """A path that a setting holds. It also equals its spellings with `.`, `..` or a last slash."""

    home: str

    def __new__(cls, path: str, home: str) -> "Location":
        self = super().__new__(cls, path, home)
        assert isinstance(self, Location)
        self.home = home
        return self

    def same_as(self, other: Any) -> bool:
        if not isinstance(other, str):
            return False
        spelled = other.portable if isinstance(other, TargetPath) else _local(other)
        return spelled.startswith(("/", "~")) and _resolved(spelled, self.home) == _resolved(self, self.home)


def _local(text: str) -> str:
    return parse.unquote(text.removeprefix("file://")) if text.startswith("file:///") else text


def _resolved(text: str, home: str) -> str:
    return posixpath.normpath(home + text[1:] if f"{text}/".startswith("~/") else text)


@builtin('address("https://example.com/") == "https://example.com"', internal=True)
def address(text: str) -> str:
    """The same text, but equal to the other spellings of the URL."""
    return Address(text)


@builtin('location("../b%20c", "~/a") == "~/b%20c/" and location("file:///b%20c") == "/b c"', internal=True)
def location(state: State, text: str, folder: str = "~") -> str:
    """The absolute path that a path or `file:` URL means in `folder`. It equals its other spellings."""
    joined = posixpath.join(state.absolute(folder), _resolved(_local(text), state.home))
    return Location(posixpath.normpath(joined), state.home)


@builtin('unquote("a%20b") == "a b"', internal=True)
def unquote(text: str) -> str:
    """The text with its percent escapes decoded."""
    return parse.unquote(text)
