"""The exchange with the model: the request, its questions, and a bounded number of repairs."""

from collections.abc import Sequence
from typing import NamedTuple

from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.compiler.program import Program
from ira_dsl.engine.linting import findings
from ira_dsl.model.client import Client
from ira_dsl.model.messages import Message
from ira_dsl.model.prompts import as_data, cut
from ira_dsl.model.proposer import rulefile
from ira_dsl.model.proposer.briefing import Briefing
from ira_dsl.outcomes import Unknown
from ira_dsl.targets.base import Target

MOST_REPAIRS = 2
MOST_QUESTIONS = 2
FEEDBACK_CHARACTERS = 4000

_CUT_OFF = "Your reply was cut off. Send the whole ```ira block again, shorter, and nothing else."
_NO_MORE_QUESTIONS = "No more questions can be answered. Send the ```ira block."
_REPAIR = "Mend these, and send the whole ```ira block again. Keep as it is what a warning has wrong."


class Draft(NamedTuple):
    program: Program
    diagnostics: list[Diagnostic]

    @property
    def badness(self) -> tuple[bool, int, int]:
        errors = sum(each.severity == "error" for each in self.diagnostics)
        return bool(self.program.fatal), errors, len(self.diagnostics)


class Proposer:
    def __init__(
        self, client: Client, briefing: Briefing, right: Sequence[Target] = (), wrong: Sequence[Target] = ()
    ) -> None:
        self._client, self._briefing, self._right, self._wrong = client, briefing, right, wrong
        self._drafts: list[Draft] = []

    def propose(self) -> tuple[Draft, list[str]]:
        """Return the best draft, and notes on it. Raises `Unknown` if the model gave nothing usable."""
        self._converse()
        best = min(reversed(self._drafts), key=lambda draft: draft.badness, default=None)
        if best is None or best.program.fatal:
            why = f": {best.program.fatal[0].heading}" if best else ""
            raise Unknown(f"the model {self._client.model} wrote no usable rules{why}")
        program, notes = rulefile.made_safe(best.program, best.diagnostics)
        return self._tried(rulefile.tidied(program)), notes

    def _converse(self) -> None:
        messages, questions, repairs = self._briefing.messages(), 0, 0
        while repairs <= MOST_REPAIRS:
            reply = self._client.ask(messages)
            label, text = rulefile.last_block(reply.message.text)
            if label == "ask" and questions < MOST_QUESTIONS:
                questions += 1
                feedback = self._briefing.answers(text)
            else:
                repairs += 1
                feedback = (
                    _CUT_OFF
                    if reply.is_cut_off
                    else _NO_MORE_QUESTIONS
                    if label == "ask"
                    else self._review(text)
                )
            if not feedback:
                return
            messages += [reply.message, Message("user", feedback)]

    def _tried(self, program: Program) -> Draft:
        before, never_before = self._briefing.before, self._briefing.never_before
        return Draft(program, findings(program, before, self._right, self._wrong, never_before=never_before))

    def _review(self, text: str) -> str:
        """Return what to send back: nothing if the draft is sound, or if the model stands by its warnings."""
        draft = self._tried(rulefile.with_task(self._briefing.instruction, text))
        warned = {each.code for earlier in self._drafts for each in earlier.diagnostics}
        self._drafts.append(draft)
        if all(each.severity == "warning" and each.code in warned for each in draft.diagnostics):
            return ""
        return f"{_REPAIR}\n{as_data(cut(chr(10).join(map(str, draft.diagnostics)), FEEDBACK_CHARACTERS))}"
