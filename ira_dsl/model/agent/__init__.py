"""The ReAct agent, which verifies the conditions that have no compiled rule."""

from collections.abc import Collection, Sequence

from ira_dsl.compiler.program import Program
from ira_dsl.engine.inspection import Inspection
from ira_dsl.engine.result import CheckResult
from ira_dsl.model.agent.budget import Budget
from ira_dsl.model.agent.inquiry import Inquiry
from ira_dsl.model.agent.tools import TOOLS
from ira_dsl.model.agent.workbench import Workbench
from ira_dsl.model.client import Client


class Agent:
    """A `Verifier`. `tools` names the only ones that it may use."""

    def __init__(
        self, client: Client, *, allow_gui: bool = False, tools: Collection[str] | None = None
    ) -> None:
        self._client, self._budget = client, Budget.from_environment()
        self._tools = {
            name: tool
            for name, tool in TOOLS.items()
            if (tools is None or name in tools) and (allow_gui or not tool.changes_target)
        }

    def __call__(
        self, program: Program, conditions: Sequence[CheckResult], inspection: Inspection, /
    ) -> list[CheckResult]:
        bench = Workbench(program, inspection)
        tools = {name: tool for name, tool in self._tools.items() if tool.is_offered(bench)}
        inquiries = [Inquiry(self._client, bench, tools, self._budget, each) for each in conditions]
        # Input changes the machine, so every condition first sees all that it can without any.
        untouched = [inquiry.pursue(may_send_input=False) for inquiry in inquiries]
        return [
            result or inquiry.pursue(may_send_input=True) or inquiry.condition
            for result, inquiry in zip(untouched, inquiries, strict=True)
        ]
