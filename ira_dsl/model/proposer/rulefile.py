"""From a model's reply to a rule file that is fit to keep."""

import re
import textwrap
from collections.abc import Sequence

from ira_dsl.checkers.display import literal
from ira_dsl.compiler.diagnostics import Diagnostic
from ira_dsl.compiler.modules import RULE_FILE_SIZE, Libraries, make_source
from ira_dsl.compiler.program import Program
from ira_dsl.grammar.formatter import format_source
from ira_dsl.grammar.statements import split_statements

NAME = "task.ira"

# Lint errors of rules that compile, and would give wrong verdicts.
_SURELY_WRONG = ("E305", "E306", "E307", "E311", "E312")

_BLOCK = re.compile(r"^ *```(\w*) *\n(.*?)(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
_THOUGHTS = re.compile(r"\A.*</think>", re.DOTALL)
_STATEMENT = re.compile(r"""^ *(?:(?:task|check|guard) +["']|let +\w+ *=|rule +\w+ *\()""", re.MULTILINE)
_PROSE = re.compile(r"^(?!(?:task|let|rule|check|guard)\b)[A-Z][a-z]*,? [a-z][\w ,']*[.!:?]$", re.MULTILINE)


def last_block(reply: str) -> tuple[str, str]:
    """Return the label and the text of the last fenced block that holds rules or questions.

    A reply with no such block is all rules, less its sentences.
    """
    reply = _THOUGHTS.sub("", reply.replace("\r\n", "\n"))
    for label, text in reversed(_BLOCK.findall(reply)):
        if label in ("ira", "ask") or _STATEMENT.search(text):
            return label, text
    return "", _PROSE.sub("", reply) if _STATEMENT.search(reply) else reply


def compiled(text: str) -> Program:
    return Program(make_source(NAME, text), Libraries())


def with_task(instruction: str, text: str) -> Program:
    """The `task` line is the user's wording, never the model's."""
    source = make_source(NAME, textwrap.dedent(text)[: RULE_FILE_SIZE.most // 2])
    text = source.text
    for statement in reversed(split_statements(source)[0]):
        if statement.header.kind == "task":
            text = text[: statement.span.start] + text[statement.span.end :]
    return compiled(f"task {literal(instruction)}\n\n{text.strip()}\n")


def made_safe(program: Program, diagnostics: Sequence[Diagnostic]) -> tuple[Program, list[str]]:
    """Mend what the repairs did not, so that doing nothing does not pay. Return what was done, too."""
    codes = {(each.code, each.line) for each in diagnostics}
    text, notes = program.source.text, []
    for condition in reversed(program.conditions):
        (start, end), name = condition.statement.span, literal(condition.name)
        line = program.source.position(start)[0]
        lines = range(line, program.source.position(end)[0] + 1)
        if any((code, each) in codes for code in _SURELY_WRONG for each in lines):
            text = f"{text[:start]}{condition.kind} {name}{text[end:]}"
            notes.append(f"the rule of {name} cannot be right, and was left to the agent")
        elif ("E310", line) in codes:
            text = f"{text[:start]}guard {name}:{text[condition.statement.header.span.end :]}"
            notes.append(f"{name} already passes on the initial state, and was made a guard")
    if compiled(text).fatal:
        text += '\ncheck "the task was carried out"\n'
        notes.append("no check was left, so the agent judges the task as a whole")
    return compiled(text), notes[::-1]


def tidied(program: Program) -> Program:
    return compiled(format_source(program.source))
