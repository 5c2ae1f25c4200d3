"""Rules that compile, and yet are likely to give a wrong verdict. This needs no target."""

import re
from collections.abc import Iterator

from ira_dsl.checkers.display import show
from ira_dsl.compiler.literal_paths import unexpanded_paths
from ira_dsl.compiler.program import Program
from ira_dsl.compiler.terms import Term
from ira_dsl.grammar.syntax import Mistake

_SCREEN_READERS = frozenset({"gui_visible", "gui_elements", "screenshot", "windows"})
_EDITING = re.compile(
    r"\b(save|edit|insert|add|delete|remove|rename|change|set|fill|format|type|write|enter|replace|sort|export)"
    r"(s|d|ed)?\b|\w\.(xlsx|ods|csv|docx|odt|pptx|odp|txt)\b",
    re.IGNORECASE,
)


def own_terms(program: Program) -> list[Term]:
    """Every term of the file's conditions that is written in the file itself."""
    used = (term for condition in program.conditions if condition.term for term in condition.term.walk())
    return [term for term in dict.fromkeys(used) if term.source is program.source]


def _settings_keys(term: Term) -> Iterator[tuple[str, Term]]:
    """Yield each constant key that a call names, with the application that it belongs to."""
    if term.kind == "rule":
        for parameter, argument in zip(term.data.parameters, term.children, strict=True):
            if parameter.type.catalogue and argument.kind == "constant":
                yield parameter.type.catalogue, argument
    elif term.role == "builtin" and term.data.name in ("config", "config_eq"):
        from ira_dsl.checkers.settings.catalogue import app_of_file

        given = {
            name: it
            for name, it in zip(term.data.parameters, term.children, strict=True)
            if it.kind == "constant"
        }
        app = app_of_file(given["path"].data) if {"path", "key"} <= given.keys() else None
        if app in ("vlc", "thunderbird", "vscode", "gimp", "chrome") and "[" not in str(given["key"].data):
            yield app, given["key"]


def _unknown_keys(program: Program) -> Iterator[Mistake]:
    for app, key in (pair for term in own_terms(program) for pair in _settings_keys(term)):
        from ira_dsl.checkers.settings.catalogue import lookup, suggest

        # In vlcrc a key may be written after its section.
        if not isinstance(key.data, str) or lookup(
            app, key.data.rpartition(".")[2] if app == "vlc" else key.data
        ):
            continue
        message = f"{show(key.data)} is not a known setting of {app}"
        if near := suggest(app, key.data):
            yield Mistake("E301", message, key.span, f"did you mean {' or '.join(map(show, near))}?")
        else:
            yield Mistake("W301", message, key.span, "look it up in the application's own settings file")


def _screen_only(program: Program) -> Iterator[Mistake]:
    checks = [each for each in program.conditions if each.kind == "check" and each.term]
    terms = (term for check in checks if check.term for term in check.term.walk())
    readers = {term.data.name for term in terms if term.kind == "apply" and term.data.takes_state}
    if readers and readers <= _SCREEN_READERS:
        for check in checks:
            if _EDITING.search(f"{program.task or ''} {check.name}"):
                repair = "read the file or the setting; what is on screen may never have been saved"
                yield Mistake(
                    "W302", "an edit is checked only on screen", check.statement.header.span, repair
                )


def _repeated_names(program: Program) -> Iterator[Mistake]:
    seen = set()
    for condition in program.conditions:
        if condition.name in seen:
            yield Mistake(
                "W304", "two conditions have this text", condition.statement.header.span, "reword one"
            )
        seen.add(condition.name)


def _shifted_zips(program: Program) -> Iterator[Mistake]:
    for term in own_terms(program):
        if term.role == "operator" and term.data.name == "zip" and len(term.children) == 2:
            first, second = (child.text for child in term.children)
            if second == f"{first}[1:]":
                message = "these lists differ in length, so `zip` is absent"
                yield Mistake("E305", message, term.span, f"write `pairwise({first})`")


def _initial_state_only(program: Program) -> Iterator[Mistake]:
    for condition in program.conditions:
        terms = condition.term.walk(into=lambda term: term.kind != "before") if condition.term else ()
        if condition.term and not any(term.kind == "apply" and term.data.takes_state for term in terms):
            message = "this reads only the initial state, so every rollout gets the same result"
            repair = "compare `before(...)` with the same thing outside it"
            yield Mistake("E306", message, condition.statement.header.span, repair)


def static_findings(program: Program) -> Iterator[Mistake]:
    yield from _unknown_keys(program)
    yield from _screen_only(program)
    yield from _repeated_names(program)
    yield from _shifted_zips(program)
    yield from _initial_state_only(program)
    yield from unexpanded_paths(program)
