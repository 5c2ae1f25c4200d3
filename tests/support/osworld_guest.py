"""A stand-in for the server in an OSWorld guest. It has only `/execute`, and only on loopback."""

import json
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Guest(ThreadingHTTPServer):
    def __init__(self, prefix: Sequence[str]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.prefix = list(prefix)
        self.commands: list[list[str]] = []
        self.address = f"osworld://127.0.0.1:{self.server_port}"

    def respond(self, command: list[str]) -> tuple[int, bytes]:
        """As the real one: no input, output as text, a time limit, and HTTP 500 for any exception."""
        try:
            result = subprocess.run(
                [*self.prefix, *command],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            return 500, json.dumps({"status": "error", "message": str(error)}).encode()
        reply = {"output": result.stdout, "error": result.stderr, "returncode": result.returncode}
        return 200, json.dumps({"status": "success", **reply}).encode()


class _Handler(BaseHTTPRequestHandler):
    server: Guest

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/execute" or self.headers["Content-Type"] != "application/json" or request["shell"]:
            self.send_error(400)
            return
        self.server.commands.append(request["command"])
        status, body = self.server.respond(request["command"])
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def running_guest(prefix: Sequence[str] = ()) -> Iterator[Guest]:
    """`prefix` goes before each command, to run it as another account for instance."""
    with Guest(prefix) as guest:
        threading.Thread(target=guest.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield guest
        finally:
            guest.shutdown()
