"""Follows bash's start-up files without running anything.

Truth has three values here. `None` is "it depends on a command that we do not run", and whatever is
defined under such a condition becomes `None` too, unless it already has that value.
"""

import posixpath
import re
from fnmatch import fnmatchcase
from typing import TypeVar

from ira_dsl.checkers.apps.bash_words import expanded, tokens_of
from ira_dsl.checkers.files.paths import file_exists, glob
from ira_dsl.checkers.files.text import text_of
from ira_dsl.checkers.state import State
from ira_dsl.limits import Limit
from ira_dsl.outcomes import Absent, Unknown

T = TypeVar("T")
Maybe = bool | None

SHELL_NESTING = Limit("nesting in a shell's start-up files", 40, "levels")
SHELL_COMMANDS = Limit("commands in a shell's start-up files", 50_000, "commands")

_FILES = ("/etc/bash.bashrc", "~/.bashrc")
_USUAL_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_FROM_THE_LOGIN = re.compile(r"TERM|COLORTERM|DISPLAY|LANG|SHELL|USER|LOGNAME|E?UID|HOSTNAME|XDG_\w+|\d")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=(.*)", re.DOTALL)
_REDIRECTION = re.compile(r"[\d&]*[<>]+&?")
_ENDS_COMMAND = frozenset({"", "\n", ";", "&", "|", "&&", "||", "(", ")", ";;", ";;&"})
_ENDS_LIST = frozenset({"", "then", "elif", "else", "fi", "do", "done", "esac", "}", ")", ";;", ";;&"})


def _both(left: Maybe, right: Maybe) -> Maybe:
    return False if False in (left, right) else left and right


def _not(truth: Maybe) -> Maybe:
    return None if truth is None else not truth


def _either(left: Maybe, right: Maybe) -> Maybe:
    return _not(_both(_not(left), _not(right)))


def _define(table: dict[str, T | None], name: str, value: T | None, runs: Maybe) -> None:
    table[name] = value if runs or table.get(name) == value else None


class Shell:
    """What has been defined so far, and the commands that define things."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.variables: dict[str, str | None] = {"HOME": state.home, "PATH": _USUAL_PATH}
        self.exported: dict[str, Maybe] = dict.fromkeys(self.variables, True)
        self.variables |= {"-": "himBHs", "PS1": r"\s-\v\$ ", "BASH_VERSION": "5"}
        self.aliases: dict[str, str | None] = {}
        self.functions: dict[str, list[str]] = {}
        self.depth = self.commands = 0

    def variable(self, name: str) -> str | None:
        return self.variables.get(name, None if _FROM_THE_LOGIN.fullmatch(name) else "")

    def export(self, name: str) -> str | None:
        exported = self.exported.get(name, bool(_FROM_THE_LOGIN.fullmatch(name)))
        return self.variable(name) if exported else None if exported is None else ""

    def alias(self, name: str) -> str | None:
        return self.aliases.get(name, "")

    def expand(self, word: str) -> str | None:
        return expanded(word, self.variable)

    def source(self, path: str | None, runs: Maybe) -> None:
        """Completion scripts are long, and define only what completes."""
        if path and "completion" not in path and file_exists(self.state, path).holds:
            try:
                script = text_of(self.state.read(path))
            except Absent as absent:
                raise Unknown(str(absent), "target") from None
            _Script(self, tokens_of(script, path), path).run(runs)

    def execute(self, words: list[str], runs: Maybe) -> Maybe:
        """Return whether the command succeeds. Assignments before a command last only as long as it."""
        name, *arguments = [word for word in words if not _ASSIGNMENT.match(word)] or [""]
        if not name:
            for word in words:
                self._assign(word, runs)
            return True
        arguments = words[words.index(name) + 1 :]
        if name in ("export", "declare", "typeset", "readonly", "unset", "alias", "unalias"):
            options = "".join(word for word in arguments if word.startswith("-"))
            for word in arguments:
                self._declare(name, options, word, runs)
            return True
        if name in (".", "source") and arguments:
            self.source(self.expand(arguments[0]), runs)
        elif name == "eval" and None not in (pieces := list(map(self.expand, arguments))):
            _Script(self, tokens_of(" ".join(map(str, pieces)), "an eval"), "an eval").run(runs)
        elif name in self.functions:
            _Script(self, self.functions[name], name).run(runs)
        elif name in ("[", "test"):
            return self._test(arguments[:-1] if name == "[" else arguments)
        elif name.startswith("[["):
            return self._test(tokens_of(name[2:-2], "a test"))
        return {"true": True, ":": True, "false": False}.get(name)

    def _assign(self, word: str, runs: Maybe) -> None:
        if assignment := _ASSIGNMENT.match(word):
            name, appends, value = assignment.groups()
            _define(self.variables, name, self.expand(f"${{{name}}}{value}" if appends else value), runs)

    def _declare(self, command: str, options: str, word: str, runs: Maybe) -> None:
        if not _ASSIGNMENT.match(word) and command != "alias":
            word = re.sub(r"""^(["'])(\w+=)""", r"\2\1", word)
        name, equals, value = word.partition("=")
        if command == "alias" and equals:
            _define(self.aliases, name, self.expand(value), runs)
        elif command == "unalias":
            for each in list(self.aliases) if "a" in options else [name]:
                _define(self.aliases, each, "", runs)
        elif command == "unset" and "f" not in options:
            _define(self.variables, name, "", runs)
            _define(self.exported, name, False, runs)
        elif command not in ("alias", "unset"):
            self._assign(word, runs)
            if command == "export" or "x" in options:
                _define(self.exported, name.rstrip("+"), command != "export" or "n" not in options, runs)

    def _test(self, words: list[str]) -> Maybe:
        match list(map(self.expand, words)):
            case ["!", *_] if words[1:2] != ["!"]:
                return _not(self._test(words[1:]))
            case ["-n", str(text)] | [str(text)]:
                return text != ""
            case ["-z", str(text)]:
                return text == ""
            case ["-e" | "-f" | "-r" | "-s" | "-d", str(path)]:
                # A folder that stands for a machine may hold no more than its home.
                exists = file_exists(self.state, path).holds
                return exists or (False if path.startswith(self.state.home) else None)
            case [str(left), "=" | "==" | "!=" as operator, str(right)]:
                return fnmatchcase(left, right) is (operator != "!=")
        return None


class _Script:
    """Parses and follows at once. Each method takes whether its part `runs`, and returns its status."""

    def __init__(self, shell: Shell, tokens: list[str], name: str) -> None:
        self._shell, self._tokens, self._name = shell, tokens, name
        self._at = 0
        self._returned: Maybe = False

    def run(self, runs: Maybe) -> None:
        self._list(runs)
        self._expect("")

    def _peek(self) -> str:
        return self._tokens[self._at] if self._at < len(self._tokens) else ""

    def _take(self, *wanted: str) -> str:
        """Return the next token if it is wanted, or if nothing in particular is."""
        token = self._peek()
        if wanted and token not in wanted:
            return ""
        self._at += 1
        return token

    def _skip(self, *tokens: str) -> None:
        while self._take(*tokens):
            pass

    def _expect(self, token: str) -> None:
        if (found := self._take()) != token:
            raise Unknown(f"{self._name} cannot be followed at {found[:40] or 'its end'!r}", "target")

    def _list(self, runs: Maybe) -> Maybe:
        self._shell.depth += 1
        SHELL_NESTING.enforce(self._shell.depth, self._name)
        status: Maybe = True
        self._skip("\n")
        while self._peek() not in _ENDS_LIST:
            status = self._command(runs)
            while operator := self._take("&&", "||", "|"):
                self._skip("\n")
                if operator == "&&":
                    status = _both(status, self._command(_both(runs, status)))
                elif operator == "||":
                    status = _either(status, self._command(_both(runs, _not(status))))
                else:
                    status = self._command(False)
            self._skip("\n", ";", "&")
        self._shell.depth -= 1
        return status

    def _command(self, runs: Maybe) -> Maybe:
        self._shell.commands += 1
        SHELL_COMMANDS.enforce(self._shell.commands, self._name)
        runs = _both(runs, _not(self._returned))
        negated = self._take("!")
        compound = {
            "if": self._if,
            "case": self._case,
            "for": self._for,
            "{": self._group,
            "(": self._subshell,
            "while": self._while,
            "until": self._while,
        }
        if self._peek() in compound:
            compound[self._take()](runs)
            self._words()
            return None
        status = self._simple(runs)
        return _not(status) if negated else status

    def _words(self) -> list[str]:
        words = []
        while self._peek() not in _ENDS_COMMAND:
            if not _REDIRECTION.fullmatch(word := self._take()):
                words.append(word)
            elif self._take() == "(":
                self._subshell(False)
        return words

    def _simple(self, runs: Maybe) -> Maybe:
        words = [self._take(), self._take()] if self._peek() == "function" else self._words()
        if words and (self._peek() == "(" or words[0] == "function"):
            self._function(words[-1], runs)
        elif runs is not False and words[:1] in (["return"], ["exit"]):
            self._returned = _either(self._returned, runs)
        elif runs is not False:
            return self._shell.execute(words, runs)
        return None

    def _function(self, name: str, runs: Maybe) -> None:
        if self._take("("):
            self._expect(")")
        self._skip("\n")
        start = self._at
        self._skip_function_body()
        if runs is not False:
            self._shell.functions[name] = self._tokens[start : self._at]

    def _skip_function_body(self) -> None:
        if self._peek() not in ("{", "("):
            self._expect("{")
        self._command(False)

    def _group(self, runs: Maybe) -> None:
        self._list(runs)
        self._expect("}")

    def _subshell(self, _: Maybe) -> None:
        self._list(False)
        self._expect(")")

    def _if(self, runs: Maybe) -> None:
        while True:
            holds = self._list(runs)
            self._expect("then")
            self._list(_both(runs, holds))
            runs = _both(runs, _not(holds))
            if not self._take("elif"):
                break
        if self._take("else"):
            self._list(runs)
        self._expect("fi")

    def _case(self, runs: Maybe) -> None:
        subject = self._shell.expand(self._take())
        self._skip("\n", "in")
        while self._peek() not in ("esac", ""):
            matched: Maybe = False
            self._take("(")
            while self._peek() not in (")", ""):
                pattern = self._shell.expand(self._take())
                matched = _either(
                    matched, None if subject is None or pattern is None else fnmatchcase(subject, pattern)
                )
                self._take("|")
            self._expect(")")
            self._list(_both(runs, matched))
            runs = _both(runs, _not(matched))
            self._skip(";;", ";;&", "\n")
        self._expect("esac")

    def _while(self, runs: Maybe) -> None:
        self._body(_both(runs, _both(self._list(runs), None)))

    def _for(self, runs: Maybe) -> None:
        if self._take("("):
            self._subshell(False)
        name, *words = self._words() or [""]
        self._skip("\n", ";")
        start = self._at
        items = [item for word in words[1:] for item in self._items(word)] if words else [None]
        for item in items if runs is not False else ():
            _define(self._shell.variables, name, item, runs)
            self._body(_both(runs, None if item is None else True))
            self._at = start
        self._body(False)

    def _items(self, word: str) -> list[str | None]:
        text = self._shell.expand(word)
        return list(glob(self._shell.state, text)) if text and "*" in posixpath.basename(text) else [text]

    def _body(self, runs: Maybe) -> None:
        self._expect("do")
        self._list(runs)
        self._expect("done")


def started_shell(state: State) -> Shell:
    for path in _FILES:
        state.want_file(path)
    shell = Shell(state)
    for path in _FILES:
        shell.source(path, True)
    return shell
