"""Results as JUnit XML: a suite for each rule file, a case for each condition. Unknown is an error."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ira_dsl.checkers.display import printable
from ira_dsl.engine.result import CheckResult, Result

_TAGS = {"fail": "failure", "unknown": "error"}


def _totals(checks: list[CheckResult], seconds: float) -> dict[str, str]:
    counts = {f"{tag}s": sum(check.status == status for check in checks) for status, tag in _TAGS.items()}
    return {
        name: str(value)
        for name, value in {"tests": len(checks), **counts, "time": round(seconds, 4)}.items()
    }


def junit_xml(results: Mapping[str, Result]) -> str:
    checks = [check for result in results.values() for check in result.checks]
    root = Element("testsuites", _totals(checks, sum(result.cost.seconds for result in results.values())))
    for file, result in results.items():
        suite = SubElement(
            root, "testsuite", _totals(result.checks, result.cost.seconds), name=printable(file)
        )
        properties = SubElement(suite, "properties")
        for name in ("verdict", "reward", "trace"):
            SubElement(properties, "property", name=name, value=printable(str(getattr(result, name))))
        for check in result.checks:
            case = SubElement(suite, "testcase", classname=printable(file), name=printable(check.name))
            if check.status in _TAGS:
                problem = SubElement(case, _TAGS[check.status], message=printable(check.reason))
                problem.text = "\n".join(map(printable, [*(check.rule or "").splitlines(), check.reason]))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}'
