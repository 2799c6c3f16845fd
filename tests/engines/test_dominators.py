import random

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle.engines.dominators import DominatorTree


@given(st.integers(0, 2**32), st.integers(1, 200), st.integers(1, 8))
def test_matches_networkx(seed, size, reach):
    rng = random.Random(seed)
    tree, graph = DominatorTree(0), networkx.DiGraph()
    for node in range(1, size + 1):
        predecessors = rng.choices(range(max(0, node - reach), node), k=rng.choice([1, 1, 1, 2, 3]))
        tree.add(node, predecessors)
        graph.add_edges_from((each, node) for each in predecessors)
    expected = networkx.immediate_dominators(graph, 0)
    counts = dict.fromkeys(range(size + 1), 0)
    for node in range(1, size + 1):
        assert next(tree.dominators(node)) == expected[node]
        for dominator in tree.dominators(node):
            counts[dominator] += 1
    assert tree.dominated_counts() == counts


@pytest.mark.parametrize(
    ("node", "predecessors", "says"),
    [("root", ["root"], "already"), ("a", [], "no predecessor"), ("a", ["b"], "add 'b' before")],
)
def test_a_bad_node_leaves_the_tree_as_it_was(node, predecessors, says):
    tree = DominatorTree("root")
    with pytest.raises(ValueError, match=says):
        tree.add(node, predecessors)
    assert tree.dominated_counts() == {"root": 0}
