"""The agent's tools. Each is the model of its own arguments, and its docstring is what the model is told."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from ira_dsl.checkers.desktop.accessibility import Element
from ira_dsl.checkers.display import literal
from ira_dsl.checkers.files.compare import outline, read_whole
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.images import Image
from ira_dsl.checkers.images.kinds import sniff
from ira_dsl.checkers.state import Content
from ira_dsl.engine.conditions import contained, value_in
from ira_dsl.engine.expressions import compile_expression
from ira_dsl.evidence import as_pattern
from ira_dsl.limits import FILE_SIZE
from ira_dsl.model import reference
from ira_dsl.model.agent.effects import send_input
from ira_dsl.model.agent.workbench import Sight, Workbench, sight_of
from ira_dsl.model.catalogues import catalogues_text
from ira_dsl.model.messages import Tool
from ira_dsl.outcomes import Absent, UsageError

_TELLING_STATES = ("checked", "selected", "focused", "pressed", "expanded")


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def described(cls, name: str) -> Tool:
        schema = _without_titles(cls.model_json_schema())
        return Tool(name, " ".join(schema.pop("description").split()), schema)


def _without_titles(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: _without_titles(value) for key, value in schema.items() if key != "title"}


class Action(Arguments):
    changes_target: ClassVar[bool] = False

    @classmethod
    def is_offered(cls, bench: Workbench) -> bool:
        return True

    def perform(self, bench: Workbench) -> Sight:
        """Raises `Absent`, `Unknown` or `UsageError`."""
        raise NotImplementedError


class LiveAction(Action):
    @classmethod
    def is_offered(cls, bench: Workbench) -> bool:
        return bench.inspection.state.live


class Evaluate(Action):
    """Evaluate an expression of the rule language on the machine. This reads documents, settings and
    applications, and with before(...) the initial state. An image is shown to you."""

    expression: str

    def perform(self, bench: Workbench) -> Sight:
        term = compile_expression(self.expression, bench.program.module)
        if not term.reads:
            raise UsageError("this expression reads nothing from the machine")
        return sight_of(value_in(bench.inspection, term))


class Outline(Action):
    """Describe a file of any kind in a few lines."""

    path: str

    def perform(self, bench: Workbench) -> Sight:
        state = bench.inspection.state
        return Sight(
            bench.inspection.resolve(lambda: contained(lambda: outline(read_whole(state, self.path))))
        )


def _shown_file(content: Content, first_line: int = 1) -> Sight:
    if sniff(content.data):
        return sight_of(Image(content.data, content.name))
    try:
        return Sight(text_of(content).split("\n", first_line - 1)[-1])
    except Absent:
        return Sight(contained(lambda: outline(content)))


class ReadFile(Action):
    """Show a text file or an image."""

    path: str
    first_line: int = Field(1, ge=1, le=10**9)

    def perform(self, bench: Workbench) -> Sight:
        content = bench.inspection.resolve(lambda: bench.inspection.state.read(self.path))
        return _shown_file(content, self.first_line)


class ListFolder(Action):
    """List a folder, hidden names included."""

    path: str

    def perform(self, bench: Workbench) -> Sight:
        folder = literal(as_pattern(self.path.rstrip("/")))
        listing = f'glob({folder} + "/*") + glob({folder} + "/.*")'
        paths = bench.value(f'{listing} if file({literal(self.path)}).kind == "folder" else None')
        if paths is None:
            raise Absent(f"{self.path} is not a folder")
        return Sight("\n".join(sorted(path.rpartition("/")[2] for path in paths)) or "(empty)")


def _task_files(bench: Workbench) -> dict[str, Path]:
    """The rule file may lie among secrets or labels, so only what its texts name can be read."""
    source = bench.program.source
    if not (rule_file := Path(source.name)).is_file():
        return {}
    folder = rule_file.parent.resolve()
    texts = " ".join([bench.program.task or "", *(each.name for each in bench.program.conditions)])
    names = re.findall(r"(?<![\w/~.-])\w[\w./-]{0,60}\.\w{1,8}\b", texts)
    paths = {name: (folder / name).resolve() for name in names}
    return {name: path for name, path in paths.items() if path.is_relative_to(folder) and path.is_file()}


class TaskFile(Action):
    """Show a file that comes with the task, such as a reference picture. It is not on the judged machine."""

    name: str

    @classmethod
    def is_offered(cls, bench: Workbench) -> bool:
        return bool(_task_files(bench))

    def perform(self, bench: Workbench) -> Sight:
        files = _task_files(bench)
        if self.name not in files:
            raise UsageError(f"the task's files are {', '.join(files)}")
        if files[self.name].stat().st_size > FILE_SIZE.most:
            raise UsageError(str(FILE_SIZE.exceeded(self.name)))
        return _shown_file(Content(self.name, files[self.name].read_bytes()))._replace(is_evidence=False)


class Reference(Action):
    """Describe a topic of the rule language. For an application, `words` search its settings."""

    topic: str
    words: str = ""

    def perform(self, bench: Workbench) -> Sight:
        if self.topic not in reference.topic_names():
            raise UsageError(f"the topics are {', '.join(reference.topic_names())}")
        text = reference.topics_text([self.topic], already=reference.ALWAYS_SHOWN)
        return Sight(
            f"{catalogues_text([self.topic], self.words)}\n{text}".strip(), is_evidence=False, is_ours=True
        )


class Shell(LiveAction):
    """Run a bash command in ~. It is read-only, and has no network, screen or D-Bus."""

    command: str

    def perform(self, bench: Workbench) -> Sight:
        ran = bench.value(f"shell({literal(self.command)})")
        return Sight(f"exit code {ran.exit_code}\n{ran.stdout}{ran.stderr}")


class Terminal(LiveAction):
    """Read the text of the terminals that are showing."""

    def perform(self, bench: Workbench) -> Sight:
        return Sight(bench.value("terminal_text()"))


def _element_lines(elements: list[Element]) -> Iterator[str]:
    for each in elements:
        text = each.text if each.text != each.name else ""
        if each.name or text or each.value is not None:
            facts = [each.role, literal(each.name)]
            if text:
                facts.append(f"text {literal(text[:200])}")
            if each.value is not None:
                facts.append(f"value {literal(each.value)}")
            facts += [state for state in each.states if state in _TELLING_STATES]
            if each.box:
                facts.append(f"at {each.box[0] + each.box[2] // 2},{each.box[1] + each.box[3] // 2}")
            yield " ".join(facts)


class Accessibility(LiveAction):
    """List the showing elements of the accessibility tree, each with its centre. Narrow it if you can."""

    app: str = ""
    role: str = ""

    def perform(self, bench: Workbench) -> Sight:
        filters = ", ".join(f"{name}={literal(value)}" for name, value in self if value)
        return Sight("\n".join(_element_lines(bench.value(f"gui_elements({filters})"))) or "(none)")


class Screenshot(LiveAction):
    """Show the screen."""

    def perform(self, bench: Workbench) -> Sight:
        return sight_of(bench.value("screenshot()"))


class Input(LiveAction):
    """Use the mouse or keyboard, and see the screen afterwards. It is the last resort, and only for looking:
    never edit, save or set anything, and close what you open. Give x and y for the mouse, also to_x and to_y
    to drag or amount to scroll down by that many notches; text to type; or keys such as ctrl+Tab."""

    changes_target: ClassVar[bool] = True

    action: Literal["click", "double_click", "right_click", "move", "drag", "scroll", "type", "key"]
    x: int = -1
    y: int = -1
    to_x: int = -1
    to_y: int = -1
    amount: int = 0
    text: str = ""
    keys: str = ""

    def perform(self, bench: Workbench) -> Sight:
        return send_input(bench, self.model_dump_json())


TOOLS: dict[str, type[Action]] = {
    "evaluate": Evaluate,
    "outline": Outline,
    "read_file": ReadFile,
    "list_folder": ListFolder,
    "task_file": TaskFile,
    "reference": Reference,
    "shell": Shell,
    "terminal": Terminal,
    "accessibility": Accessibility,
    "screenshot": Screenshot,
    "input": Input,
}
