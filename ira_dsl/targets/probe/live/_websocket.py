"""The little of WebSocket (RFC 6455) that DevTools needs: text messages, on this machine's loopback."""

import base64
import os
import socket
import struct

LOOPBACK = "127.0.0.1"

_FINAL, _MASKED, _TEXT, _CLOSE = 0x80, 0x80, 1, 8
_WIDE_LENGTHS = {126: ">H", 127: ">Q"}


class WebSocket:
    """Raises `OSError` for whatever goes wrong, a message longer than `longest` too."""

    def __init__(self, port: int, path: str, timeout: float, longest: int) -> None:
        self._longest = longest
        self._socket = socket.create_connection((LOOPBACK, port), timeout)
        self._incoming = self._socket.makefile("rb")
        self._socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {LOOPBACK}:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        if not self._incoming.readline(1024).startswith(b"HTTP/1.1 101"):
            raise ConnectionRefusedError("the browser refused the connection")
        while self._incoming.readline(1024).strip():
            pass

    def close(self) -> None:
        self._incoming.close()
        self._socket.close()

    def send(self, text: str) -> None:
        """Send less than 64 KB. A client must mask, and a mask of zeros leaves the bytes as they are."""
        data = text.encode()
        size = (
            bytes([_MASKED | len(data)]) if len(data) < 126 else struct.pack(">BH", _MASKED | 126, len(data))
        )
        self._socket.sendall(bytes([_FINAL | _TEXT]) + size + bytes(4) + data)

    def receive(self) -> bytes:
        message = b""
        while True:
            kind, length = self._read(2)
            if length in _WIDE_LENGTHS:
                form = _WIDE_LENGTHS[length]
                (length,) = struct.unpack(form, self._read(struct.calcsize(form)))
            if kind & 0xF == _CLOSE:
                raise ConnectionResetError("the browser closed the connection")
            if len(message) + length > self._longest:
                raise OSError(f"it is larger than {self._longest >> 20} MB")
            message += self._read(length)
            if kind & _FINAL:
                return message

    def _read(self, count: int) -> bytes:
        data = self._incoming.read(count)
        if len(data) < count:
            raise ConnectionResetError("the browser closed the connection")
        return data
