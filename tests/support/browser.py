"""Headless Chromium with no network but its own loopback, driven through DevTools on a pipe."""

import base64
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from select import select
from typing import Any

from tests.support.requirements import require_programs, unavailable

_PATIENCE = 90
_ISOLATED = ["unshare", "--net", *(["--map-root-user"] if os.getuid() else [])]


class Browser:
    """`events` are all that the page has caused since it was opened."""

    def __init__(self, process: subprocess.Popen) -> None:
        self._process, self._unread, self._sent, self._session = process, b"", 0, {}
        self.events: list[dict] = []
        tab = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.send("Target.attachToTarget", targetId=tab, flatten=True)
        for domain in ("Page", "Log", "Network", "Runtime"):
            self.send(f"{domain}.enable")

    def send(self, method: str, **params: Any) -> dict:
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params} | self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._sent:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, page: Path, *, width: int = 1100, height: int = 800, scheme: str = "light") -> None:
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.send("Page.navigate", url=page.as_uri())
        while not self.happened("Page.loadEventFired"):
            self._receive()

    def value(self, script: str) -> Any:
        reply = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def type_into(self, selector: str, text: str) -> None:
        self.value(f"document.querySelector({json.dumps(selector)}).focus()")
        self.send("Input.insertText", text=text)

    def happened(self, method: str) -> list[dict]:
        return [event["params"] for event in self.events if event["method"] == method]

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def _receive(self) -> dict:
        while b"\0" not in self._unread:
            assert select([self._process.stdout], [], [], _PATIENCE)[0], "Chromium does not answer"
            chunk = os.read(self._process.stdout.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        self.events += [message] if "method" in message else []
        return message


@contextmanager
def running_browser() -> Iterator[Browser]:
    require_programs("chromium", "unshare")
    if subprocess.run([*_ISOLATED, "true"], capture_output=True).returncode:
        unavailable("needs the right to make a network namespace")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # DevTools reads descriptor 3 and writes 4. Chromium's own sandbox refuses to run as root.
        flags = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--hide-scrollbars",
            "--remote-debugging-pipe",
        ]
        script = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        command = [*_ISOLATED, "sh", "-c", script, "sh", *flags, f"--user-data-dir={profile}"]
        environment = os.environ | {"HOME": profile}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        ) as process:
            try:
                yield Browser(process)
            finally:
                process.terminate()
