"""A TCP relay on loopback that delays, cuts or stalls what passes through it."""

import contextlib
import queue
import socket
import threading
import time
from typing import Self


class Relay:
    """Listens on `port`. Faults hit connections that are open when they are ordered, or all with `always`."""

    def __init__(self, destination: int, round_trip: float = 0.0) -> None:
        self._destination, self._delay = destination, round_trip / 2
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self.port: int = self._listener.getsockname()[1]
        self.connections: list[RelayedConnection] = []
        self._standing_order: tuple[str, int] | None = None
        _in_background(self._accept)

    def cut(self, after: int = 0, *, always: bool = False) -> None:
        """Close a connection once the server has sent `after` more bytes on it."""
        self._order("cut", after, always)

    def stall(self, after: int = 0, *, always: bool = False) -> None:
        """Likewise, but leave it open and pass nothing on."""
        self._order("stall", after, always)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        _shut_down(self._listener)
        for connection in self.connections:
            connection.close()

    def _order(self, fault: str, after: int, always: bool) -> None:
        self._standing_order = (fault, after) if always else None
        for connection in self.connections:
            connection.order(fault, after)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._destination))
                connection = RelayedConnection(client, server, self._delay)
                self.connections.append(connection)
                if self._standing_order is not None:
                    connection.order(*self._standing_order)
                connection.start()


class RelayedConnection:
    def __init__(self, client: socket.socket, server: socket.socket, delay: float) -> None:
        self._client, self._server, self._delay = client, server, delay
        self._fault, self._allowance = "", float("inf")
        self._last_speaker = server
        self.exchanges = 0
        """How often the client has spoken after the server: the number of round trips."""
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def start(self) -> None:
        for source, sink in ((self._client, self._server), (self._server, self._client)):
            on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
            _in_background(self._take, source, on_the_way)
            _in_background(self._deliver, on_the_way, sink)

    def order(self, fault: str, after: int) -> None:
        self._fault, self._allowance = fault, after
        if fault == "cut" and after == 0:
            self.close()

    def close(self) -> None:
        _shut_down(self._client)
        _shut_down(self._server)

    def _take(self, source: socket.socket, on_the_way: queue.SimpleQueue) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(256 * 1024):
                self.exchanges += source is self._client and self._last_speaker is self._server
                self._last_speaker = source
                on_the_way.put((time.monotonic() + self._delay, data))
        on_the_way.put((time.monotonic() + self._delay, b""))

    def _deliver(self, on_the_way: queue.SimpleQueue, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while True:
                due, data = on_the_way.get()
                time.sleep(max(due - time.monotonic(), 0))
                if not data and sink is self._client and self._allowance == 0:
                    return  # a stall holds back the server's goodbye too
                if not data:
                    break
                if sink is self._client:
                    data = data[: int(min(self._allowance, len(data)))]
                    self._allowance -= len(data)
                elif self._allowance == 0:
                    continue
                sink.sendall(data)
                if self._allowance == 0 and self._fault == "cut":
                    break
        self.close()


def _in_background(function, *arguments) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _shut_down(end: socket.socket) -> None:
    with contextlib.suppress(OSError), end:
        end.shutdown(socket.SHUT_RDWR)
