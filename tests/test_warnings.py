"""The library gives as a warning what the command prints as a note."""

import warnings

import pytest
from support import PUBLISHED, unriddle_command

import unriddle


@pytest.mark.parametrize("function", ["solve", "explain", "explore"])
@pytest.mark.parametrize("puzzle", PUBLISHED)
def test_a_note_is_one_warning_at_the_callers_line(function, puzzle):
    text = "My input\n" + PUBLISHED[puzzle]
    options = {"turns": [10]} if puzzle == "memory" else {}
    with pytest.warns(unriddle.UnriddleWarning) as caught:
        getattr(unriddle, function)(None, text, **options)
    [warning] = caught
    assert str(warning.message) == "skipped line 1 as a title: My input"
    assert warning.filename == __file__


@pytest.mark.parametrize("puzzle", PUBLISHED)
def test_a_clean_input_gives_no_warning(puzzle):
    with warnings.catch_warnings(action="error"):
        assert unriddle.solve(None, PUBLISHED[puzzle]).puzzle == puzzle


def test_a_doubt_can_be_made_an_error():
    refusal = pytest.raises(unriddle.UnriddleWarning, match="pasted twice")
    with warnings.catch_warnings(action="error"), refusal:
        unriddle.solve("factory", PUBLISHED["factory"] * 2)


def test_the_command_prints_the_note_and_no_warning():
    run = unriddle_command("solve", "marbles", "-", stdin="My input\n1 2 3\n")
    assert run.stderr == "unriddle: skipped line 1 as a title: My input\n"
