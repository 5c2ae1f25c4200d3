import pytest

from tests.support.conformance import STATE, assert_conforms, cases


@pytest.mark.parametrize("case", cases())
def test_case_through_a_folder(case):
    assert_conforms(case, STATE)
