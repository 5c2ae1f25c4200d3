"""Mail in an mbox or an `.eml` file."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar

from ira_dsl.checkers.apps.settings import Caseless
from ira_dsl.checkers.declare import builtin, member, record
from ira_dsl.checkers.display import show
from ira_dsl.checkers.state import Content, State
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import Absent

T = TypeVar("T")

MESSAGES = Limit("messages in a mail folder", 50_000, "messages")
HEADER_SIZE = Limit("the header of a message", MB, "bytes")
PARTS = Limit("parts of a message", 2_000, "parts")
PARSING = Limit("lines of a message, times its parts that hold parts", 5_000_000, "lines")

_SEPARATOR = re.compile(rb"(?:\A|(?<=\n))From [^\n]*+\n(?=[!-9;-~]++:)")
_QUOTED_FROM = re.compile(rb"(?m)^>(>*+From )")
_END_OF_HEADER = re.compile(rb"\n\r?\n|\Z")
_BLOCKS = frozenset({"br", "p", "div", "li", "tr", "h1", "h2", "h3", "pre", "blockquote"})
# The bits of X-Mozilla-Status.
_READ, _STARRED, _EXPUNGED = 0x1, 0x4, 0x8


@record("message", 'messages("~/order.eml")[0]')
class Message:
    """An email. Two are equal when one is a copy of the other."""

    def __init__(self, data: bytes, path: str) -> None:
        from email.parser import HeaderParser

        end = next(_END_OF_HEADER.finditer(data)).start()
        HEADER_SIZE.enforce(end, path)
        self._data, self._path, self._body = data, path, data[end:]
        self._header = HeaderParser().parsestr(data[:end].decode(errors="replace"))

    def __str__(self) -> str:
        return f"message {show(self.subject)}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        """A move rewrites the status lines, and may change the line endings."""
        named = ("Message-ID", "From", "To", "Date", "Subject")
        return *map(self._field, named), self._body.replace(b"\r", b"").strip()

    def _field(self, name: str) -> str:
        return re.sub(r"\r?\n", "", ", ".join(map(str, self._header.get_all(name, [])))).strip()

    def _addresses(self, name: str) -> list[tuple[str, str]]:
        from email.utils import getaddresses

        return [each for each in self._decoded(lambda: getaddresses([self._field(name)])) if each[1]]

    def _words(self, text: str) -> str:
        from email.policy import default

        return self._decoded(lambda: str(default.header_factory("Subject", text)))

    def _decoded(self, decode: Callable[[], T]) -> T:
        try:
            return decode()
        except (LookupError, ValueError, AttributeError, TypeError, OverflowError, RecursionError) as error:
            raise Absent(f"a message in {self._path} is damaged: {show(str(error))}") from None

    @cached_property
    def _whole(self) -> Any:
        from email import message_from_bytes, policy

        if nests := self._data.lower().count(b"multipart/"):
            PARTS.enforce(self._body.count(b"\n--"), self._path)
        PARSING.enforce(self._body.count(b"\n") * max(nests, 1), self._path)
        return message_from_bytes(self._data, policy=policy.default)

    def has_status(self, bit: int) -> bool:
        status = re.match(r"[0-9a-fA-F]{4}", self._field("X-Mozilla-Status"))
        return bool(status and int(status[0], 16) & bit)

    @property
    @member('message.subject == "Your order"')
    def subject(self) -> str:
        """Its subject."""
        return self._words(self._field("Subject"))

    @property
    @member('message.sender == "orders@example.com"')
    def sender(self) -> str:
        """The address that it is from."""
        return Caseless(next((address for _, address in self._addresses("From")), ""))

    @property
    @member('message.sender_name == "Tea Shop"')
    def sender_name(self) -> str:
        """The name beside that address."""
        return self._words(next((name for name, _ in self._addresses("From")), ""))

    @property
    @member('message.to == ["ada@example.org"]')
    def to(self) -> list[str]:
        """The addresses that it is to."""
        return [Caseless(address) for _, address in self._addresses("To")]

    @property
    @member("message.cc == []")
    def cc(self) -> list[str]:
        """The addresses that get a copy."""
        return [Caseless(address) for _, address in self._addresses("Cc")]

    @property
    @member("message.date == date(2025, 3, 9, 8)")
    def date(self) -> datetime:
        """When it was sent, in UTC."""
        from email.utils import parsedate_to_datetime

        def in_utc() -> datetime:
            sent = parsedate_to_datetime(self._field("Date"))
            return sent.astimezone(UTC).replace(tzinfo=None) if sent.tzinfo else sent

        return self._decoded(in_utc)

    @property
    @member('"green tea" in message.text')
    def text(self) -> str:
        """Its body, as plain text."""
        body = self._decoded(lambda: self._whole.get_body(("plain", "html")))
        if body is None:
            return ""
        text: str = self._decoded(body.get_content).replace("\r\n", "\n")
        return html_text(text) if body.get_content_subtype() == "html" else text.rstrip()

    @property
    @member("message.attachments == []")
    def attachments(self) -> list[str]:
        """The names of the attached files."""
        return self._decoded(lambda: [name for part in self._whole.walk() if (name := part.get_filename())])

    @property
    @member("not message.read")
    def read(self) -> bool:
        """Has Thunderbird marked it as read?"""
        return self.has_status(_READ)

    @property
    @member("not message.starred")
    def starred(self) -> bool:
        """Is it starred in Thunderbird?"""
        return self.has_status(_STARRED)

    @property
    @member("message.tags == []")
    def tags(self) -> list[str]:
        """Thunderbird's tag keys: `$label1` is Important, then Work, Personal, To Do, Later."""
        return self._field("X-Mozilla-Keys").split()


def _read(content: Content) -> list[Message]:
    first, *others = _SEPARATOR.split(content.data.removeprefix(b"\xef\xbb\xbf"), MESSAGES.most + 1)
    MESSAGES.enforce(len(others), content.path)
    if first.strip() and not re.match(rb"[!-9;-~]+:", first):
        raise Absent(f"{content.path} is not an mbox or a message")
    texts = [content.data] if first.strip() else [_QUOTED_FROM.sub(rb"\1", each) for each in others]
    found = (Message(text, content.path) for text in texts)
    return [message for message in found if not message.has_status(_EXPUNGED)]


@builtin('messages("~/order.eml")[0].subject == "Your order"')
def messages(state: State, path: str) -> list[Message]:
    """The mail in an `.eml` file or an mbox, less what was moved away or deleted."""
    return state.read(path).parse(_read)


@builtin('html_text("a<br>b &amp; c") == "a\\nb & c"', internal=True)
def html_text(markup: str) -> str:
    """The lines of text that HTML shows."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    page = etree.fromstring(f"<body>{' '.join(markup.split())}".encode(errors="replace"), parser)
    etree.strip_elements(page, "script", "style", "title", with_tail=False)
    pieces = (
        ("\n" if element.tag in _BLOCKS else "")
        + ((element.text if event == "start" else element.tail) or "")
        for event, element in etree.iterwalk(page, events=("start", "end"))
    )
    lines = "".join(pieces).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
