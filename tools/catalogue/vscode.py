"""VS Code's settings, from the schema that a running code-server gives to an extension."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tools.catalogue.rows import Row, Rows

_MANIFEST = {
    "publisher": "catalogue",
    "name": "schema",
    "version": "1.0.0",
    "engines": {"vscode": "^1.80.0"},
    "main": "main.js",
    "activationEvents": ["onStartupFinished"],
}
# The schema grows while the built-in extensions register their settings.
_EXTENSION = """const vscode = require("vscode"), fs = require("fs");
exports.activate = () => setTimeout(async () => {
    const schema = await vscode.workspace.openTextDocument(vscode.Uri.parse("vscode://schemas/settings/user"));
    fs.writeFileSync(process.env.HOME + "/partial", schema.getText());
    fs.renameSync(process.env.HOME + "/partial", process.env.HOME + "/schema.json");
}, 15000);"""
# The workbench runs in a browser. Both end with this script, which is their namespace's first process.
_SESSION = """ip link set lo up
code-server --auth none --bind-addr 127.0.0.1:8080 --extensions-dir ~/extensions >~/log 2>&1 &
until grep -qs 'server listening' ~/log; do sleep 1; done
chromium --headless --no-sandbox --remote-debugging-port=0 http://127.0.0.1:8080 2>/dev/null &
until [ -e ~/schema.json ]; do sleep 1; done"""
_ISOLATED = ("unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child")
_TYPES = {"boolean": "bool", "integer": "number", "number": "number", "string": "text"}
_TYPES |= {"array": "list", "object": "map"}
# These change with every release, and no desktop task is about them.
_LEFT_OUT = ("[", "chat.", "inlineChat.", "mcp", "github.copilot", "agent")


def vscode_rows() -> Rows:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        extension = Path(home, "extensions/catalogue.schema-1.0.0")
        extension.mkdir(parents=True)
        (extension / "package.json").write_text(json.dumps(_MANIFEST))
        (extension / "main.js").write_text(_EXTENSION)
        environment = {"HOME": home, "PATH": os.environ["PATH"]}
        subprocess.run([*_ISOLATED, "sh", "-c", _SESSION], env=environment, timeout=300, check=True)
        schema = json.loads(Path(home, "schema.json").read_text(encoding="utf-8"))
    return {
        key: _row(_resolved(entry, schema))
        for key, entry in schema["properties"].items()
        if not key.startswith(_LEFT_OUT)
    }


def _resolved(entry: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Parts that occur twice are given by reference."""
    name = entry.get("$ref", "")
    return schema["$defs"][name.removeprefix("#/$defs/")] if name.startswith("#/$defs/") else entry


def _row(entry: dict[str, Any]) -> Row:
    row: Row = {"type": _TYPES.get(str(entry.get("type")), "any")}
    if "default" in entry and len(json.dumps(entry["default"])) <= 300:
        row["default"] = entry["default"]
    if 0 < len(entry.get("enum", ())) <= 12:
        row["values"] = entry["enum"]
    return row
