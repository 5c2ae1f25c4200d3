"""The first messages of an inquiry: one condition, and nothing of the others."""

from collections.abc import Collection

from ira_dsl.checkers.display import literal
from ira_dsl.engine.result import CheckResult
from ira_dsl.model import reference
from ira_dsl.model.agent.workbench import Workbench
from ira_dsl.model.messages import Message
from ira_dsl.model.prompts import cut, prompt_text
from ira_dsl.model.proposer.digest import open_windows
from ira_dsl.model.relevance import topics_for

DEFINITION_CHARACTERS = 3000


def opening_messages(condition: CheckResult, bench: Workbench, tools: Collection[str]) -> list[Message]:
    program, state = bench.program, bench.inspection.state
    system, sections = prompt_text("agent/guide.md"), []
    if "evaluate" in tools:
        statements = [each for each in program.module.statements if each.header.kind in ("let", "rule")]
        definitions = "\n".join(program.source.excerpt(each.span) for each in statements)
        words = f"{program.task or ''} {condition.name}"
        topics = topics_for(words, [definitions, condition.rule or ""], open_windows(bench.inspection))
        system += f"\n{reference.language_text()}"
        sections += [
            reference.topics_text(topics, already=reference.ALWAYS_SHOWN),
            reference.index_text(topics),
        ]
        if definitions:
            sections.append(f"Expressions can use:\n{cut(definitions, DEFINITION_CHARACTERS)}")
    sections.append(
        f"~ is {state.home}. "
        + ("The machine is running." if state.live else "The machine is not running: there are only files.")
    )
    if state.initial is None:
        sections.append("No initial state was recorded.")
    if program.task:
        sections.append(f"The task was: {literal(program.task)}")
    sections.append(f"The condition to verify: {literal(condition.name)}")
    if condition.diagnostic:
        sections.append(f"This rule for it does not compile:\n{condition.rule}\n{condition.diagnostic}")
    return [Message("system", system), Message("user", "\n\n".join(filter(None, sections)))]
