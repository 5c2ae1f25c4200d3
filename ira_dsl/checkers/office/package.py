"""Zip files of XML parts, opened within limits."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from ira_dsl.checkers.office.budget import Budget
from ira_dsl.checkers.state import Content
from ira_dsl.limits import ARCHIVE_MEMBERS, MB, UNPACKED_SIZE, Limit
from ira_dsl.outcomes import Absent, Unknown

Element: TypeAlias = etree._Element

# A tree takes up to 300 bytes for each tag or attribute. Larger parts must be streamed.
XML_TREE_SIZE = Limit("XML read as one tree", 48 * MB, "bytes")
XML_NODES = Limit("XML read as trees from one file", 3_000_000, "tags and attributes")
XML_WITH_ENTITIES = Limit("XML that declares entities", 2 * MB, "bytes")

# These are libxml2's own, by a word of the message with which it gives up.
_PARSER_LIMITS = {
    "Excessive depth": Limit("nesting of XML", 256, "levels"),
    "amplification": Limit("expansion of XML entities", 5, "times the input"),
    "Text node too long": Limit("one text in XML", 10_000_000, "characters"),
}

# zipfile raises the last two for unknown features and encrypted members.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
# Office files use no others, and zipfile would unpack the others without a bound.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

_APP_PROPERTIES = "docProps/app.xml"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def relationship_id(element: Element | None, name: str = "id") -> str:
    """Read an attribute such as `r:embed`, whose namespace differs between strict and transitional files."""
    items = () if element is None else element.items()
    return next((found for key, found in items if key.endswith("}" + name)), "")


def xml_fault(error: etree.XMLSyntaxError, subject: str) -> Absent | Unknown:
    limit = next((limit for words, limit in _PARSER_LIMITS.items() if words in error.msg), None)
    return limit.exceeded(subject) if limit else Absent(f"{subject} is not well-formed XML: {error.msg}")


def parse_xml(data: bytes, subject: str, nodes: Budget | None = None) -> Element:
    """Nothing outside the document is loaded, and libxml2 bounds depth and entity expansion."""
    XML_TREE_SIZE.enforce(len(data), subject)
    (nodes or Budget(XML_NODES, subject)).spend(data.count(b"<") + data.count(b"="))
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, collect_ids=False))
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is None or not declarations.entities():
            return root
        XML_WITH_ENTITIES.enforce(len(data), subject)
        return etree.fromstring(data, etree.XMLParser(resolve_entities="internal", collect_ids=False))
    except etree.XMLSyntaxError as error:
        raise xml_fault(error, subject) from None


class Relationship(NamedTuple):
    kind: str
    """The last word of its type, such as `chart`, which is the same in strict and transitional files."""

    target: str
    """A part's name, or an address if `external`."""

    external: bool


class Package:
    """Get one with `content.parse(Package)`, so that all readers of a file share its parsed parts."""

    def __init__(self, content: Content, nodes: Limit = XML_NODES) -> None:
        self.path = content.path
        if content.data.startswith(COMPOUND_FILE) and _ENCRYPTED in content.data:
            raise Unknown(f"{self.path} is protected by a password", "target")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content.data))
        except (*_ZIP_ERRORS, ValueError) as error:
            raise Absent(f"{self.path} is broken, or is not what its name says: {error}") from None
        members = self._zip.infolist()
        ARCHIVE_MEMBERS.enforce(len(members), self.path)
        UNPACKED_SIZE.enforce(sum(member.file_size for member in members), self.path)
        # Part names are not case-sensitive, and some writers use backslashes.
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self.nodes = Budget(nodes, self.path)
        self._trees: dict[str, Element] = {}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def names(self) -> list[str]:
        return self._zip.namelist()

    def info(self, part: str) -> zipfile.ZipInfo:
        if part not in self:
            raise Absent(f"{self.path} has no part {part}")
        return self._members[part.lower()]

    @contextmanager
    def open(self, part: str) -> Iterator[IO[bytes]]:
        info = self.info(part)
        if info.compress_type not in _METHODS or info.header_offset < 0:
            raise Absent(f"{self.path} is broken in {part}: it is not stored as in an office file")
        try:
            with self._zip.open(info) as stream:
                yield stream
        except (*_ZIP_ERRORS, UnicodeDecodeError) as error:
            raise Absent(f"{self.path} is broken in {part}: {error}") from None

    def read(self, part: str) -> bytes:
        with self.open(part) as stream:
            return stream.read(self.info(part).file_size + 1)

    def xml(self, part: str) -> Element:
        if part not in self._trees:
            subject = f"{part} in {self.path}"
            XML_TREE_SIZE.enforce(self.info(part).file_size, subject)
            self._trees[part] = parse_xml(self.read(part), subject, self.nodes)
        return self._trees[part]

    def application(self) -> tuple[str, str]:
        """Return the name and version of what last saved an OOXML file, as far as it says."""
        if _APP_PROPERTIES not in self:
            return "", ""
        properties = self.xml(_APP_PROPERTIES)
        return properties.findtext("{*}Application") or "", properties.findtext("{*}AppVersion") or ""

    def relationships(self, part: str = "") -> dict[str, Relationship]:
        """Return an OOXML part's relationships by id; with no part, the package's own."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for entry in self.xml(listing).iterchildren("{*}Relationship") if listing in self else ():
            target, external = entry.get("Target", ""), entry.get("TargetMode") == "External"
            if not external:
                target = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
                target = target if target in self else unquote(target)
            kind = entry.get("Type", "").rpartition("/")[2]
            found[entry.get("Id", "")] = Relationship(kind, target, external)
        return found

    def related(self, part: str, kind: str) -> list[str]:
        """Return the parts of one kind that `part` refers to."""
        related = self.relationships(part).values()
        return [each.target for each in related if each.kind == kind and not each.external]

    def first_related(self, part: str, kind: str) -> str | None:
        """Return the first such part that the package really holds."""
        return next((each for each in self.related(part, kind) if each in self), None)
