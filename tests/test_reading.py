"""Files as people save and paste them read as clean ones do, and damaged ones are refused."""

import gzip
import random
import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, unriddle_command

import unriddle
from unriddle._input import tidying

EACH_PUZZLE = pytest.mark.parametrize("puzzle", PUBLISHED)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
TITLES = ["My input", "Day 15", "Day 15 of 2020", "--- Day 22: Sand Slabs ---", "# Input 1", "---"]
TITLES += ["Advent of Code 2021, day 11", "Entr\xe9e (2025)", "AoC 2023-12-22", "input.txt:", "#"]
TITLES += ["# Day 11, 2021", "Day 10 (2025)", "# 2023-12-22", "--- 2020 ---", "Day 22 ~ Sand"]
TITLES += ["x1,y1,z1~x2,y2,z2", "Basket 1,Basket 2,Basket 3", "Parts 1, 2", "My input\n========"]


def said(puzzle, text):
    options = {"turns": [2020]} if puzzle == "memory" else {}
    return str(unriddle.solve(puzzle, text, **options))


def refusal(puzzle, text):
    with pytest.raises(unriddle.InputError) as caught:
        said(puzzle, text)
    return caught.value


@EACH_PUZZLE
def test_subclasses_of_str_and_bytes(puzzle):
    text = PUBLISHED[puzzle]
    for odd in type("Text", (str,), {})(text), type("Data", (bytes,), {})(text.encode()):
        assert said(puzzle, odd) == said(puzzle, text)


@EACH_PUZZLE
@given(
    titles=st.lists(st.sampled_from(TITLES), max_size=2),
    fence=st.sampled_from(["", "```", "```text", "~~~"]),
    space=st.sampled_from(["", " ", "\t", "\xa0", "    "]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n", "\n\n"]),
    last_end=st.booleans(),
    encoding=st.sampled_from(ENCODINGS),
)
def test_saved_forms(puzzle, titles, fence, space, line_end, last_end, encoding):
    rows = [re.sub("([,~])", rf"{space}\1{space}", row) for row in PUBLISHED[puzzle].splitlines()]
    lines = [*titles, fence, *(space + row + space for row in rows), fence[:3]]
    text = line_end.join(filter(None, lines)) + line_end * last_end
    assert said(puzzle, text.encode(encoding)) == said(puzzle, PUBLISHED[puzzle])


@EACH_PUZZLE
@pytest.mark.parametrize("title", [*TITLES, "\u7b2c15\u5929"])
def test_each_title_is_skipped(puzzle, title):
    assert said(puzzle, f"{title}\n{PUBLISHED[puzzle]}") == said(puzzle, PUBLISHED[puzzle])


@EACH_PUZZLE
@pytest.mark.parametrize(
    "form",
    ["```\n{}```", "```{}```", '```text title="in.txt"\n{}\n```', '"""{}"""', "{}\r\n\x1a\r\n"],
)
@pytest.mark.parametrize("line_end", ["\n", "\v", "\f"])
def test_wrapping_that_touches_the_data(puzzle, form, line_end):
    text = form.format(line_end.join(PUBLISHED[puzzle].splitlines()))
    assert said(puzzle, text) == said(puzzle, PUBLISHED[puzzle])


@pytest.mark.parametrize(
    ("puzzle", "old", "new"),
    [
        ("bricks", ",", ";"),
        ("bricks", ",", " "),
        ("bricks", ",", "\t"),
        ("bricks", ",", '","|"'),
        ("bricks", "~", ","),
        ("bricks", "~", " -> "),
        ("bricks", "~", "\t"),
        ("bricks", "~", ";"),
        ("bricks", "~", " - "),
        ("bricks", "~", "\uff5e"),
        ("bricks", "\n", "   <- A\n"),
        ("bricks", "\n", ",,\n,,,,\n"),
        ("bricks", "\n", "\u200b\u2028"),
        ("factory", ",", " "),
        ("factory", ") (", "),("),
        ("factory", " ", ""),
        ("factory", " ", "\n"),
        ("factory", "{", "\njoltage target: {"),
        ("marbles", " ", ","),
        ("marbles", "\n", ";\n"),
        ("marbles", " ", ".0;"),
        ("memory", ",", "\n"),
        ("memory", ",", ",\n"),
        ("memory", ",", " "),
        ("memory", "0,3,6", "Day 15, 2020\n0,3,6"),
        ("memory", "0,3,6", "[0, 3, 6]"),
        ("memory", "0,3,6", "[\n 0,\n 3,\n 6\n]"),
        ("memory", "0,3,6", '"0,3,6"'),
        ("memory", "0,3,6", "`0,3,6`"),
        ("memory", "0,3,6", "starts = [0, 3, 6];"),
        ("memory", "0,3,6", "0,3,6,"),
        ("memory", "0,3,6", "Start: 0\n3\n6"),
        ("memory", "0,3,6", "My input is `0,3,6`."),
        ("memory", "0,3,6", "Your puzzle input was 0,3,6."),
    ],
)
def test_other_spellings(puzzle, old, new):
    new, _, quote = new.partition("|")
    text = PUBLISHED[puzzle].replace(old, new)
    if quote:
        text = "\n".join(quote + line + quote for line in text.splitlines())
    assert said(puzzle, text) == said(puzzle, PUBLISHED[puzzle])


@EACH_PUZZLE
def test_no_slip_in_any_line_is_skipped(puzzle):
    lines = PUBLISHED[puzzle].splitlines()
    for number, line in enumerate(lines, 1):
        for column in range(len(line)):
            for slip in ("x", "O", "#x", "abc"):
                damaged = line[:column] + slip + line[column + 1 :]
                text = "\n".join([*lines[: number - 1], damaged, *lines[number:], lines[-1]])
                assert refusal(puzzle, text).line == number, damaged


@pytest.mark.parametrize(
    ("puzzle", "text", "line", "says"),
    [
        ("bricks", "1,0,1~1,2,1\n0,0,2~2,0", 2, "cut short"),
        ("bricks", "1,0,1~1,2,1\n0,0", 2, "cut short"),
        ("bricks", "1,0,1~1,2,1 <- A 0,0,2~2,0,2", 1, "more than one"),
        ("bricks", "1,0,1~1,2,1\nThanks!", 2, "expected a brick"),
        ("bricks", "# 1,0,1~1,2,1\n0,0,2~2,0,2", 1, "expected a brick"),
        ("bricks", "1,0,1~1,2,1 <- A 0,0,2,2,0,2", 1, "expected a brick"),
        ("bricks", "one,0,1\n0,0,2~2,0,2", 1, "not a whole number"),
        ("bricks", "1,0,1-1,2,1", 1, "not a whole number"),
        ("bricks", "2,0,6,12,1,3\n", 1, "looks like memory"),
        ("bricks", "Day 22\n0,0,1~2,0,1\n\n1,0,1~1,2,1", 4, "cube\n    1,0,1~1,2,1"),
        ("bricks", "0,0,0~0,0,1", 1, "ground"),
        ("bricks", "1,,1~1,2,1", 1, "missing"),
        ("factory", "[#] (0) {1}\n[#] (0) {1", 2, "cut short"),
        ("factory", "[#] (0)\n[#] (0) {1}", 1, "no {counters}"),
        ("factory", "[#] (0,0) {1}", 1, "twice"),
        ("factory", "[#] (1) {1}", 1, "beyond"),
        ("factory", "[#.] (0) {1}", 1, "2 lights but 1 counters"),
        ("factory", "[#] (0) {-1}", 1, "negative"),
        ("factory", "(0) {1} {2}", 1, "no machine before"),
        ("factory", "buttons (0)\n{1}", 1, "cannot read"),
        ("factory", "Buttons = [(0), (1)]\n{1,1}", 1, "only . and #"),
        ("factory", "[#] (0) {}", 1, "no counters"),
        ("marbles", "1,000 2,000 3,000", 1, "not a whole number"),
        ("marbles", "1.000 2.000 3.000", 1, "not a whole number"),
        ("marbles", "Day 6 7 11\n6 7 11", 1, "not a whole number"),
        ("marbles", "Part 1,2,3\n6 7 11", 1, "not a whole number"),
        ("marbles", "six 2020 11\n6 7 11", 1, "not a whole number"),
        ("marbles", "6 7 11\n15 18 3\n5 6", 3, "cut short"),
        ("memory", "0,3,", 1, "cut short"),
        ("memory", "zero\n3\n6", 1, "not a whole number"),
        ("memory", "5483143223\n2745854711\n5264556173", 1, "looks like octopus"),
        ("memory", "Your puzzle input is 0,3,6.\n\nAnswer:", 3, "not a whole number"),
        ("octopus", "abc1234\n1234567", 1, "not a digit"),
        ("memory", "1,000,000", 1, "thousands"),
        ("memory", "0,3,6\n1,3,2", 2, "second list"),
        ("memory", "[0,3,6", 1, "expected starting numbers"),
        ("memory", "0,3,\u0666", 1, "not a whole number"),
        ("memory", "O\n3\n6", 1, "not a whole number"),
        ("memory", "Day 15", 1, "only text"),
    ],
)
def test_a_damaged_record_is_named(puzzle, text, line, says):
    error = refusal(puzzle, text)
    assert error.line == line
    assert f"line {line}" in str(error)
    assert says in str(error)


@EACH_PUZZLE
@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n```\n```", "empty"),
        (b"Puzzle inputs differ by user.  Please log in to get your puzzle input.\n", "log in"),
        (b"\n<!DOCTYPE html>\n<html lang='en-us'>", "HTML"),
        (b"<div>Day 15</div>", "HTML"),
        (b"HTTP/2 200\n\n<html>", "HTML"),
        (b"404 Not Found", "404"),
        (b"404: Not Found", "404 Not Found"),
        (gzip.compress(b"0,3,6"), "gzip"),
        (random.Random(1).randbytes(500), "binary"),
        (b"\0" * 100, "binary"),
        ("0,3,6".encode("utf-16")[:-1], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_accidents_are_named(puzzle, data, says):
    assert says in str(refusal(puzzle, data))


@pytest.mark.parametrize(
    ("puzzle", "other"), [(a, b) for a in PUBLISHED for b in PUBLISHED if a != b != "memory"]
)
def test_another_puzzles_input_is_named(puzzle, other):
    assert f"looks like {other} input" in str(refusal(puzzle, PUBLISHED[other]))


def test_labelled_buttons_are_no_title():
    assert unriddle.solve("factory", "buttons = (0)\ntargets = {4}").part2 == 4


def test_one_odd_line_is_not_another_puzzle():
    assert "looks like" not in str(refusal("marbles", "2\n6 7 11\n15 18 3"))


@EACH_PUZZLE
def test_a_message_is_short_and_holds_no_controls(puzzle):
    message = str(refusal(puzzle, "1\x1b[2J\u202e" + "x" * 10**6))
    assert r"\x1b[2J" in message
    assert len(message) < 500
    assert message.replace("\n", "").isprintable()


@EACH_PUZZLE
def test_recognition(puzzle):
    for text in (PUBLISHED[puzzle], f"Day 1\n```\n{PUBLISHED[puzzle]}```".encode("utf-16")):
        assert unriddle.solve(None, text, part=1).puzzle == puzzle


@pytest.mark.parametrize("text", ["6,7,11\n15,18,3", "1 2 3 4", "?"])
def test_an_ambiguous_input_asks_for_the_name(text):
    assert "name it" in str(refusal(None, text))


def test_labelled_data_asks_for_the_name():
    assert "name the puzzle" in str(refusal(None, "Start: 0, 3, 6"))


@pytest.mark.parametrize("call", [unriddle.solve, unriddle.explain])
@EACH_PUZZLE
def test_an_input_is_decoded_once(puzzle, call):
    data = f"My input\n{PUBLISHED[puzzle]}".encode("utf-16")
    options = {"turns": [10]} if puzzle == "memory" else {}
    with patch.object(tidying, "decode", wraps=tidying.decode) as decode:
        call(None, data, **options)
    decode.assert_called_once_with(data)


def test_the_library_names_the_keyword_and_the_command_its_flag():
    with pytest.raises(unriddle.InputError, match=r"^turns must be"):
        unriddle.solve("memory", "0,3,6", turns=[0])
    said = unriddle_command("solve", "memory", "0,3,6", "--turn=0").stderr
    assert said.startswith("unriddle: --turn must be")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("start", ["\u0412\u0432\u043e\u0434\n", "\u7b2c22\u5929\n", "\u200b"])
def test_utf_16_that_starts_outside_latin_1_needs_its_mark(start, encoding):
    text = start + PUBLISHED["bricks"]
    answer = unriddle.solve("bricks", ("\ufeff" + text).encode(encoding))
    assert (answer.part1, answer.part2) == (5, 7)
    with pytest.raises(unriddle.InputError, match="save it as UTF-8"):
        unriddle.solve("bricks", text.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_file_of_only_a_byte_order_mark_is_empty(encoding, caplog):
    with pytest.raises(unriddle.InputError, match="empty"):
        unriddle.solve("bricks", "".encode(encoding))
    assert not caplog.records
