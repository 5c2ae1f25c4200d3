"""The file that holds a snapshot or a trace: a zip of `manifest.json` and of blobs named by their SHA-256."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import UsageError
from ira_dsl.storage import written_whole

FORMAT = "ira-dsl"
FORMAT_VERSION = 1
KEY_VARIABLE = "IRA_TRACE_KEY"

ARCHIVE_SIZE = Limit("the size of a snapshot or trace", 1536 * MB, "bytes", "judge")

_MANIFEST, _SEAL, _BLOBS = "manifest.json", "seal.json", "blobs/"
# Only these are unpacked no further than the size that they declare.
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


class Archive(NamedTuple):
    manifest: dict[str, Any]
    blobs: Mapping[str, bytes]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _seal(manifest: bytes) -> dict[str, str]:
    """The hash shows damage and edits. Only a key keeps a forger from making a new seal."""
    seal = {"sha256": digest(manifest)}
    if key := os.environ.get(KEY_VARIABLE):
        import hmac

        seal["hmac"] = hmac.new(os.fsencode(key), manifest, "sha256").hexdigest()
    return seal


def write_archive(path: Path, archive: Archive) -> None:
    """Raises `OSError`, and then leaves nothing behind."""
    header = {"format": FORMAT, "version": FORMAT_VERSION, "blobs": sorted(archive.blobs)}
    manifest = json.dumps(header | archive.manifest).encode()
    if len(manifest) + sum(map(len, archive.blobs.values())) > ARCHIVE_SIZE.most:
        raise OSError(str(ARCHIVE_SIZE.exceeded("it")))
    with written_whole(path) as stream, zipfile.ZipFile(stream, "w") as file:
        file.writestr(_MANIFEST, manifest)
        file.writestr(_SEAL, json.dumps(_seal(manifest)))
        for name, blob in archive.blobs.items():
            file.writestr(_BLOBS + name, blob)


def read_archive(path: Path) -> Archive:
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path} is not a snapshot or trace: it is not a regular file")
    try:
        with zipfile.ZipFile(path) as file:
            if sum(member.file_size for member in file.infolist()) > ARCHIVE_SIZE.most + MB:
                raise UsageError(str(ARCHIVE_SIZE.exceeded(str(path))))
            if any(each.compress_type not in _COMPRESSIONS for each in file.infolist()):
                raise ValueError("it is compressed in an unknown way")
            manifest = _read_manifest(path, file)
            blobs = {name: file.read(_BLOBS + name) for name in dict.fromkeys(manifest["blobs"])}
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror or error}") from None
    except (*_DAMAGE, TypeError, AttributeError) as error:
        raise UsageError(f"{path} is not a snapshot or trace, or it is damaged: {error}") from None
    if any(digest(blob) != name for name, blob in blobs.items()):
        raise UsageError(f"{path} was tampered with: its evidence does not match its hashes")
    return Archive(manifest, blobs)


def _read_manifest(path: Path, file: zipfile.ZipFile) -> dict[str, Any]:
    text = file.read(_MANIFEST)
    manifest: dict[str, Any] = json.loads(text)
    if manifest["format"] != FORMAT:
        raise ValueError("another program wrote it")
    if manifest["version"] > FORMAT_VERSION:
        raise UsageError(f"{path} has format version {manifest['version']}; upgrade ira-dsl to open it")
    stored = json.loads(file.read(_SEAL))
    for kind, expected in _seal(text).items():
        if stored.get(kind) != expected:
            why = (
                "its manifest does not match its seal"
                if kind == "sha256"
                else f"{KEY_VARIABLE} did not seal it"
            )
            raise UsageError(f"{path} was tampered with: {why}")
    return manifest
