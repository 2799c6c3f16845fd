"""Results cross between processes, and those that the first release pickled still load."""

import copy
import json
import pickle
from base64 import b64decode
from collections.abc import Sequence

import pytest
from results import RESULTS
from support import ROOT

# What `pickle.dumps` made of RESULTS under the first release. Never make it anew.
RELEASED = json.loads((ROOT / "tests/first_release_pickles.json").read_text())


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


@pytest.mark.parametrize("name", RELEASED)
def test_the_first_releases_pickles_load(name):
    loaded = pickle.loads(b64decode(RELEASED[name]))
    expected = facts(RESULTS[name]())
    assert facts(loaded) == facts(pickle.loads(pickle.dumps(loaded))) == expected
