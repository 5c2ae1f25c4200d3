"""Rules from an instruction, and judging by instruction alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ira_dsl.api.outputs import spare_inputs
from ira_dsl.api.rules import Rules, loads, named_model
from ira_dsl.api.targets import PathName, TargetLike, all_opened, given_or_recorded, opened, opened_if_given
from ira_dsl.checkers.display import literal
from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.engine.cache import cached_proposal
from ira_dsl.engine.judging import Ledger
from ira_dsl.engine.result import Result
from ira_dsl.limits import MB, Limit
from ira_dsl.model.client import Client
from ira_dsl.model.proposer import rulefile
from ira_dsl.model.proposer.briefing import Briefing
from ira_dsl.model.proposer.dialogue import Proposer
from ira_dsl.outcomes import Unknown, UsageError
from ira_dsl.targets.base import Target

INSTRUCTION_LENGTH = Limit("the length of an instruction", 50_000, "characters", "judge")
SCREENSHOT_SIZE = Limit("the size of a screenshot", 20 * MB, "bytes", "judge")

Picture = PathName | bytes


class Proposal(NamedTuple):
    rules: Rules
    diagnostics: list[Diagnostic]
    """What lint still has to say, after the repairs."""

    notes: list[str]
    ledger: Ledger


def _client(instruction: str, model: str | None, ledger: Ledger | None = None) -> Client:
    if not instruction.strip():
        raise UsageError("the instruction is empty")
    if len(instruction) > INSTRUCTION_LENGTH.most:
        raise UsageError(str(INSTRUCTION_LENGTH.exceeded("the instruction")))
    if (name := named_model(model)) is None:
        raise UsageError("proposing rules needs a model; name one with --model or IRA_MODEL")
    return Client(name, ledger or Ledger())


def read_picture(picture: Picture) -> bytes:
    name, data = "a screenshot", picture
    if not isinstance(data, bytes):
        try:
            with open(name := str(Path(data)), "rb") as file:
                data = file.read(SCREENSHOT_SIZE.most + 1)
        except OSError as error:
            raise UsageError(f"cannot read the screenshot {name}: {error.strerror}") from None
    if len(data) > SCREENSHOT_SIZE.most:
        raise UsageError(str(SCREENSHOT_SIZE.exceeded(name)))
    if not data.startswith((b"\x89PNG", b"\xff\xd8")):
        raise UsageError(f"{name} is neither a PNG nor a JPEG")
    return data


def propose(
    instruction: str,
    before: TargetLike | None = None,
    *,
    model: str | None = None,
    screenshots: Sequence[Picture] = (),
    right: Sequence[TargetLike] = (),
    wrong: Sequence[TargetLike] = (),
) -> Proposal:
    """Have a model write rules. They must agree with the final states given as `right` and `wrong`.

    Raises `Unknown` if the model or the initial state cannot be reached.
    """
    client, pictures = _client(instruction, model), list(map(read_picture, screenshots))
    with opened_if_given(before) as initial, all_opened(right) as good, all_opened(wrong) as bad:
        briefing = Briefing(instruction, initial, pictures, before_comes_later=True)
        draft, notes = Proposer(client, briefing, good, bad).propose()
    return Proposal(Rules(draft.program), draft.diagnostics, notes, client.ledger)


def _cached_rules(client: Client, briefing: Briefing) -> Rules:
    path, text = cached_proposal(
        [client.model, *briefing.evidence()],
        lambda: Proposer(client, briefing).propose()[0].program.source.text,
        lambda text: not rulefile.compiled(text).fatal,
    )
    return loads(text, name=str(path))


def proposed_rules(
    instruction: str,
    before: Target | None,
    model: str | None,
    ledger: Ledger,
    screenshots: Sequence[Picture] = (),
    final_screenshot: Picture | None = None,
) -> Rules:
    """The rules that `judge` would use. Raises `Unknown` if there are none to be had."""
    client = _client(instruction, model, ledger)
    last = None if final_screenshot is None else read_picture(final_screenshot)
    return _cached_rules(client, Briefing(instruction, before, list(map(read_picture, screenshots)), last))


def judge(
    instruction: str,
    target: TargetLike = "local",
    before: TargetLike | None = None,
    *,
    model: str | None = None,
    screenshots: Sequence[Picture] = (),
    final_screenshot: Picture | None = None,
    **options: Any,
) -> Result:
    """Propose rules, or take them from the cache, and check `target`. `options` are `Rules.check`'s.

    The rules never depend on the final state, unless `final_screenshot` is given.
    """
    if not isinstance(trace := options.get("trace", True), bool):
        files = [each for each in (*screenshots, final_screenshot) if not isinstance(each, bytes)]
        spare_inputs(trace, [target, before, *files])
    client, pictures = _client(instruction, model), list(map(read_picture, screenshots))
    last = None if final_screenshot is None else read_picture(final_screenshot)
    with opened(target) as final, opened_if_given(before) as initial:
        initial = given_or_recorded(final, initial, None)[0]
        try:
            briefing = Briefing(instruction, initial, pictures, last)
            rules, initial = _cached_rules(client, briefing), briefing.before
        except Unknown as outage:
            why = f"no rules could be proposed: {outage}"
            rules = loads(f'task {literal(instruction)}\n\ncheck "the task was carried out"\n')
            options["verifier"] = lambda _, conditions, __: [replace(each, reason=why) for each in conditions]
        return rules.check(final, initial, model=client.model, ledger=client.ledger, **options)
