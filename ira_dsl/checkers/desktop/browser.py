"""The pages of a browser that has a DevTools port."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from ira_dsl.checkers.declare import Doc, builtin, member, record
from ira_dsl.checkers.desktop.live import ask
from ira_dsl.checkers.display import as_text, show
from ira_dsl.checkers.state import State
from ira_dsl.outcomes import Unknown


@record("form_field", "devtools_pages(9222)[0].fields[0]", live=True)
@dataclass(frozen=True)
class FormField:
    """An input, a text area or a list on a web page."""

    name: Annotated[str, Doc("Its `name` attribute.", 'form_field.name == "city"')]
    id: Annotated[str, Doc("Its `id` attribute.", 'form_field.id == "to"')]
    label: Annotated[str, Doc("Its label or placeholder.", 'form_field.label == "City"')]
    type: Annotated[str, Doc("Such as text, checkbox, select-one.", 'form_field.type == "text"')]
    value: Annotated[str, Doc("What it holds now; for a password, dots.", 'form_field.value == "Oslo"')]
    text: Annotated[str, Doc("The same, but a list's choice as shown.", 'form_field.text == "Oslo"')]
    checked: Annotated[bool, Doc("Is it ticked?", "not form_field.checked")]

    def __str__(self) -> str:
        return f"field {show(self.label or self.name or self.id)}"


@record("web_page", "devtools_pages(9222)[0]", live=True)
@dataclass(frozen=True)
class WebPage:
    """A browser's tab, as it is now."""

    url: Annotated[str, Doc("Its address.", 'web_page.url.endswith("trip.html")')]
    title: Annotated[str, Doc("Its title.", 'web_page.title == "Trip"')]
    content: Mapping[str, Any] | None
    problem: str

    def _read(self, part: str) -> Any:
        if self.content is None:
            raise Unknown(f"{self} could not be read: {self.problem}", "target")
        return self.content[part]

    @property
    @member("not web_page.visible")
    def visible(self) -> bool:
        """Is it the front tab of a window that is neither minimized nor wholly covered?"""
        return bool(self._read("visible"))

    @property
    @member('"Plan a trip" in web_page.text')
    def text(self) -> str:
        """Its rendered text."""
        return str(self._read("text"))

    @property
    @member('web_page.fields[0].value == "Oslo"')
    def fields(self) -> list[FormField]:
        """Its form fields, less hidden ones."""
        return [FormField(**field) for field in self._read("fields")]

    def __str__(self) -> str:
        return f"page {show(self.url)}"


@builtin('devtools_pages(9222)[0].title == "Trip"', live=True, internal=True)
def devtools_pages(state: State, port: int) -> list[WebPage]:
    """The tabs of the browser whose DevTools listen on this port of the target, the last used first."""
    return [WebPage(**facts) for facts in ask(state, "devtools", as_text(port)).facts["pages"]]
