"""The screen, its windows, and the processes behind them."""

from dataclasses import dataclass
from typing import Annotated

from ira_dsl.checkers.declare import Doc, builtin, record
from ira_dsl.checkers.desktop.live import ask
from ira_dsl.checkers.display import show
from ira_dsl.checkers.images.picture import Image
from ira_dsl.checkers.state import State


@builtin("screenshot().width == 1280", live=True)
def screenshot(state: State) -> Image:
    """The whole screen."""
    return Image(ask(state, "screenshot").blob or b"", "the screen")


@record("window", '[w for w in windows() if w.app == "libreoffice-calc"][0]', live=True)
@dataclass(frozen=True)
class Window:
    """An application's window."""

    title: Annotated[str, Doc("Its title.", 'window.title.endswith("Calc")')]
    app: Annotated[str, Doc("Its class, in lower case.", 'window.app == "libreoffice-calc"')]
    active: Annotated[bool, Doc("Has it the focus?", "window.active")]
    fullscreen: Annotated[bool, Doc("Is it fullscreen?", "not window.fullscreen")]
    maximized: Annotated[bool, Doc("Is it maximized both ways?", "window.maximized")]
    minimized: Annotated[bool, Doc("Is it minimized?", "not window.minimized")]
    box: Annotated[list[int], Doc("x, y, width and height on the screen.", "window.box[2] > 600")]

    def __str__(self) -> str:
        return f"window {show(self.title)}"


@builtin('any(w.active and "Calc" in w.title for w in windows())', live=True)
def windows(state: State) -> list[Window]:
    """The open windows, oldest first."""
    return [Window(**facts) for facts in ask(state, "windows").facts["windows"]]


@record("process", '[p for p in processes() if p.own and p.name == "soffice.bin"][0]', live=True)
@dataclass(frozen=True)
class Process:
    """A running program."""

    name: Annotated[str, Doc("The program's name.", 'process.name == "soffice.bin"')]
    args: Annotated[list[str], Doc("Its command line, the program first.", '"--norestore" in process.args')]
    own: Annotated[bool, Doc("Does it belong to the login that is judged?", "process.own")]

    def __str__(self) -> str:
        return f"process {show(self.name)}"


@builtin('any(p.name == "soffice.bin" for p in processes())', live=True)
def processes(state: State) -> list[Process]:
    """The running programs, of every user."""
    return [Process(**facts) for facts in ask(state, "processes").facts["processes"]]
