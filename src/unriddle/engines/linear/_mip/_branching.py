"""Choose the column to branch on, by reliability branching (Achterberg, Koch and Martin, 2005)."""

from math import floor, inf

from unriddle.engines.linear._lp._relaxation import Relaxation
from unriddle.engines.linear._mip._box import NodeBounds

_RELIABLE = 4  # trials of a column in each direction
_LOOKAHEAD = 6  # probes in a row that find nothing better
_MOST_PROBES = 40
_PROBE_STEPS = 30


class Pseudocosts:
    """How much the cost has risen for each unit that a column was pushed: down, then up."""

    def __init__(self, width: int) -> None:
        self._means = [[-1.0] * width, [-1.0] * width]  # negative until tried
        self._counts = [[0] * width, [0] * width]
        self._typical, self._trials = 1.0, 0

    def learn(self, column: int, up: int, rise: float) -> None:
        rise = max(rise, 0.0)
        self._counts[up][column] += 1
        self._means[up][column] += (rise - self._means[up][column]) / self._counts[up][column]
        self._trials += 1
        self._typical += (rise - self._typical) / self._trials

    def choose(
        self,
        columns: list[int],
        relaxation: Relaxation,
        box: NodeBounds,
        cutoff: float,
        probes: bool,
    ) -> tuple[int, float, float]:
        """Return a column, and about how far the cost rises in each of its branches."""
        values, typical = relaxation.last.values, self._typical
        (downs, ups), small = self._means, 1e-6 * typical + 1e-300
        ranked = []
        for column in columns:
            fraction, down, up = values[column] % 1, downs[column], ups[column]
            down = fraction * (typical if down < 0 else down)
            up = (1 - fraction) * (typical if up < 0 else up)
            ranked.append(((down + small) * (up + small), column, down, up))
        if not probes or len(ranked) == 1:
            return max(ranked)[1:]
        ranked.sort(reverse=True)
        best, fruitless = (-1.0, *ranked[0][1:]), 0
        for score, column, down, up in ranked[:_MOST_PROBES]:
            if min(self._counts[0][column], self._counts[1][column]) < _RELIABLE:
                down, up = self._probe(column, relaxation, box, cutoff)
                if inf in (down, up):
                    return column, down, up
                score, fruitless = (down + small) * (up + small), fruitless + 1
            if score > best[0]:
                best, fruitless = (score, column, down, up), 0
            elif fruitless >= _LOOKAHEAD:
                break
        return best[1:]

    def _probe(
        self, column: int, relaxation: Relaxation, box: NodeBounds, cutoff: float
    ) -> list[float]:
        """Try both branches briefly. One that would end has an endless rise."""
        solver = relaxation.last
        value, rises = solver.values[column], []
        below = floor(value)
        branches = (box.lower_floats[column], below), (below + 1, box.upper_floats[column])
        for up, (lower, upper) in enumerate(branches):
            cost = solver.probe(column, lower, upper, _PROBE_STEPS)
            if cost < inf:
                self.learn(column, up, (cost - solver.cost) / abs(below + up - value))
            rises.append(max(cost - solver.cost, 0.0) if cost < cutoff else inf)
        return rises
