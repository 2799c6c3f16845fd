import json
import pprint

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED

from unriddle import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle.puzzles.octopus import parse
from unriddle.puzzles.octopus._parse import _clean, _tolerant

TEXT = PUBLISHED["octopus"]
ROWS = TEXT.split()
CELLS = [list(map(int, row)) for row in ROWS]

PASTES = {
    "no last line end": TEXT.strip(),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "UTF-16": TEXT.encode("utf-16"),
    **{f"apart by {gap!r}": "\n".join(map(gap.join, ROWS)) for gap in (" ", ",", ", ", "\t", ";")},
    "table": "\n".join(f"| {' | '.join(row)} |" for row in ROWS),
    "rows end in commas": ",\n".join(ROWS),
    "list": str(CELLS),
    "pretty list": pprint.pformat(CELLS),
    "JSON": json.dumps(CELLS, indent=2),
    "a list a line": "\n".join(map(str, CELLS)),
    "tuples": str(tuple(map(tuple, CELLS))),
    "assignment": "grid = [\n" + "".join(f"    {row},\n" for row in CELLS) + "]",
    "C": "int grid[10][10] = " + str(CELLS).replace("[", "{").replace("]", "}") + ";",
    "NumPy": str(np.array(CELLS)),
    "NumPy repr": repr(np.array(CELLS, "int8")),
    "NumPy floats": str(np.array(CELLS, float)),
    "strings": str(ROWS),
    "JSON strings": json.dumps(ROWS, indent=2),
    "pretty strings": pprint.pformat(ROWS),
    "characters": str(list(map(list, ROWS))),
    **{
        title: f"{title}\n{TEXT}"
        for title in (
            "Day 11",
            "Day 11, 2021",
            "--- Day 11: Dumbo Octopus ---",
            "Advent of Code 2021 day 11 (part 2)",
            "# Grid, 10x10",
            "Input:",
            "input11.txt",
            "Before any steps:",
        )
    },
}


@pytest.mark.parametrize("text", PASTES.values(), ids=PASTES)
def test_pastes_read_as_the_clean_file(text):
    assert parse(text).tolist() == CELLS


@pytest.mark.parametrize("spell", [str, repr, lambda array: str(array.tolist())])
@pytest.mark.parametrize("shape", [(1, 1), (3, 1), (1, 90), (2, 3, 4), (1, 1, 2), (2, 1, 2, 3)])
def test_nesting_gives_the_shape(shape, spell):
    cells = np.arange(np.prod(shape)).reshape(shape)
    assert parse(spell(cells), base=100).tolist() == cells.tolist()


def test_digits_are_cells_at_any_base_unless_set_apart():
    assert parse("12\n3 14", base=20).tolist() == [[1, 2], [3, 14]]


def test_a_shape_takes_the_cells_in_order():
    assert parse("123\n4\n\n5678", shape="2x2x2").tolist() == [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
    with pytest.raises(InputError, match="has 3 cells, but shape='2x2' needs 4"):
        parse("123", shape="2x2")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x483143223\n" + TEXT, 1, "'x' is not a digit"),
        ("abc3143223\n" + TEXT, 1, "'a' is not a digit"),
        ("#483143223\n" + TEXT, 1, "'#' is not a digit"),
        ("Answer = 5483143223\n" + TEXT, 1, "not a whole number"),
        ("nan,4,8\n1,2,3", 1, "not a whole number"),
        ("one 4 8\n1 2 3", 1, "not a whole number"),
        ("548314322\n" + TEXT, 1, "expected 10 cells, as on line 2"),
        (TEXT[:-4], 10, "cut short"),
        (TEXT + "Thanks!", 11, "'T' is not a digit"),
        ("12\n1\u0663", 2, "not a digit"),
        ("1 2\n3 -4", 2, "negative"),
        ("1 2\n3 10", 2, "expected 0 to 9"),
        ("1,,2", 1, "missing"),
        ("[[1,2],\n[3,4]", 2, "cut short"),
        ("[[1,2],\n[3]]", 2, "expected 2 cells"),
        ("[[1,2],\n3]", 2, "equal depth"),
        ("[[1,2],\n[[3,4]]]", 2, "equal depth"),
        ("[[1,2],\n[3,4]]]", 2, "cannot read"),
        ("[[1,2],\n[3,4)]", 2, "cannot read"),
        ("[[1,2],,[3,4]]", 1, "missing"),
        ("[[1,2],[3\n4,]] 5", 2, "cannot read"),
        ("[[[1],[2]],\n[[3]]]", 2, "expected 2 items"),
        ("[[1 2 ... 3]]", 1, "not a whole number"),
        ("[]", 1, "no cells"),
    ],
)
def test_damage_is_named_by_its_line(text, line, words):
    with pytest.raises(InputError, match=words) as error:
        parse(text)
    assert error.value.line == line


def test_lists_that_nest_too_deep_are_past_a_limit():
    with pytest.raises(LimitError, match="line 1: too many brackets"):
        parse("[" * 10_000)


@given(st.text("0129\n\r", max_size=14), st.sampled_from([2, 10, 300]))
def test_the_clean_route_agrees_with_the_tolerant_one(text, base):
    if clean := _clean(text.encode(), base, Budget()):
        cells, shape = _tolerant(Text(text), base, rectangular=True)
        assert (list(clean[0]), clean[1]) == (list(cells), shape)


@given(st.sampled_from([text for text in PASTES.values() if isinstance(text, str)]), st.data())
def test_one_slip_never_loses_or_adds_a_row(text, data):
    at = data.draw(st.integers(0, len(text) - 1))
    slip = data.draw(st.sampled_from(["", *"x7,.[]('\n -"]))
    try:
        grid = parse(text[:at] + slip + text[at + 1 :])
    except InputError:
        return
    assert sum(a != b for a, b in zip(grid.cells, np.ravel(CELLS), strict=True)) <= 1
