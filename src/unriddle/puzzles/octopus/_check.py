"""The grids that `check` tries. All are 10x10, since programs may count on that."""

from collections.abc import Mapping, Sequence
from functools import partial

from unriddle._base.dice import Dice
from unriddle.puzzles._input_kind import InputKind
from unriddle.puzzles.octopus._generate import generate
from unriddle.puzzles.octopus._mistakes import contrast as contrast
from unriddle.puzzles.octopus._mistakes import mistakes as mistakes
from unriddle.puzzles.octopus._shrink import write
from unriddle.puzzles.octopus._solve import OctopusAnswer

EXTREMES: Mapping[str, int] = {
    "the digits 1 to 8": 1,
    "{} flashes in 100 steps": 1_750,
    "all flashing together as early as step 195": 1,
    "all flashing together as late as step {}": 550,
}
GIVEN: Sequence[int] = (100,)
LOOKS_LIKE = r"(?<!\d)(?:\d{10}(?:\\n|\W){1,40}){9}\d{10}|(?:(?:\d, ?){9}\d\W{1,40}){10}"
TRAPS: Sequence[str] = ()
TRICKY: Sequence[str] = ()
TRICKY_SIZES: Sequence[int | None] = (None,) * 5
# Smaller grids that first flash together after step 100, then some that do so sooner. Hardly any
# mistake shows on the last, unless it is about the size.
CONTROLS: Sequence[str] = (
    "633\n211\n755\n",
    "5117\n1585\n2414\n8746\n",
    "78\n68\n",
    "88\n88\n",
    "5\n",
)

# Found by drawing many thousands.
_EARLIEST = (
    "3557842812 6288762434 4355744123 5683774322 3456762654 "
    "7684172178 5551127878 4587555813 1682582544 4387413612"
)
_BRIGHTEST = (
    "2485278153 1211384721 3758312478 1371715133 7125116168 "
    "7674847746 6551171553 7511132752 8334454112 1447166883"
)
_LATEST = (
    "7145411642 2722583381 6621223753 6247166656 3811128432 "
    "1832562231 1821446481 6811256313 1613757334 1654784326"
)


def measure(rows: list[str], answer: OctopusAnswer) -> dict[str, int]:
    sizes = {"the digits 1 to 8": int(set("".join(rows)) >= set("12345678"))}
    if answer.part1 is not None:
        sizes["{} flashes in 100 steps"] = answer.part1
    if answer.part2 is not None:
        sizes["all flashing together as early as step 195"] = answer.part2 <= 195
        sizes["all flashing together as late as step {}"] = answer.part2
    return sizes


def _turned(dice: Dice, grid: str) -> str:
    """Return the grid turned or mirrored, which changes neither answer."""
    rows = grid.split()
    for _ in range(dice.between(0, 3)):
        rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
    return write(rows[::-1] if dice.chance(0.5) else rows)


INPUT_KINDS: Sequence[InputKind] = (
    InputKind(partial(_turned, grid=_EARLIEST)),
    *[InputKind(partial(generate, size=None, tricky=False))] * 3,
    InputKind(partial(_turned, grid=_BRIGHTEST)),
    InputKind(partial(_turned, grid=_LATEST)),
)
