"""Chromium's preferences, asked of a new profile over the DevTools pipe."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tools.catalogue.rows import OFFLINE, Rows, typed

_PERMISSIONS = "profile.default_content_setting_values."
_EXCEPTIONS = "profile.content_settings.exceptions."
_ALLOW_BLOCK_ASK = (1, 2, 3)


class Browser:
    def __init__(self, pipe: socket.socket) -> None:
        self._pipe = pipe
        self._unread = b""

    def call(self, method: str, session: str | None = None, **params: Any) -> Any:
        request = {"id": 1, "method": method, "params": params} | ({"sessionId": session} if session else {})
        self._pipe.sendall(json.dumps(request).encode() + b"\0")
        while True:
            while b"\0" not in self._unread:
                received = self._pipe.recv(1 << 20)
                if not received:
                    raise RuntimeError(f"Chromium ended during {method}")
                self._unread += received
            message, _, self._unread = self._unread.partition(b"\0")
            if "id" in (reply := json.loads(message)):
                return reply.get("result", {})

    def evaluate(self, url: str, expression: str) -> Any:
        """Return the expression's value as soon as the page is ready to give one."""
        target = self.call("Target.createTarget", url=url)["targetId"]
        session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for _ in range(120):
            reply = self.call(
                "Runtime.evaluate", session, expression=expression, awaitPromise=True, returnByValue=True
            )
            if "value" in reply.get("result", {}) and "exceptionDetails" not in reply:
                return reply["result"]["value"]
            time.sleep(0.5)
        raise RuntimeError(f"{url} did not answer")


@contextmanager
def new_browser() -> Iterator[Browser]:
    ours, theirs = socket.socketpair()
    ours.settimeout(120)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile, ours, theirs:
        Path(profile, "Local State").write_text('{"internal_only_uis_enabled": true}')
        flags = [
            "--headless",
            "--no-sandbox",
            "--no-first-run",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
        ]
        command = [*OFFLINE, "sh", "-c", 'exec chromium "$@" 3<&0 4<&0', "sh", *flags]
        with subprocess.Popen(
            command, stdin=theirs, stderr=subprocess.DEVNULL, env=os.environ | {"HOME": profile}
        ) as process:
            try:
                yield Browser(ours)
            finally:
                process.terminate()


def chrome_rows() -> Rows:
    """All but site permissions and what the settings page can change is marked as Chrome's own state."""
    with new_browser() as browser:
        shown = browser.evaluate("chrome://settings", "chrome.settingsPrivate.getAllPrefs()")
        registered = dict(
            _leaves(browser.evaluate("chrome://prefs-internals", "JSON.parse(document.body.innerText)"))
        )
    # The page also shows what is in Local State, and what it computes from other preferences.
    chosen = {each["key"]: each["value"] for each in shown if not each["key"].startswith("generated.")}
    rows = {key: typed(value) for key, value in chosen.items()}
    for key, node in registered.items():
        permission = (
            registered.get(key.replace(_EXCEPTIONS, _PERMISSIONS))
            if key.startswith((_EXCEPTIONS, _PERMISSIONS))
            else None
        )
        rows[key] = typed(node["value"])
        if "default" not in node["metadata"] or tempfile.gettempdir() in json.dumps(node["value"]):
            del rows[key]["default"]
        if key not in chosen and not (permission and permission["value"] in _ALLOW_BLOCK_ASK):
            rows[key]["own_state"] = True
    return rows


def _leaves(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for name, node in tree.items():
        if "metadata" in node and "value" in node:
            yield prefix + name, node
        else:
            yield from _leaves(node, f"{prefix}{name}.")
