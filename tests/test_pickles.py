"""Results cross between processes of one release."""

import copy
import pickle
from collections.abc import Sequence

import pytest
from results import RESULTS


def facts(result):
    if isinstance(result, Exception):
        partial = getattr(result, "partial", None)
        return type(result), getattr(result, "line", None), partial and partial.status
    if hasattr(result, "as_dict"):
        return type(result), result.as_dict(), str(result)
    return type(result), list(result) if isinstance(result, Sequence) else result


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_can_be_pickled_and_copied(name):
    result = RESULTS[name]()
    copies = pickle.loads(pickle.dumps(result)), copy.deepcopy(result)
    assert list(map(facts, copies)) == [facts(result)] * 2
