"""The members of an archive. These functions run isolated, and write nothing to disk."""

import bz2
import gzip
import hashlib
import io
import lzma
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from ira_dsl.limits import ARCHIVE_MEMBERS, FILE_SIZE, MB, UNPACKED_SIZE
from ira_dsl.outcomes import Absent, Unknown

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error)
_DAMAGE_IN_GENERAL = (OSError, EOFError, ValueError, OverflowError, IndexError, RecursionError)
_ENCRYPTED = 1


class Source(NamedTuple):
    path: str
    data: bytes
    wrapper: str
    """`zip`, `tar`, or the compression that is outermost."""

    password: str


class Listing(NamedTuple):
    format: str
    hashes: dict[str, str | None]
    """Of each file. None for a symbolic link or a special file, and for what is locked."""

    folders: list[str]
    locked: bool
    encrypted: bool


class _Member(NamedTuple):
    name: str
    size: int = 0
    open: Callable[[], Any] | None = None
    is_folder: bool = False
    link: str | None = None
    encrypted: bool = False


def normalize(name: str) -> str:
    return "/".join(part for part in name.split("/") if part not in ("", "."))


def _stream(source: Source) -> Any:
    raw = io.BytesIO(source.data)
    return _DECOMPRESSORS[source.wrapper](raw) if source.wrapper in _DECOMPRESSORS else raw


def _chunks(stream: IO[bytes], path: str) -> Iterator[bytes]:
    total = 0
    while chunk := stream.read(MB):
        total += len(chunk)
        UNPACKED_SIZE.enforce(total, path)
        yield chunk


def _real_format(source: Source) -> str:
    if source.wrapper not in _DECOMPRESSORS:
        return source.wrapper
    block = _stream(source).read(tarfile.BLOCKSIZE)
    holds_tar = block[257:262] == b"ustar" or block == bytes(tarfile.BLOCKSIZE)
    return f"tar.{source.wrapper}" if holds_tar else source.wrapper


def _zip_members(source: Source) -> Iterator[_Member]:
    ARCHIVE_MEMBERS.enforce(source.data.count(b"PK\1\2") // 2, source.path)
    try:
        # Linux and macOS write UTF-8 names without the flag that says so.
        archive = zipfile.ZipFile(io.BytesIO(source.data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    archive.setpassword(source.password.encode())
    UNPACKED_SIZE.enforce(sum(info.file_size for info in archive.infolist()), source.path)
    for info in archive.infolist():
        name = info.filename if info.create_system else info.filename.replace("\\", "/")
        encrypted = bool(info.flag_bits & _ENCRYPTED)
        if name.endswith("/"):
            yield _Member(name, is_folder=True)
        elif stat.S_ISLNK(info.external_attr >> 16) or (encrypted and not source.password):
            yield _Member(name, encrypted=encrypted)
        else:
            yield _Member(name, info.file_size, partial(archive.open, info), encrypted=encrypted)


def _tar_members(source: Source) -> Iterator[_Member]:
    stream = _stream(source)
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="replace") as archive:
        for info in archive:
            if info.isreg():
                yield _Member(info.name, info.size, partial(archive.extractfile, info))
            else:
                yield _Member(info.name, is_folder=info.isdir(), link=info.linkname if info.islnk() else None)
        # tarfile takes a missing or damaged header for the end. Compression puts its checksum last.
        ended = stream.tell() >= archive.offset + tarfile.BLOCKSIZE
        if not ended or any(chunk.strip(b"\0") for chunk in _chunks(stream, source.path)):
            raise EOFError("it is cut short or damaged")


@contextmanager
def _opened(source: Source) -> Iterator[tuple[str, Iterator[_Member]]]:
    try:
        real = _real_format(source)
        if real in _DECOMPRESSORS:
            name = posixpath.splitext(posixpath.basename(source.path))[0]
            yield real, iter([_Member(name, open=partial(_stream, source))])
        else:
            yield real, _zip_members(source) if real == "zip" else _tar_members(source)
    except NotImplementedError as error:
        raise Unknown(f"{source.path} cannot be unpacked here: {error}", "target") from None
    except (*_DAMAGE, *_DAMAGE_IN_GENERAL) as error:
        raise Absent(f"{source.path} is a broken archive: {error}") from None
    except RuntimeError:  # How zipfile refuses a password.
        raise Absent(f"{source.path} needs another password") from None


def list_members(source: Source) -> Listing:
    """Unpacks everything, which is the only way to know that the archive is sound."""
    hashes: dict[str, str | None] = {}
    folders: set[str] = set()
    total, encrypted = 0, False
    with _opened(source) as (real, members):
        for count, each in enumerate(members, 1):
            total += each.size
            encrypted |= each.encrypted
            ARCHIVE_MEMBERS.enforce(count, source.path)
            UNPACKED_SIZE.enforce(total, source.path)
            name = normalize(each.name)
            if not each.is_folder:
                linked = hashes.get(normalize(each.link)) if each.link else None
                hashes[name] = _hash(each.open(), source.path) if each.open else linked
            folder = name if each.is_folder else posixpath.dirname(name)
            while folder and folder not in folders:
                folders.add(folder)
                folder = posixpath.dirname(folder)
    locked = encrypted and not source.password
    return Listing(real, dict(sorted(hashes.items())), sorted(folders), locked, encrypted)


def _hash(stream: IO[bytes], path: str) -> str:
    digest = hashlib.sha256()
    for chunk in _chunks(stream, path):
        digest.update(chunk)
    return digest.hexdigest()


def read_members(source: Source, suffixes: set[str]) -> dict[str, bytes]:
    """Return the members with these endings, by hash. One pass for each would take quadratic time."""
    found: dict[str, bytes] = {}
    room = FILE_SIZE.most
    with _opened(source) as (_, members):
        for each in members:
            if each.open and posixpath.splitext(each.name)[1] in suffixes:
                data = each.open().read(room + 1)
                room -= len(data)
                if room < 0:
                    raise FILE_SIZE.exceeded(f"what is read of {source.path}")
                found[hashlib.sha256(data).hexdigest()] = data
    return found
