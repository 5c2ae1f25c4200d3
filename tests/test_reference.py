import pytest

import ira_dsl
from tests.support.reference import AFTER, ANSWER, BEFORE, examples
from tests.support.requirements import unavailable


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.name)
def test_example_passes(example):
    rules = ira_dsl.loads(example.rules, strict=True)
    (result,) = rules.check(AFTER, BEFORE, answer=ANSWER, trace=False).checks
    if example.live:  # The desktop tests run these on a real one.
        assert result.route == "compiled"
    elif result.status == "unknown" and "LibreOffice" in result.reason and "install" in result.reason:
        unavailable(result.reason)
    else:
        assert result.status == "pass", result.reason
