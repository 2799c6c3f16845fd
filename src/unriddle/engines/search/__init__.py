"""Shortest paths in graphs that are never built."""

from unriddle.engines.search._best_first import astar
from unriddle.engines.search._breadth_first import bfs, bidirectional_bfs
from unriddle.engines.search._budget import Progress
from unriddle.engines.search._problem import AnyOf, Labelled, Path

__all__ = ["AnyOf", "Labelled", "Path", "Progress", "astar", "bfs", "bidirectional_bfs"]
