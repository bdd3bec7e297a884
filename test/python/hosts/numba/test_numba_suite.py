"""A few of Numba's own test modules. compare_numba_suite.py runs many more."""

import pytest
from compare_numba_suite import LEAST_PROBED, compare


@pytest.mark.parametrize("module", ["test_recursion", "test_nested_calls", "test_event"])
def test_same_outcomes(module):
    passed, differences, probed = compare(module)
    assert passed > 0
    assert differences == {}
    assert probed >= LEAST_PROBED[module]
