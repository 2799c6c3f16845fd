"""Shortest paths in graphs that are never built. A problem is a start, its steps and a goal.

>>> path = bfs(1, lambda n: (n + 1, 2 * n), lambda n: n == 10)
>>> path.states, path.cost
([1, 2, 4, 5, 10], 4)

                     every step costs 1          steps have costs
    a shortest path  bfs, bidirectional_bfs      dijkstra, bidirectional_dijkstra, astar, idastar
    on NumPy arrays  bfs_arrays                  dijkstra_arrays
    any path         dfs
    many paths       bfs_all                     dijkstra_all, k_shortest_paths
    all the states   bfs_reach, dfs_reach        dijkstra_reach

States must be hashable, and are never ordered. Ties follow the order of the starts and of the
successors, so a search gives the same result on every run. Every function takes:

- `start`: a state, or `AnyOf(states)`.
- `successors`: a function from a state to its steps; wrap it in `Labelled` to name the actions.
- `key`: a function to a hashable value. States with one key are searched once, and must be alike
  in their steps, costs, goal test and estimate. Paths still hold real states, joined by real steps.
- `max_states` and `time_limit`: the most states to expand, and seconds; None or 0 for no limit.
  Passing one raises `unriddle.LimitError`, with a `Progress` as its `partial`.
"""

from typing import TYPE_CHECKING

from unriddle._base.imports import lazy_exports
from unriddle.engines.search._all_paths import AllPaths, bfs_all, dijkstra_all
from unriddle.engines.search._best_first import astar, dijkstra, dijkstra_reach
from unriddle.engines.search._bidirectional import bidirectional_dijkstra
from unriddle.engines.search._breadth_first import bfs, bfs_reach, bidirectional_bfs
from unriddle.engines.search._budget import Progress
from unriddle.engines.search._depth_first import dfs, dfs_reach, idastar
from unriddle.engines.search._k_shortest import k_shortest_paths
from unriddle.engines.search._problem import AnyOf, Labelled, Path

__all__ = [
    "AllPaths",
    "AnyOf",
    "Labelled",
    "Packing",
    "Path",
    "Progress",
    "astar",
    "bfs",
    "bfs_all",
    "bfs_arrays",
    "bfs_reach",
    "bidirectional_bfs",
    "bidirectional_dijkstra",
    "dfs",
    "dfs_reach",
    "dijkstra",
    "dijkstra_all",
    "dijkstra_arrays",
    "dijkstra_reach",
    "idastar",
    "k_shortest_paths",
]

if TYPE_CHECKING:
    from unriddle.engines.search._frontier._best_first import dijkstra_arrays
    from unriddle.engines.search._frontier._breadth_first import bfs_arrays
    from unriddle.engines.search._frontier._packing import Packing
else:
    __getattr__ = lazy_exports(  # these import NumPy
        __name__,
        Packing="_frontier._packing",
        bfs_arrays="_frontier._breadth_first",
        dijkstra_arrays="_frontier._best_first",
    )
