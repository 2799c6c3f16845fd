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


@given(st.integers(0, 2**32), st.integers(1, 80), st.integers(1, 40))
def test_graphs_with_cycles_match_networkx(seed, size, reach):
    rng, graph = random.Random(seed), networkx.empty_graph(size, networkx.DiGraph)
    for node in range(size):
        for _ in range(rng.choice([1, 2, 2, 3])):
            graph.add_edge(node, (node + rng.randint(-reach, reach)) % size)
    tree = DominatorTree.from_graph(0, graph.successors)
    found = {node: next(tree.dominators(node), 0) for node in tree.dominated_counts()}
    assert found == networkx.immediate_dominators(graph, 0) | {0: 0}


def test_a_long_path_with_edges_back_to_its_start():
    last = 30_000
    tree = DominatorTree.from_graph(0, lambda n: [n + 1] if n < last else range(last))
    assert tree.dominated_counts() == {n: last - n for n in range(last + 1)}
