"""Inputs copied out of code and web pages, and valid inputs that are probably damaged."""

import csv
import html
import io
import json
import pprint
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED

import unriddle
from unriddle._base import feedback
from unriddle.puzzles import factory

EACH_PUZZLE = pytest.mark.parametrize("puzzle", PUBLISHED)
GRID = PUBLISHED["octopus"]


class Notes(feedback.Listener):
    def __init__(self):
        self.heard = []

    def note(self, text):
        self.heard.append(text)


def solved(puzzle, text, **options):
    """Return the answer as it is printed, and the notes."""
    if puzzle == "memory" or (puzzle is None and "0,3,6" in text):
        options["turns"] = [2020]
    notes = Notes()
    listening = feedback.listener.set(notes)
    try:
        return str(unriddle.solve(puzzle, text, **options)), "\n".join(notes.heard)
    finally:
        feedback.listener.reset(listening)


def refusal(puzzle, text):
    with pytest.raises(unriddle.InputError) as caught:
        solved(puzzle, text)
    return caught.value


def quoted(text, gap, end=""):
    return gap.join(f'"{line}{end}"' for line in text.splitlines())


COMMA, PLUS, ESCAPE = ", ", " +\n    ", "\\n"
REMARK = ',  # 1) it\'s "7"\n'
WRAPPINGS = {
    "sentence": lambda text: f"Your puzzle input is still {text}",
    "whole sentence": lambda text: f"Your puzzle input is still {text.strip()}.\n",
    "shell prompt": lambda text: f"$ cat day1.txt\n{text}",
    "Python prompt": lambda text: f">>> data\n{text!r}\n",
    "assigned at a prompt": lambda text: f">>> data = {text!r}\n",
    "f-string": lambda text: f'data = f"""{text}"""',
    "exported": lambda text: f"export default `{text}`;",
    "Rust array": lambda text: f"const ROWS: [&str; 10] = [{quoted(text, COMMA)}];",
    "OCaml": lambda text: f"let rows = [{quoted(text, '; ')}]",
    "remarks in a list": lambda text: f"rows = [\n{quoted(text, REMARK)}{REMARK}]",
    "label": lambda text: f"Input: {text}",
    "bare assignment": lambda text: f"data = {text}",
    "triple quotes": lambda text: f"data='''{text.strip()}'''\n",
    "raw and stripped": lambda text: f'# Day 1\nDATA: str = r"""\n{text}""".strip().split("\\n")',
    "commented": lambda text: f"// Day 1\nvar part1_input = `{text}` // mine\n",
    "continued": lambda text: f'text = textwrap.dedent("""\\\n{text}""")\n',
    "fenced code": lambda text: f'```python\ndata = """{text}"""\n```\n',
    "template": lambda text: f"const input = `{text.strip()}`;",
    "Go": lambda text: f"input := `\n{text}`",
    "Rust": lambda text: f'const INPUT: &\'static str = "\\\n{text}";',
    "Rust raw": lambda text: f'let input = r#"{text}"#;',
    "C++ raw": lambda text: f'std::string input = R"({text})";',
    "C#": lambda text: f'var input = @"{text}";',
    "shell": lambda text: f"INPUT=${text!r}",
    "a spreadsheet's cell": lambda text: f'"{text.strip()}"\r\n',
    "repr": repr,
    "repr of bytes": lambda text: repr(text.replace("\n", "\r\n").encode()),
    "JSON string": lambda text: json.dumps(text.strip()),
    "JSON object": lambda text: json.dumps({"input": text}, indent=2),
    "escaped twice": lambda text: repr(json.dumps(text)[1:-1]),
    "echoed": lambda text: text.replace("\n", "\\n"),
    "pretty string": lambda text: pprint.pformat(text, width=70),
    "Java": lambda text: f"String input = {quoted(text, PLUS, ESCAPE)};",
    "list": lambda text: str(text.splitlines()),
    "split": lambda text: str(text.split("\n")),
    "readlines": lambda text: f"lines = {text.splitlines(True)}",
    "tuple": lambda text: str(tuple(text.splitlines())),
    "JSON list": lambda text: json.dumps(text.splitlines(), indent=2),
    "pretty list": lambda text: "Day 1\n" + pprint.pformat(text.splitlines()),
    "NumPy": lambda text: str(np.array(text.splitlines())),
    "NumPy repr": lambda text: repr(np.array(text.splitlines())),
    "vec": lambda text: f"let rows = vec![{quoted(text, COMMA)},];",
    "Go list": lambda text: f"rows := []string{{{quoted(text, COMMA)}}}",
    "Java list": lambda text: f"String[] rows = new String[] {{{quoted(text, COMMA)}}};",
    "R": lambda text: f"rows <- c({quoted(text, COMMA)})",
    "Chrome": lambda text: (
        '<!-- saved from url=(0017)https://example/ -->\n<html><head><meta name="color-scheme">'
        f'</head><body><pre style="white-space: pre-wrap;">{text}</pre><div></div></body></html>'
    ),
    "page": lambda text: (
        "<!DOCTYPE html><title>input</title><style>pre {}</style>\n<h1>Day 1</h1>\n<PRE><code>\n"
        + html.escape(text).replace("\n", "<br>").replace(" ", "&nbsp;")
        + "</code></PRE>"
    ),
}


@EACH_PUZZLE
@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_one_unwrapping_serves_every_puzzle(puzzle, wrap):
    text = wrap(PUBLISHED[puzzle])
    answer, notes = solved(puzzle, text)
    assert answer == solved(puzzle, PUBLISHED[puzzle])[0]
    assert "read as" not in notes
    assert solved(None, text)[0] == answer


@pytest.mark.parametrize("puzzle", ["factory", "marbles", "bricks"])
def test_a_list_of_whole_records_needs_no_brackets(puzzle):
    text = quoted(PUBLISHED[puzzle], COMMA)
    assert solved(puzzle, text) == solved(puzzle, PUBLISHED[puzzle])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Day 22\nrows = [\n\n  '0,0,1~0,0,1',\n\n  '0,0,2~0,0,2',\n]", [4, 6]),
        ("Day 22\n\ndata = '''\n0,0,1~0,0,1\n\n0,0,2~0,0,2'''", [4, 6]),
        ("Day 22\n['0,0,1~0,0,1', '0,0,2~0,0,2']", [2, 3]),
        ("Day 22\n\n```\n0,0,1~0,0,1\n0,0,2~0,0,2\n```\n\n", [4, 5]),
    ],
)
def test_a_record_keeps_its_line_where_it_can(text, lines):
    assert [brick.line for brick in unriddle.solve("bricks", text).bricks] == lines


@pytest.mark.parametrize("puzzle", ["octopus", "marbles", "bricks", "memory"])
@pytest.mark.parametrize("style", ["%.18e", "%f", "%.2e", "%.1f", "%g", "%4d"])
@pytest.mark.parametrize("gap", [" ", ","])
def test_numbers_as_savetxt_writes_them(puzzle, style, gap):
    number = r"\d" if puzzle == "octopus" else r"\d+"
    rows = [list(map(int, re.findall(number, line))) for line in PUBLISHED[puzzle].splitlines()]
    np.savetxt(file := io.StringIO(), rows, style, gap, header="my input")
    assert solved(puzzle, file.getvalue())[0] == solved(puzzle, PUBLISHED[puzzle])[0]


@pytest.mark.parametrize(
    ("puzzle", "text", "says"),
    [
        ("octopus", GRID.replace("\n", ""), "1x100 grid, but its line ends may have been lost"),
        ("octopus", "\n".join(GRID.replace("\n", "")), "100x1 grid"),
        ("octopus", GRID.replace("\n", "") * 2, "1x200 grid"),
        ("octopus", "".join(f"{row}{row}\n" for row in GRID.split()), "10x20.*twice"),
        ("octopus", GRID[:66] * 2, "12x10.*twice"),
        ("octopus", GRID * 2, "20x10 grid, but its first 10 rows repeat"),
        ("octopus", "\n".join([GRID] * 3), "pasted 3 times"),
        ("octopus", "11111\n19991\n19191\n19991\n11111\n" * 2, "10x5 grid"),
        ("octopus", "\n".join(map(",".join, ["0123456789", *GRID.split()])), "11x10.*header"),
        ("octopus", "\n".join(f"{n}{row}" for n, row in enumerate(GRID.split())), "10x11.*row n"),
        ("octopus", GRID[11:], "9x10.*no row was lost"),
        ("marbles", "1 6 7 11\n2 15 18 3\n", "2 cases of 4 baskets.*case numbers"),
        ("marbles", "0,1,2\n6,7,11\n", "2 cases of 3 baskets.*header"),
        ("marbles", "6 7 11 15 18 3", "1 case of 6 baskets.*line ends"),
        ("marbles", PUBLISHED["marbles"] * 2, "6 cases.*twice"),
        ("marbles", "1 000 3 000", "line 1: 1 000 is read as two numbers"),
        ("memory", "0,3,1,000", "1,000 is read as two numbers"),
        ("factory", PUBLISHED["factory"] * 2, "6 machines.*twice"),
        ("factory", "Day 10\n" + "\n".join([PUBLISHED["factory"]] * 2), "6 machines.*twice"),
    ],
)
def test_a_valid_input_that_is_probably_damaged_gets_a_note(puzzle, text, says):
    assert re.search(says, solved(puzzle, text, part=None if puzzle == "memory" else 1)[1])


@EACH_PUZZLE
def test_a_sound_input_gets_no_note(puzzle):
    for text in PUBLISHED[puzzle], *(unriddle.generate(puzzle, seed=seed) for seed in range(5)):
        assert solved(puzzle, text)[1] == ""


def test_a_given_shape_leaves_no_doubt():
    assert solved("octopus", GRID.replace("\n", ""), shape="10x10") == solved("octopus", GRID)


@EACH_PUZZLE
@pytest.mark.parametrize("answers", ["3\n", "1656\n195\n"])
@pytest.mark.parametrize("named", [True, False])
def test_answers_above_the_input_take_the_blame(puzzle, answers, named):
    error = refusal(puzzle if named else None, answers + PUBLISHED[puzzle])
    assert error.line == 1
    assert "if it is an answer" in str(error)


@pytest.mark.parametrize(
    ("puzzle", "text", "says"),
    [
        ("marbles", "1,000 2,000 3,000", "'1,000'.* thousands, write 1000"),
        ("marbles", "6 7 1,234,567", "thousands, write 1234567"),
        ("marbles", '"1,200","2,400","3"', "thousands"),
        ("marbles", "1.200;2.400;3", "thousands"),
        ("marbles", "1'200 3 3", "thousands"),
        ("marbles", "1.2E+11 3 3", "lost digits"),
        ("marbles", "1.000000000000000000e+18 3 3", "lost digits"),
        ("marbles", "1.500000000000000000e+00 3 3", "not a whole number"),
        ("bricks", "0,0,1,000~0,0,1,000", "thousands"),
        ("factory", "[.#] (0) (1) {1,000,5}", "thousands"),
        ("bricks", "['0,0,1~0,0,1', '0,0,2~0,0,2'", "list is never closed"),
        ("bricks", "['0,0,1~0,0,1', '0,0,2~0,0,2", "list is never closed"),
        ("marbles", '"6 7 11\\n15 18 3', "string is never closed"),
        ("marbles", 'data = "6 7 11\\n15 18 3"\nprint(data)', "line 3: 'print"),
        ("memory", '0\n3\n6\nmine = "436"', "line 4"),
        ("octopus", GRID.replace("\n", " "), "a line of its own"),
        ("octopus", GRID.strip() + GRID, "line end lost"),
        ("octopus", ",0,1,2\n0,5,4,8\n1,2,7,4\n", "index=False"),
        (None, "(5, 7)\n" + PUBLISHED["bricks"], "line 1: .*if it is an answer"),
        ("factory", "7 33\n" + PUBLISHED["factory"], "line 1: .*if it is an answer"),
        (None, PUBLISHED["bricks"] + "5\n7\n", "(?s)line 8: .*is an answer"),
        (None, GRID + "1656\n195\n", "line 11: .*is an answer"),
        ("memory", "0,3,6\n436\n", "(?s)line 2: .*is an answer"),
        ("bricks", PUBLISHED["bricks"] * 2, "pasted twice"),
        ("marbles", '"1 234 567","2 345 678","3 456 789"', "line 1"),
        ("marbles", "$ 6 7 11\n15 18 3", "line 1"),
        ("marbles", ">>> 6 7 11\n15 18 3", "line 1"),
        ("marbles", '["6 7 11",\n# "15 18 3",\n"5 6 7"]', "line 1"),
        ("marbles", "1: 6 7 11", "numbers the line"),
        ("marbles", ",a,b,c\n0,6,7,11", "index=False"),
        ("octopus", "10 10\n" + GRID, "gives the size"),
        ("memory", "<p>For example:</p><pre>0,3,6</pre>", "HTML page, not"),
        ("memory", "<pre>0,3,6</pre><pre>1,3,2</pre>", "HTML page, not"),
        ("memory", "<html><pre>0,3,6", "cut short"),
        ("memory", "<html><pre>Please log in to get your puzzle input.</pre>", "'please log in'"),
        ("memory", ("\u5929" * 9 + "\n0,3,6\n").encode("utf-16-le"), "save it as UTF-8"),
    ],
)
def test_the_message_names_the_cause(puzzle, text, says):
    assert re.search(says, str(refusal(puzzle, text)))


MACHINES = unriddle.generate("factory", seed=1, size=6).splitlines()
ODD_FORMS = [
    lambda line: line,
    lambda line: line,
    lambda line: f"\n{line}\r",
    lambda line: line.replace(",", ", "),
    lambda line: line.replace(" {", "\njoltage: {"),
    lambda line: f"Machine:\n{line}",
]


@given(
    forms=st.lists(st.sampled_from(ODD_FORMS), min_size=6, max_size=6),
    title=st.sampled_from(["", "Day 10\n"]),
    part=st.sampled_from([None, 1, 2]),
)
def test_machines_that_the_kernel_declines_mix_with_its_own(forms, title, part):
    text = title + "\n".join(form(line) for form, line in zip(forms, MACHINES, strict=True))
    got, clean = (
        unriddle.solve("factory", each, part=part) for each in (text, "\n".join(MACHINES))
    )
    assert (got.part1, got.part2, got.status) == (clean.part1, clean.part2, clean.status)
    assert [each[1:] for each in got.machines] == [each[1:] for each in clean.machines]
    assert [each.line for each in got.machines] == [each.line for each in factory.parse(text)]


CELLS = {  # how a spreadsheet's user may cut a record
    "factory": [r"\n", ",", " "],
    "bricks": [r"\n", ",", "~", "[,~]"],
    "octopus": [r"\n", r"\B"],
    "marbles": [r"\n", " "],
    "memory": [r"\n", ","],
}


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(("puzzle", "cut"), [(name, cut) for name in CELLS for cut in CELLS[name]])
def test_a_spreadsheets_csv_reads_as_the_clean_file(puzzle, cut, delimiter, quoting):
    def totals(text):
        answer = unriddle.solve(puzzle, text, **({} if puzzle == "marbles" else {"part": 1}))
        return [case.moves for case in answer.cases] if puzzle == "marbles" else answer.part1

    rows = [re.split(cut, line) for line in PUBLISHED[puzzle].splitlines()]
    padded = [[*row, ""] for row in [["My", "input"], *rows, [""]]]
    for table in (rows, padded):
        saved = io.StringIO()
        csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows(table)
        assert totals(saved.getvalue()) == totals(PUBLISHED[puzzle])


@pytest.mark.parametrize(
    "row", ['"1,000","2,000"', '"1,5",2,3', '"6 7 11"\t"15 18 3"', '"6"\t""\t"7"', '"1 000","2"']
)
def test_quoted_cells_never_run_together(row):
    with pytest.raises(unriddle.InputError, match="line 1"):
        unriddle.solve("marbles", row)
