"""The `archive` record."""

import posixpath
import re
from functools import cached_property
from typing import TYPE_CHECKING, Literal, cast

from ira_dsl.checkers.declare import builtin, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.files.isolation import isolated
from ira_dsl.checkers.files.names import refuse_misnamed
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.state import Content, State
from ira_dsl.outcomes import Absent, Unknown

if TYPE_CHECKING:
    from ira_dsl.checkers.archives.reader import Listing

ArchiveFormat = Literal["zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "gz", "bz2", "xz", "7z", "rar", "zst"]

_SIGNATURES = {
    "tar": rb".{257}ustar|\0{1024}",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "gz": rb"\x1f\x8b",
    "bz2": rb"BZh",
    "xz": rb"\xfd7zXZ\0",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    "rar": rb"Rar!\x1a\x07",
    "zst": rb"\x28\xb5\x2f\xfd",
}
_UNREADABLE = ("7z", "rar", "zst")
# Longer endings first.
_PROMISES = {f".tar.{each}": f"tar.{each}" for each in ("gz", "bz2", "xz")}
_PROMISES |= {".tgz": "tar.gz", ".tbz2": "tar.bz2", ".txz": "tar.xz"} | {
    f".{each}": each for each in _SIGNATURES
}
SUFFIXES = frozenset(ending for ending in _PROMISES if ending.count(".") == 1)


@record("archive", 'archive("~/letters.zip")')
class Archive:
    """An archive. Two are equal when they unpack to the same files."""

    def __init__(self, content: Content, password: str = "") -> None:
        from ira_dsl.checkers.archives.reader import Source

        wrappers = (name for name, start in _SIGNATURES.items() if re.match(start, content.data, re.DOTALL))
        if not (wrapper := next(wrappers, None)):
            raise Absent(f"{content.path} is not an archive")
        self._source = Source(content.path, content.data, wrapper, password)
        self._contents: dict[str, Content] = {}

    def __str__(self) -> str:
        return self._source.path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Archive) and (self.names, self.hashes) == (other.names, other.hashes)

    def __hash__(self) -> int:
        return hash(tuple(self.names))

    @cached_property
    def _listing(self) -> "Listing":
        from ira_dsl.checkers.archives.reader import list_members

        if self._source.wrapper in _UNREADABLE:
            raise Unknown(f"{self} is a {self._source.wrapper} archive, whose members cannot be read")
        return isolated(str(self), list_members, self._source)

    @property
    @member('archive.format == "zip"')
    def format(self) -> ArchiveFormat:
        """What its bytes are."""
        wrapper = self._source.wrapper
        return cast(ArchiveFormat, wrapper if wrapper in _UNREADABLE else self._listing.format)

    @cached_property
    @member('archive.names == ["Letters/ada.txt"]')
    def names(self) -> list[str]:
        """The paths of its files, sorted, with no leading "./" and no folders."""
        return list(self._listing.hashes)

    @property
    @member('archive.folders == ["Letters"]')
    def folders(self) -> list[str]:
        """The folders that unpacking makes, sorted."""
        return self._listing.folders

    @cached_property
    @member('archive.hashes["Letters/ada.txt"] == file("~/Letters/ada.txt").sha256')
    def hashes(self) -> dict[str, str]:
        """Each file's path to its sha256, as for a folder."""
        if self._listing.locked:
            raise Absent(f"{self} needs a password")
        return {name: sha256 for name, sha256 in self._listing.hashes.items() if sha256}

    @property
    @member("not archive.encrypted")
    def encrypted(self) -> bool:
        """Is it protected by a password?"""
        return self._listing.encrypted

    @member('"Ada" in archive.text("Letters/ada.txt")')
    def text(self, name: str) -> str:
        """The text of a file in it."""
        from ira_dsl.checkers.archives.reader import normalize, read_members

        sha256 = self.hashes.get(normalize(name))
        if sha256 is None:
            raise Absent(f"{self} has no file {show(name)}; it has {show(self.names)}")
        if sha256 not in self._contents:
            # A hard link's bytes are stored under the name of its twin.
            suffixes = {posixpath.splitext(twin)[1] for twin, each in self.hashes.items() if each == sha256}
            found = isolated(str(self), read_members, self._source, suffixes)
            self._contents |= {each: Content(f"a file in {self}", data) for each, data in found.items()}
        return text_of(self._contents[sha256])


@builtin('archive("~/letters.zip").names == ["Letters/ada.txt"]')
def archive(state: State, path: str, password: str = "") -> Archive:
    """A zip, tar or compressed file, with any ending (.vsix). Fails if broken, or named as another kind."""
    content = state.read(path)
    found = Archive(content, password) if password else content.parse(Archive)
    promised = next(
        (kind for ending, kind in _PROMISES.items() if content.name.lower().endswith(ending)), None
    )
    if promised and found.format not in (promised, f"tar.{promised}"):
        refuse_misnamed(state, content, found.format)
    return found
