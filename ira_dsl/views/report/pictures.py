"""Pictures for the page. Each is encoded anew, so that no bytes of the target reach the browser."""

import base64
import io
from xml.etree.ElementTree import Element

from ira_dsl.checkers.images.kinds import sniff
from ira_dsl.limits import MB, Limit
from ira_dsl.outcomes import NoValue
from ira_dsl.views.report.markup import tag

PICTURES_SIZE = Limit("pictures in one report", 32 * MB, "bytes", "judge")

_LARGEST = (1280, 1280)


class Pictures:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._room = PICTURES_SIZE.most

    def figure(self, data: bytes | None, caption: str) -> Element | None:
        """Return None for what is no picture."""
        kind = sniff(data) if data else None
        if data is None or kind is None or kind == "xcf":
            return None
        if self._room <= 0:
            self.notes[:] = [f"some pictures were left out: {PICTURES_SIZE.exceeded('the page')}"]
            return tag("figure", tag("figcaption", f"{caption} (left out, as the page is full)"))
        from ira_dsl.checkers.images.decode import as_shown, decode

        try:
            picture = as_shown(decode(data, kind, caption))
        except NoValue as problem:
            return tag("figure", tag("figcaption", str(problem)))
        picture.thumbnail(_LARGEST)
        picture.save(encoded := io.BytesIO(), "WEBP", quality=80, method=2)
        source = f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"
        self._room -= len(source)
        return tag("figure", tag("img", src=source, alt=caption), tag("figcaption", caption))
