"""A call for each kind of public result."""

import unriddle
from unriddle import solve
from unriddle.engines import linear, search
from unriddle.puzzles import bricks, factory, octopus

MACHINE, IMPOSSIBLE = "[#.] (0) (0,1) {7,5}\n", "[#.] (0) (0,1) {5,7}\n"
BRICKS = "0,0,4~3,0,4\n0,0,9~0,0,9\n"


def raised(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


def read_through(answer):
    answer.as_dict()
    return answer


RESULTS = {
    "factory": lambda: solve("factory", MACHINE),
    "factory, impossible": lambda: solve("factory", IMPOSSIBLE),
    "factory, read through": lambda: read_through(solve("factory", MACHINE + IMPOSSIBLE)),
    "factory's machines": lambda: solve("factory", MACHINE).machines,
    "octopus": lambda: solve("octopus", "13\n69"),
    "marbles": lambda: solve("marbles", "6 7 11\n5 6 7"),
    "memory": lambda: solve("memory", "0,3,6", turns=[10]),
    "bricks": lambda: solve("bricks", BRICKS, time_limit=60),
    "bricks, settled": lambda: read_through(solve("bricks", BRICKS)),
    "a settled pile": lambda: bricks.settle(BRICKS),
    "parsed": lambda: (factory.parse(MACHINE), bricks.parse(BRICKS), octopus.parse("13\n69")),
    "census": lambda: unriddle.census(shape="2x2", samples=20, seed=1, workers=1),
    "minimize": lambda: linear.minimize([1, 1], [[1, 2]], [5]),
    "relax": lambda: linear.relax([1, 1], [[1, 2]], [5]),
    "path": lambda: search.bfs(1, lambda n: (n + 1, 2 * n), lambda n: n == 10),
    "bad input": lambda: raised(solve, "bricks", "1,0,1~1,2,x"),
    "bad option": lambda: raised(solve, "bricks", BRICKS, base=7),
    "limit": lambda: raised(solve, "memory", "0,3,6", memory_limit="1MB"),
    "infeasible": lambda: raised(linear.minimize, [1], [[2]], [1]),
}
