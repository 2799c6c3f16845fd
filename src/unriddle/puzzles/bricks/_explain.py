"""What rests on what, and the chain reaction of one brick."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from unriddle._show.pages import Page, counted, listed, number
from unriddle.engines.search import bfs_reach
from unriddle.puzzles._request import Request
from unriddle.puzzles.bricks._parse import Brick
from unriddle.puzzles.bricks._pile import SettledBrick
from unriddle.puzzles.bricks._solve import BricksAnswer
from unriddle.puzzles.bricks._working import GROUND, Tower

_GOOD_FALLS = 8
_TRIED_BRICKS = 100_000  # in all the chain reactions that are tried for an example
_LISTED = 12  # bricks in a table
_BRANCH = 16  # bricks in a drawing of the tree
_ANCESTORS = 3  # of those, under the chosen one
_NAMED = 3  # bricks in a cell of one


def explain(page: Page, request: Request[BricksAnswer]) -> None:
    tower = Tower(request)
    above: dict[int, list[int]] = defaultdict(list)
    for brick in tower.settled.values():
        for support in brick.supported_by:
            above[support].append(brick.line)
    line = tower.asked_for() or _best_example(tower, above)

    page.title(f"Bricks: {counted(len(tower.pile), 'brick')}")
    page.display(str(request.solve(request.budget())))
    page.heading("What rests on what")
    page.say(
        "Bricks are named by their lines. From the lowest up, each drops until it meets the ground "
        "or another brick; z is the height of its bottom. 'Topples' is how many others would fall "
        "if that one alone were removed: part 1 counts the zeros, and part 2 is the sum."
    )
    rows = [
        (
            brick.line,
            number(tower.given[brick.line].z1, 12),
            number(brick.z, 12),
            listed(brick.supported_by, _NAMED) or "the ground",
            listed(above[brick.line], _NAMED) or "nothing",
            brick.falls,
        )
        for brick in _nearest(tower, line, above)
    ]
    head = ("brick", "given z", "settled z", "rests on", "holds up", "topples")
    page.table(head, rows, left="   <<")
    if len(tower.pile) > len(rows):
        page.say(f"The table is cut to the {counted(len(rows), 'brick')} nearest to brick {line}.")
    if not request.item and len(tower.pile) > 1:
        page.say("One brick's chain reaction follows; --item LINE picks another.")
    _chain(page, tower, line, above)
    _tree(page, tower, line)


def _best_example(tower: Tower, above: dict[int, list[int]]) -> int:
    """Return a brick with a short chain reaction, in which a second support matters."""

    def merit(line: int) -> tuple[bool, bool, bool]:
        falling = tower.pile.falling(line)
        gone = {line, *falling}
        one_stays = any(other not in gone for each in gone for other in above[each])
        loses_two = any(len(tower.settled[each].supported_by) > 1 for each in falling)
        return bool(falling), one_stays and loses_two, one_stays or loses_two

    return max(
        tower.toppling_about(_GOOD_FALLS, 1 + _TRIED_BRICKS // (len(tower.pile) + 1000)), key=merit
    )


def _nearest(tower: Tower, line: int, above: dict[int, list[int]]) -> list[SettledBrick]:
    """Return, lowest first, a table's worth of bricks: all, or those fewest contacts away."""
    lines: Iterable[int] = tower.settled
    if len(tower.pile) > _LISTED:
        reach = bfs_reach(line, lambda each: above[each] + tower.settled[each].supported_by)
        lines = (each for each, _ in islice(reach, _LISTED))
    return sorted(map(tower.settled.__getitem__, lines), key=lambda brick: (brick.z, brick.line))


def _chain(page: Page, tower: Tower, line: int, above: dict[int, list[int]]) -> None:
    page.heading(f"If brick {line} is removed")
    page.say(
        f"Brick {line} is given as {_ends(tower.given[line])}, and rests at "
        f"{_ends(tower.at_rest(line))} on {_named(tower.settled[line].supported_by)}. "
        + (
            "Another brick falls only when everything that it rests on has gone. Going upwards:"
            if above[line]
            else "Nothing rests on it."
        )
    )
    falling = tower.pile.falling(line)
    gone = {line, *falling}
    touched = {other for each in gone for other in above[each]}
    rows = []
    for brick in sorted(map(tower.settled.__getitem__, touched), key=lambda b: (b.z, b.line)):
        left = [support for support in brick.supported_by if support not in gone]
        fate = f"stays: still on {listed(left, _NAMED)}" if left else "falls"
        rows.append((brick.line, brick.z, listed(brick.supported_by, _NAMED), fate))
    if rows:
        page.table(("brick", "z", "rests on", "so it"), rows, left="  <<")
    if falling:
        page.say(
            f"So removing brick {line} topples {counted(len(falling), 'other')}. It is not safe, "
            f"and adds {len(falling):,} to part 2."
        )
    else:
        page.say(f"So nothing falls. Brick {line} is safe to remove, and adds 1 to part 1.")


def _tree(page: Page, tower: Tower, line: int) -> None:
    page.heading("The dominator tree")
    page.say(
        "The solver does not replay that for each brick. One brick topples another exactly when "
        "every chain of supports from the ground to the other passes through it: it dominates the "
        "other. So hang each brick from the nearest one that dominates it. With one support, that "
        "is the support. With several, it is where their ways back to the ground first meet, so "
        "one pass from the lowest brick up builds the whole tree."
    )
    shown, root = _part_of_tree(tower, line)
    rows: list[Sequence[object]] = []
    for each, prefix in _outline(tower, shown, root):
        if each == GROUND:
            rows.append(("the ground", "", "", ""))
            continue
        brick, hidden = tower.settled[each], sum(at not in shown for at in tower.dominated[each])
        notes = ["<-"] * (each == line) + [f"({counted(hidden, 'branch', 'branches')} cut)"] * bool(
            hidden
        )
        supports = listed(brick.supported_by, 2) or "the ground"
        rows.append((f"{prefix}{each}", supports, brick.falls, " ".join(notes)))
    page.table(("brick", "rests on", "topples", ""), rows, left="<< <")
    leaves = sum(not tower.dominated[each] for each in tower.settled)
    hanging = sum(brick.falls for brick in tower.settled.values())
    cut = f"This is the part near brick {line}. " * (len(shown) <= len(tower.pile))
    page.say(
        f"{cut}A brick topples all that hang from it, however far down. So part 1 is the whole "
        f"tree's {counted(leaves, 'leaf', 'leaves')}, and part 2 is the sum of 'topples', "
        f"{hanging:,}."
    )


def _part_of_tree(tower: Tower, line: int) -> tuple[set[int], int]:
    """Return the nodes to draw and their root: all, or a brick's subtree and nearest ancestors."""
    if len(tower.pile) <= _BRANCH:
        return set(tower.dominated), GROUND
    ancestors = [line]
    while ancestors[-1] != GROUND and len(ancestors) <= _ANCESTORS:
        ancestors.append(tower.dominator_of[ancestors[-1]])
    branch = islice(
        bfs_reach(line, lambda each: reversed(tower.dominated[each])), _BRANCH - _ANCESTORS
    )
    return {*ancestors, *(each for each, _ in branch)}, ancestors[-1]


def _outline(
    tower: Tower, shown: set[int], node: int, prefix: str = "", indent: str = ""
) -> Iterator[tuple[int, str]]:
    """Yield a branch's nodes, each with the lines that lead to it."""
    yield node, prefix
    children = [child for child in tower.dominated[node] if child in shown]
    for child in children:
        fork, under = ("`-", "  ") if child == children[-1] else ("+-", "| ")
        yield from _outline(tower, shown, child, indent + fork, indent + under)


def _ends(brick: Brick) -> str:
    return "~".join(",".join(map(number, end)) for end in (brick[1:4], brick[4:]))


def _named(lines: Sequence[int]) -> str:
    return f"brick{'s' * (len(lines) > 1)} {listed(lines)}" if lines else "the ground"
