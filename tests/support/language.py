"""Expressions and rule files on a small state, with operands for each outcome."""

import ira_dsl
from ira_dsl.engine.expressions import evaluate
from ira_dsl.engine.inspection import Inspection
from ira_dsl.evidence import Observation
from ira_dsl.targets.base import Target

FILES = {
    "a.txt": "alpha\nbeta\n",
    "s.json": '{"n": 3, "t": "text", "yes": true, "nil": null, "xs": [3, 1, 2], "m": {"k": 1}}',
    "s.ini": "[main]\nn = 3\non = true\nt = text\n",
    "t.csv": "Name,Old,New,Price\nAda,4821,0004821,2.5\nBob,17,17,10\nCy,5,0000005,n/a\n",
}

OPERANDS = {
    "pass": 'file_exists("~/a.txt")',
    "fail": 'file_exists("~/none")',
    "absent": 'file("~/none").size > 0',
    "target": 'file_exists("~/forbidden")',
    "judge": 'file_exists("~/outage")',
}


class Obstructed(Target):
    """A folder in which `~/forbidden` and `~/outage` are unknown."""

    name, live = "the test's state", False

    def __init__(self, root):
        self._folder = ira_dsl.connect(root)

    def home(self):
        return self._folder.home()

    def gather(self, requests):
        causes = {"/home/user/forbidden": "target", "/home/user/outage": "judge"}
        return [
            Observation(problem=causes[path], message=f"{path} is out of sight") if path in causes else seen
            for (_, (path, *_)), seen in zip(requests, self._folder.gather(requests), strict=True)
        ]


def value(expression: str, target):
    return evaluate(expression, Inspection(target, target))


def outcome(result) -> str:
    """`pass`, `fail`, or the cause of an unknown."""
    assert "a fault in ira-dsl" not in result.reason
    return result.cause if result.status == "unknown" else result.status


def last_check(text: str, target, before=None):
    return ira_dsl.loads(text, strict=True).check(target, before, trace=False).checks[-1]


def underlined(diagnostic) -> str:
    return diagnostic.source_line[diagnostic.column - 1 :][: diagnostic.length]
