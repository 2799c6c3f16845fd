"""Shortest paths in graphs that are never built. A problem is a start, its steps and a goal.

>>> path = bfs(1, lambda n: (n + 1, 2 * n), lambda n: n == 10)
>>> path.states, path.cost
([1, 2, 4, 5, 10], 4)

                     every step costs 1          steps have costs
    one path         bfs, bidirectional_bfs      dijkstra, astar, idastar
    all the paths    bfs_all                     dijkstra_all
    all the states   bfs_reach                   dijkstra_reach

States must be hashable, and are never ordered. Ties follow the order of the starts and of the
successors, so a search gives the same result on every run. Every function takes:

- `start`: a state, or `AnyOf(states)`.
- `successors`: a function from a state to its steps; wrap it in `Labelled` to name the actions.
- `key`: a function to a hashable value. States with one key are searched once, and must be alike
  in their steps, costs, goal test and estimate. Paths still hold real states, joined by real steps.
- `max_states` and `time_limit`: the most states to expand, and seconds; None or 0 for no limit.
  Passing one raises `unriddle.LimitError`, with a `Progress` as its `partial`.
"""

from unriddle.engines.search._all_paths import AllPaths, bfs_all, dijkstra_all
from unriddle.engines.search._best_first import astar, dijkstra, dijkstra_reach
from unriddle.engines.search._breadth_first import bfs, bfs_reach, bidirectional_bfs
from unriddle.engines.search._budget import Progress
from unriddle.engines.search._depth_first import idastar
from unriddle.engines.search._problem import AnyOf, Labelled, Path

__all__ = [
    "AllPaths",
    "AnyOf",
    "Labelled",
    "Path",
    "Progress",
    "astar",
    "bfs",
    "bfs_all",
    "bfs_reach",
    "bidirectional_bfs",
    "dijkstra",
    "dijkstra_all",
    "dijkstra_reach",
    "idastar",
]
