"""Three questions about one map: the best route, the next best, and what no route can avoid.

Usage: python examples/detours.py
"""

from unriddle.engines.dominators import DominatorTree
from unriddle.engines.search import bidirectional_dijkstra, k_shortest_paths

ROADS = {
    ("mill", "ford"): 2,
    ("mill", "inn"): 4,
    ("ford", "inn"): 3,
    ("ford", "abbey"): 4,
    ("inn", "abbey"): 3,
    ("abbey", "quay"): 3,
    ("quay", "lighthouse"): 2,
}
START, GOAL = "mill", "lighthouse"


def drives(place: str) -> list[tuple[str, int]]:
    return [(b if a == place else a, miles) for (a, b), miles in ROADS.items() if place in (a, b)]


if __name__ == "__main__":
    best = bidirectional_dijkstra(START, drives, GOAL, drives)  # every road runs both ways
    assert best
    print("the cheapest route costs", best.cost)
    for path in k_shortest_paths(START, drives, lambda place: place == GOAL, 3):
        print(f"{path.cost:<3}", *path.states)
    tree = DominatorTree.from_graph(START, lambda place: dict(drives(place)))
    print("every route passes:", ", ".join(tree.dominators(GOAL)))
