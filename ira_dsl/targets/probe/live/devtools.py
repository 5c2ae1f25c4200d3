"""A browser's tabs, through DevTools: `pages`, each with `url`, `title`, and `content` or a `problem`."""

import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from html import unescape
from typing import Any, Dict, List
from urllib.parse import quote

from ..reply import Refusal, Reply
from ._websocket import LOOPBACK, WebSocket

_PATIENCE = 5
_LONGEST_REPLY = 16 << 20
_PAGES_AT_A_TIME = 32

# It runs in a world of its own, where the page's scripts can neither see it nor redefine what it calls.
_READ_PAGE = """(() => {
    const fields = [];
    const visit = root => {
        for (const element of root.querySelectorAll("*")) {
            if (element.matches("input:not([type=hidden]), textarea, select")) fields.push(element);
            if (element.shadowRoot) visit(element.shadowRoot);
            if (element.matches("iframe") && element.contentDocument) visit(element.contentDocument);
        }
    };
    visit(document);
    const describe = field => {
        const value = field.type == "password" ? "\\u2022".repeat(field.value.length) : field.value;
        const label = field.labels[0]?.innerText || field.getAttribute("aria-label") || field.placeholder;
        const text = field.selectedOptions ? [...field.selectedOptions].map(each => each.text).join() : value;
        const {name, id, type} = field;
        return {name, id, type, value, text, label: (label ?? "").trim(), checked: !!field.checked};
    };
    return {
        visible: document.visibilityState == "visible",
        text: document.body?.innerText ?? document.documentElement?.textContent ?? "",
        fields: fields.map(describe),
    };
})()"""


def observe(port: str) -> Reply:
    if not (port.isascii() and port.isdigit() and 0 < int(port) < 1 << 16):
        raise Refusal("judge", f"{port} is not a port")
    with ThreadPoolExecutor(_PAGES_AT_A_TIME) as pool:
        return {"pages": list(pool.map(partial(_page, int(port)), _tabs(int(port))))}, None


def _tabs(port: int) -> List[Dict[str, str]]:
    try:
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=_PATIENCE)) as connection:
            connection.request("GET", "/json/list")
            targets = json.loads(connection.getresponse().read(_LONGEST_REPLY))
        pages = [
            {key: each[key] for key in ("id", "url", "title")} for each in targets if each["type"] == "page"
        ]
        return [page for page in pages if not page["url"].startswith("devtools:")]
    except socket.timeout:
        raise Refusal(
            "target", "the browser is busy and did not answer; judge again when it is idle"
        ) from None
    except (OSError, http.client.HTTPException, ValueError, KeyError, TypeError):
        raise Refusal(
            "judge",
            f"no DevTools answer on port {port}; start the browser with --remote-debugging-port={port}",
        ) from None


def _page(port: int, tab: Dict[str, str]) -> Dict[str, Any]:
    page = {"url": tab["url"], "title": unescape(tab["title"]), "content": None, "problem": ""}
    try:
        with closing(
            WebSocket(port, "/devtools/page/" + quote(tab["id"]), _PATIENCE, _LONGEST_REPLY)
        ) as channel:
            return {**page, "content": _content(channel)}
    except socket.timeout:
        return {**page, "problem": "it is busy or asleep, or a dialog blocks it"}
    except OSError as error:
        return {**page, "problem": str(error)}


def _content(channel: WebSocket) -> Any:
    frame = _command(channel, "Page.getFrameTree")["frameTree"]["frame"]["id"]
    world = _command(channel, "Page.createIsolatedWorld", frameId=frame, worldName="ira")[
        "executionContextId"
    ]
    reply = _command(channel, "Runtime.evaluate", expression=_READ_PAGE, contextId=world, returnByValue=True)
    if "exceptionDetails" in reply:
        raise OSError(reply["result"].get("description", "reading it failed"))
    return reply["result"]["value"]


def _command(channel: WebSocket, method: str, **params: object) -> Any:
    channel.send(json.dumps({"id": 1, "method": method, "params": params}))
    while True:
        reply = json.loads(channel.receive())
        if "error" in reply:
            raise OSError(reply["error"]["message"])
        if "id" in reply:
            return reply["result"]
