"""A program that is being presolved: what the rules read, and the changes that they may make."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import Number, simplest
from unriddle.engines.linear._program import (
    Form,
    Program,
    ScaledRow,
    Side,
    least_sum,
    primitive,
)
from unriddle.engines.linear._proof import Fact, combine

Undo = Callable[[list[Number]], None]  # puts right the values of a solution


class Empty(Exception):
    """The program has no solution that is wanted. In a proof, `reason` shows it."""

    def __init__(self, reason: Fact | None) -> None:
        self.reason = reason


class Reduction:
    """`state` is the program, but for its `rows`, which go by a number that they keep."""

    def __init__(self, program: Program, stack: list[Undo], budget: Budget) -> None:
        facts, self.stack, self.budget = program.facts, stack, budget
        self.lower, self.upper, self.integer = (
            program.lower[:],
            program.upper[:],
            program.integer[:],
        )
        self.state = replace(program, lower=self.lower, upper=self.upper, integer=self.integer)
        self.state.facts, self.is_proving = (
            None if facts is None else dict(facts),
            facts is not None,
        )
        self.rows, self.state.costs = dict(enumerate(program.rows)), dict(program.costs)
        self.longest_cost = max(map(abs, program.costs.values()), default=0)
        self._cost_premises: list[tuple[Number, Fact]] = (
            [(1, program.cost_fact)] if program.cost_fact else []
        )
        self._holders: list[list[int]] = [[] for _ in program.lower]
        for at, row in self.rows.items():
            for column in row.terms:
                self._holders[column].append(at)
        self.news, self._earlier_news, self.round = set(self.rows), set[int](), -1

    def program(self) -> Program:
        (costs, factor), premises = primitive(self.state.costs), self._cost_premises
        fact, unit = combine(premises) if premises else None, simplest(self.state.unit * factor)
        return replace(
            self.state, rows=list(self.rows.values()), costs=dict(costs), unit=unit, cost_fact=fact
        )

    def begin_round(self) -> None:
        self._earlier_news, self.news, self.round = self.news, set(), self.round + 1

    def has_news(self) -> bool:
        return bool(self.news)

    def changed_rows(self) -> Iterator[tuple[int, ScaledRow]]:
        """Yield the rows that have changed, or whose bounds have, in this round or the last."""
        for count, at in enumerate(sorted(self._earlier_news | self.news)):
            if not count % 64:
                self.budget.check()
            if row := self.rows.get(at):
                yield at, row

    def holders(self, column: int) -> list[int]:
        """Return the rows that have this column."""
        rows, listed = self.rows, dict.fromkeys(self._holders[column])
        self._holders[column] = [at for at in listed if at in rows and column in rows[at].terms]
        return self._holders[column]

    def set_row(self, at: int, row: ScaledRow | None) -> None:
        old = self.rows[at].terms
        if row is None:
            del self.rows[at]
        else:
            self.rows[at] = row
            for column in row.terms.keys() - old.keys() if row.terms is not old else ():
                self._holders[column].append(at)
        self.news.add(at)

    def least(self, column: int, way: int) -> Side:
        """Return the least that the column can be, or for a `way` of -1 its negative."""
        side = self.lower[column] if way > 0 else self.upper[column]
        return side if way > 0 or not side else -side

    def least_sum(self, terms: Form, sign: int = 1) -> Side:
        return least_sum(terms, self.lower, self.upper, sign)

    def tighten(self, column: int, way: int, least: Number, fact: Fact | None) -> None:
        """Hold `way` times the column to at least this, which must be more than before."""
        opposite = self.least(column, -way)
        if opposite is not None and least > -opposite:
            raise Empty(fact and self.state.implied({}, [(1, fact)]))
        (self.lower if way > 0 else self.upper)[column] = simplest(way * least)
        if self.state.facts is not None and fact:
            self.state.facts[column, way] = fact
        self.news.update(self._holders[column])

    def shift_costs(self, terms: Form, least: Number, fact: Fact | None) -> None:
        """Take terms out of the costs, given that they add up to just this."""
        state = self.state
        for column, entry in terms.items():
            if left := state.costs.pop(column, 0) - entry:
                state.costs[column] = left
        state.offset = simplest(state.offset + state.unit * least)
        self._cost_premises += [(state.unit, fact)] if fact else []
