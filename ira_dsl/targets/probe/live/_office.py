"""Looking into a running LibreOffice. It is asked to listen for UNO, and to stop again; none is started."""

import glob
import os
import socket
import threading
import time
from contextlib import contextmanager, suppress
from typing import Any, Callable, Iterator, List, Optional, TypeVar

from ..files import is_open_in_libreoffice
from ..reply import Refusal, Reply
from . import _proc

Result = TypeVar("Result")

_GREETING_TIME = 4
_WORKING_TIME = 14


def _busy() -> Refusal:
    return Refusal(
        "target", "LibreOffice is busy, or is asking how to open a file; judge again when it is idle"
    )


def look_up(path: str, copy: bool) -> Reply:
    """Say whether a document is open and modified. With `copy`, a modified one's bytes come too."""
    reached = False
    for pipe in _instances():
        with _listening(pipe) as connection:
            if connection is not None:
                reached = True
                reply = _in_time(_inspect, connection, path, copy)
                if reply is not None:
                    return reply
    if (
        not reached
        and is_open_in_libreoffice(path)
        and any(each.name == "soffice.bin" for each in _proc.running())
    ):
        raise Refusal(
            "judge",
            f"{os.path.basename(path)} is open in a LibreOffice that this login cannot reach, such as a snap "
            "or another user's; use the system's package, and connect as the desktop's user",
        )
    return {"open": False, "modified": False}, None


def _instances() -> List[str]:
    """The sockets through which a second `soffice` hands its arguments to the first, one for each profile."""
    name = f"OSL_PIPE_{os.getuid()}_SingleOfficeIPC_*"
    return sorted(glob.glob(f"/tmp/{name}") + glob.glob(f"/var/tmp/{name}"))


def _hand_over(pipe: str, argument: str) -> None:
    with socket.socket(socket.AF_UNIX) as channel:
        channel.settimeout(_GREETING_TIME)
        channel.connect(pipe)
        if not channel.recv(256).startswith(b"InternalIPC::SendArguments"):
            raise ConnectionResetError(f"{pipe} is not LibreOffice's")
        # The 0 stands for no working folder. Commas separate arguments.
        channel.sendall(b"InternalIPC::Arguments0," + argument.replace(",", "\\,").encode() + b"\0")
        with suppress(socket.timeout):
            channel.recv(256)


@contextmanager
def _listening(pipe: str) -> Iterator[Optional[str]]:
    """Yield a UNO connection string, or None for the socket of an instance that has ended."""
    connection = f"pipe,name=ira_{os.urandom(16).hex()};urp;"
    try:
        _hand_over(pipe, "--accept=" + connection)
    except socket.timeout:
        raise _busy() from None
    except OSError:
        yield None
        return
    try:
        yield connection
    finally:
        with suppress(OSError):
            _hand_over(pipe, "--unaccept=" + connection)


def _in_time(work: Callable[..., Result], *args: Any) -> Result:
    """UNO calls have no deadline, and we must live to tell LibreOffice to stop listening."""
    outcome: List[Any] = []

    def run() -> None:
        try:
            outcome.append(work(*args))
        except Exception as error:
            outcome.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(_WORKING_TIME)
    if not outcome:
        raise _busy()
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    result: Result = outcome[0]
    return result


def _inspect(connection: str, path: str, copy: bool) -> Optional[Reply]:
    try:
        import uno
    except ImportError:
        raise Refusal(
            "judge", "the target's Python cannot talk to LibreOffice; install python3-uno"
        ) from None
    try:
        context = _connect(uno, connection)
        document = _document_at(uno, context, path)
        if document is None:
            return None
        modified = bool(document.isModified())
        blob = _copy(uno, context, document) if modified and copy else None
        return {"open": True, "modified": modified}, blob
    except uno.getClass("com.sun.star.uno.Exception") as error:
        raise Refusal(
            "judge", f"LibreOffice would not show {os.path.basename(path)}: {error.Message}"
        ) from None


def _service(context: Any, name: str) -> Any:
    return context.ServiceManager.createInstanceWithContext("com.sun.star." + name, context)


def _connect(uno: Any, connection: str) -> Any:
    """LibreOffice starts to listen once its event loop gets to our request."""
    resolver = _service(uno.getComponentContext(), "bridge.UnoUrlResolver")
    while True:
        try:
            return resolver.resolve(f"uno:{connection}StarOffice.ComponentContext")
        except uno.getClass("com.sun.star.connection.NoConnectException"):
            time.sleep(0.02)


def _document_at(uno: Any, context: Any, path: str) -> Any:
    components = _service(context, "frame.Desktop").Components.createEnumeration()
    while components.hasMoreElements():
        component = components.nextElement()
        url = component.getURL() if hasattr(component, "storeToURL") else ""
        if url.startswith("file:") and os.path.realpath(uno.fileUrlToSystemPath(url)) == os.path.realpath(
            path
        ):
            return component
    return None


def _copy(uno: Any, context: Any, document: Any) -> bytes:
    """Export what Ctrl+S would write. A stream, unlike a file, adds no entry to the recent documents."""
    stream = _service(context, "io.SequenceOutputStream")
    destination = uno.createUnoStruct("com.sun.star.beans.PropertyValue")
    destination.Name, destination.Value = "OutputStream", stream
    file_format = [each for each in document.getArgs() if each.Name in ("FilterName", "FilterOptions")]
    document.storeToURL("private:stream", (destination, *file_format))
    return bytes(stream.getWrittenBytes().value)
