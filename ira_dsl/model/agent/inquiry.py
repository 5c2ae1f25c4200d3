"""The agent's work on one condition: think, act and observe, until it concludes or its budget runs out."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from ira_dsl.engine.result import CheckResult, Step
from ira_dsl.model.agent.budget import Budget
from ira_dsl.model.agent.conclusion import Conclude
from ira_dsl.model.agent.opening import opening_messages
from ira_dsl.model.agent.tools import Action
from ira_dsl.model.agent.workbench import Sight, Workbench
from ira_dsl.model.client import Client
from ira_dsl.model.messages import Message, ToolCall
from ira_dsl.model.prompts import as_data, cut
from ira_dsl.outcomes import Absent, Unknown, UsageError
from ira_dsl.targets.archive import digest

KEPT_PICTURES = 5
OBSERVATION_CHARACTERS = 8000

_CONCLUDE = "conclude"


class Inquiry:
    def __init__(
        self,
        client: Client,
        bench: Workbench,
        tools: Mapping[str, type[Action]],
        budget: Budget,
        condition: CheckResult,
    ) -> None:
        self.condition = replace(condition, route="agent", steps=[])
        self._client, self._bench, self._tools, self._budget = client, bench, tools, budget
        self._offered = [
            *(each.described(name) for name, each in tools.items()),
            Conclude.described(_CONCLUDE),
        ]
        self._messages = opening_messages(condition, bench, tools)
        self._sights: dict[int, Sight] = {}
        self._tokens, self._seconds = 0, 0.0
        self._rule_was_refused = False

    def pursue(self, *, may_send_input: bool) -> CheckResult | None:
        """Return None if the next step is input, and must wait for another call."""
        started = time.monotonic() - self._seconds
        try:
            while True:
                self._bench.inspection.raise_if_cut_off()
                if self._messages[-1].role != "assistant":
                    self._think(started)
                tool = next((self._tools.get(call.name) for call in self._messages[-1].calls), None)
                if tool and tool.changes_target and not may_send_input:
                    self._seconds = time.monotonic() - started
                    return None
                if result := self._act():
                    return result
        except Unknown as unknown:
            return replace(self.condition, reason=str(unknown), cause=unknown.cause)

    def _think(self, started: float) -> None:
        spent = Budget(len(self.condition.steps), self._tokens, time.monotonic() - started)
        if limit := self._budget.used_up_by(spent):
            raise Unknown(f"the agent did not conclude within its budget of {limit}")
        for old in [message for message in self._messages if message.images][:-KEPT_PICTURES]:
            old.images, old.text = [], f"{old.text} It is no longer shown."
        reply = self._client.ask(self._messages, self._offered, deadline=started + self._budget.seconds)
        self._tokens += reply.usage.tokens
        calls = [] if reply.is_cut_off else reply.message.calls[:1]
        self._messages.append(replace(reply.message, calls=calls))

    def _act(self) -> CheckResult | None:
        call = next(iter(self._messages[-1].calls), None)
        try:
            outcome = self._outcome_of(call)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            outcome = Sight(f"bad arguments: {'; '.join(faults)}", is_evidence=False)
        except Absent as absent:
            outcome = Sight(f"absent: {absent}")
        except Unknown as unknown:
            outcome = Sight(f"could not look: {unknown}", is_evidence=False, cause=unknown.cause)
        except (UsageError, OSError) as error:
            outcome = Sight(f"refused: {error}", is_evidence=False)
        if isinstance(outcome, CheckResult):
            self._record(call, Sight(outcome.status))
            return outcome
        self._observe(call, outcome._replace(text=cut(outcome.text, OBSERVATION_CHARACTERS)))
        return None

    def _outcome_of(self, call: ToolCall | None) -> Sight | CheckResult:
        if call is None:
            raise UsageError("your reply has no whole tool call; be brief, and call one tool")
        if call.name == _CONCLUDE:
            return self._concluded(Conclude.model_validate_json(call.arguments))
        if call.name not in self._tools:
            raise UsageError(f"the tools are {', '.join(tool.name for tool in self._offered)}")
        return self._tools[call.name].model_validate_json(call.arguments).perform(self._bench)

    def _concluded(self, said: Conclude) -> CheckResult:
        if complaint := said.unsupported(self._sights):
            raise UsageError(complaint)
        if said.verdict == "cannot_tell":
            blocked = self._sights.get(said.step or len(self._sights))
            reason = f"the agent could not tell: {said.reason}"
            return replace(self.condition, reason=reason, cause=blocked.cause if blocked else "judge")
        if self._bench.spoiled:
            why = f"the agent's own input changed {self._bench.spoiled[0]}, so its verdict does not count"
            return replace(self.condition, reason=why)
        flaw = said.flaw_in_rule(self.condition, self._bench) if said.rule.strip() else None
        if flaw and not self._rule_was_refused:
            self._rule_was_refused = True
            raise UsageError(f"conclude again, with a mended rule or none: {flaw}")
        return replace(
            self.condition,
            status=said.verdict,
            reason=said.reason,
            cause=None,
            evidence=[said.citation(self._sights)],
            offered_rule=None if flaw else said.rule.strip() or None,
        )

    def _observe(self, call: ToolCall | None, sight: Sight) -> None:
        self._record(call, sight)
        number = len(self.condition.steps)
        self._sights[number] = sight
        text = f"Step {number}:\n{sight.text if sight.is_ours else as_data(sight.text)}"
        self._messages.append(Message("tool", text, answers=call.id) if call else Message("user", text))
        if sight.picture:
            self._messages.append(Message("user", f"The picture of step {number}.", [sight.picture]))

    def _record(self, call: ToolCall | None, sight: Sight) -> None:
        arguments: Any = None
        with suppress(ValueError, RecursionError):
            arguments = json.loads(call.arguments) if call else None
        step = Step(
            self._messages[-1].text.strip(),
            call.name if call else "",
            arguments if isinstance(arguments, dict) else {},
            sight.text,
        )
        if sight.picture:
            step.image = digest(sight.picture)
            self._client.ledger.attachments[step.image] = sight.picture
        self.condition.steps.append(step)
