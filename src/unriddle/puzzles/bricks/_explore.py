"""The bricks, with where the solver rests them and on what, for the page in `web`."""

from itertools import islice
from pathlib import Path

from unriddle._base.errors import printable
from unriddle._show.pages import counted
from unriddle._show.web_page import PageContent, require_fits
from unriddle.puzzles._request import Request
from unriddle.puzzles.bricks._parse import Brick, body, each_brick
from unriddle.puzzles.bricks._solve import BricksAnswer
from unriddle.puzzles.bricks._working import Tower

_MOST_BRICKS = 5_000
_MOST_COORDINATE = 1_000_000
_MOST_SIDE = 200
_MOST_AREA = 50_000
_LONGEST_TEXT = 300  # characters shown of a brick's line
_GOOD_FALLS = 25  # a chain reaction that fits the first view


def explore(request: Request[BricksAnswer]) -> PageContent:
    _require_small(list(islice(each_brick(request.text), _MOST_BRICKS + 1)))
    tower = Tower(request)
    picked = tower.asked_for() or tower.toppling_about(_GOOD_FALLS, 1)[0]
    places = {line: place for place, line in enumerate(tower.settled)}
    texts = {line.number: line.text for line in body(request.text).lines()}
    records = [
        (
            line,
            (x1, y1, z1),
            (x2 + 1, y2 + 1, z2 + 1),
            rest.z,
            [places[support] for support in rest.supported_by],
            places.get(tower.dominator_of[line], -1),
            rest.falls,
            printable(texts[line].expandtabs(1), _LONGEST_TEXT),
        )
        for (line, x1, y1, z1, x2, y2, z2), rest in zip(
            tower.given.values(), tower.settled.values(), strict=True
        )
    ]
    return PageContent(
        web=Path(__file__).with_name("web"),
        size=counted(len(records), "brick"),
        rules=(
            "Bricks fall straight down until they rest on the ground or on another. Part 1 counts "
            "those that could each be pulled out with nothing falling, and part 2 adds up how "
            "many others each would bring down."
        ),
        task="Pull the picked brick out, then drag the pile round and pick another.",
        answers=str(request.solve(request.budget())).splitlines(),
        data={"bricks": records, "picked": places[picked]},
    )


def _require_small(bricks: list[Brick]) -> None:
    require_fits(len(bricks), _MOST_BRICKS, "bricks")
    for line, *coordinates in bricks:
        require_fits(max(map(abs, coordinates)), _MOST_COORDINATE, "for a coordinate", line)
    _, x1, y1, _, x2, y2, _ = zip(*bricks, strict=True)
    require_fits(max(max(x2) - min(x1), max(y2) - min(y1)) + 1, _MOST_SIDE, "cubes across")
    area = sum((each.x2 - each.x1 + 1) * (each.y2 - each.y1 + 1) for each in bricks)
    require_fits(area, _MOST_AREA, "squares in all the bricks' bottoms")
