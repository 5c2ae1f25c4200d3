"""The binary files that applications keep, made from a description."""

import sqlite3
import struct
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.requirements import require_programs


def dconf_database(key_file: str) -> bytes:
    require_programs("dconf")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "keys").mkdir()
        (folder / "keys/all").write_text(key_file, encoding="utf-8")
        subprocess.run(["dconf", "compile", folder / "user", folder / "keys"], check=True)
        return (folder / "user").read_bytes()


def sqlite_database(script: str) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"pragma page_size = 512; {script}")
        return database.serialize()


def chrome_session(tabs: list[dict]) -> bytes:
    """One window. A tab has a `url`, and may be `active`, `pinned` or `closed`."""
    commands = []
    for position, tab in enumerate(tabs):
        number, url = position + 10, tab["url"].encode()
        page = struct.pack("<I", len(url)) + url + bytes(-len(url) % 4)
        commands += [
            (0, struct.pack("<2i", 1, number)),
            (2, struct.pack("<2i", number, position)),
            (6, struct.pack("<3i", len(page) + 8, number, 0) + page),
            (12, struct.pack("<2i", number, tab.get("pinned", False))),
        ]
        commands += [(8, struct.pack("<2i", 1, position))] if tab.get("active") else []
        commands += [(16, struct.pack("<2i", number, 0))] if tab.get("closed") else []
    records = (struct.pack("<HB", len(payload) + 1, kind) + payload for kind, payload in commands)
    return b"SNSS" + struct.pack("<I", 3) + b"".join(records)
