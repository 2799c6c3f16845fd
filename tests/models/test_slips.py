"""A slip in a typed LP file gives the clean file's model, or its line and its cause."""

import re
import warnings

import pytest

from unriddle import InputError
from unriddle._base.limits import Budget
from unriddle.engines.linear._formats import parse_problem, read_problem, write_problem
from unriddle.engines.linear._problem import Column, Problem, Row

CLEAN = """\
Maximize
 gain: 3 x + 2 y + chairs
Subject To
 c1: y - x <= 4
 c2: 3 x + 2 y + chairs + e1 <= 12
Bounds
 0 <= x <= 1
 0 <= y <= 1
 chairs <= 4
General
 x
Binary
 e1
End
"""
ARITHMETIC = "x/2 x/y x\xf72 x\xd73 x\xb7y x\xb2 \xbdx \uff13x |x| x. x; $x x,y abs(x) max(x,y)"
BOTH = "0 <= x <= 1\n 0 <= y <= 1"


def parse(text):
    return parse_problem(text, Budget())


@pytest.fixture
def read(tmp_path):
    def typed(old, new, encoding="utf-8"):
        assert old in CLEAN
        (tmp_path / "a.lp").write_text(CLEAN.replace(old, new, 1), encoding)
        with warnings.catch_warnings(action="ignore"):
            return read_problem(tmp_path / "a.lp")

    return typed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[("y - x", f"y{dash}x") for dash in "\u2010\u2011\u2012\u2013\u2014\u2212\uff0d"],
        *[("y - x", new) for new in ("y \u2013 x", "y\u2013 x", "y \u2014x", "y\u20131x")],
        *[("3 x", f"3{times}x") for times in ("\xd7", "\xb7", " \xd7 ", "\u22c5", "\u2217", "*")],
        ("3 x", "3(x)"),
        ("3 x", "3*(x)"),
        ("3 x", "30e\u20131 x"),
        ("3 x", "3 x\u200b\xad"),
        ("+ 2 y", "\uff0b 2 y"),
        ("x <= 4", "x\u22644"),
        ("chairs <= 4", "4\u2a7echairs"),
        ("chairs <= 4", "chairs \u2264 \u221e, chairs \u2264 4;"),
        ("+ chairs\n", "+ chairs,\n"),
        ("+ chairs\n", "+ chairs;\n"),
        ("<= 4\n", "<= 4, "),
        ("<= 12", "<= 12;"),
        (BOTH, "0 <= x,y <= 1"),
        (BOTH, "x, y >= 0\n x, y <= 1"),
    ],
)
def test_a_plain_meaning_is_taken(read, old, new):
    assert read(old, new) == parse(CLEAN)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_typeset_text_as_windows_saves_it(read, encoding):
    assert read("y - x <= 4", "y\u20131\xd7x\xa0<=\xa04", encoding) == parse(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("0 <= x <= 1", "X <= 4", 7, "'X' is in no row, nor the objective; is it 'x'?"),
        ("0 <= x <= 1", "\u0445 <= 4", 7, "is it 'x'?"),
        ("chairs <= 4", "chiars <= 4", 9, "is it 'chairs'?"),
        ("chairs <= 4", "chair <= 4", 9, "is it 'chairs'?"),
        ("General\n x", "General\n X", 11, "is it 'x'?"),
        ("\n e1", "\n e_1", 13, "is it 'e1'?"),
        ("\n e1", "\n e\u2081", 13, "is it 'e1'?"),
        ("Binary", "Free", 12, "is no section"),
        ("Binary", "Binery", 12, "is it 'binary'?"),
        ("General\n x", "General\n x // but not y", 11, "a comment starts with"),
        ("General\n x", "General\n x #not y", 11, "a comment starts with"),
        ("y - x", "y - X", 4, "'X' occurs only here; is it 'x'?"),
        ("c1: y - x", "c1 - x + y", 4, "needs a colon"),
        (BOTH, "0 <= x, y <= 1", 7, "unclear which bound"),
        (BOTH, "0 <= x,Y <= 1", 7, "is it 'y'?"),
        ("2 y +", "2 y, +", 2, "'y,' would be a new variable"),
        ("y - x", "y\u2013z", 4, "would be a new variable"),
        *[
            ("y - x", f"y - {slip}", 4, f"'{slip}' would be a new variable")
            for slip in ARITHMETIC.split()
        ],
        ("y - x", "y - 3 (x)", 4, "no parentheses"),
        ("y - x", "2(y - x)", 4, "no parentheses"),
        ("y - x", "y - (2x)", 4, "no parentheses"),
        ("x <= 4", "x!=4", 4, "'x!' would be"),
        ("y - x", "y - 2e1", 4, "put a space before 'e1'"),
    ],
)
def test_any_other_slip_is_named(read, old, new, line, cause):
    with pytest.raises(InputError, match=f"^line {line}: .*{re.escape(cause)}"):
        read(old, new)


INDEXED = "x(1,2) x(y) x(1)(2) x[1,2] x_(1,_'a') ship(x,y)_a"
MARKED = "x.1 x#1 x@y x$1 x' ~r_1 km/h a,b Nord\u2013S\xfcd box_3\xd74 \u6771\u4eac \U0001f34e"
NAMES = f"x y X x1 x_1 {INDEXED} {MARKED}".split()


@pytest.mark.filterwarnings("ignore:read .* as the name of one variable")
def test_names_that_tools_write_are_no_slips():
    terms, listed = " + 2 ".join(NAMES), "\n ".join(NAMES)
    bounds = "".join(f" 0 <= {name} <= 3\n" for name in NAMES)
    problem = parse(f"min\n {terms}\nst\n c: {terms} >= 1\nbounds\n{bounds}general\n {listed}\nend")
    assert problem.columns == [(name, 0, 3, True) for name in NAMES]


def test_a_dash_in_a_tools_file_is_never_taken_for_a_minus():
    text = "\\* routes *\\\nMinimize\n Paris + Paris\u2013Lyon\nSubject To\n c: Paris >= 1\nEnd\n"
    with pytest.warns(UserWarning, match="the name of one variable"):
        assert parse(text).costs == {0: 1, 1: 1}
    with pytest.raises(InputError, match="line 3"):
        parse(text.replace(">=", "+ Lyon >="))


def test_what_we_write_never_passes_for_a_slip(tmp_path):
    names = [*NAMES, "Y", "x,y", "y,", "y;", "x.", "(x)", "x/2", "|x|", "c1", "chairs", "chair"]
    names += ["abs(x)"]
    rows = [Row(f"c{at}", {at: 1}, 1, None) for at in range(len(names) - 1)]
    problem = Problem([Column(name) for name in names], rows, {0: 1})
    write_problem(problem, tmp_path / "a.lp")
    assert read_problem(tmp_path / "a.lp") == problem


@pytest.mark.parametrize("indent", ["", " "])
@pytest.mark.parametrize("name", ["ending", "End_x", "ENDOW"])
def test_a_file_cut_inside_a_name_that_starts_with_end(indent, name):
    lines = ["Maximize", f" x + {name}", "Subject To", " c: x <= 4", f" {name} + x <= 9"]
    lines += ["Bounds", f" {name} <= 3", "General", " x", f" {name}", "End"]
    text = "\n".join(lines).replace("\n ", "\n" + indent)
    for length in range(10, len(text)):
        with pytest.raises(InputError, match="cut short"):
            parse(text[:length])
    assert parse(text + "\n").columns[1] == (name, 0, 3, True)


@pytest.mark.parametrize("indent", ["", " "])
def test_a_file_cut_inside_a_label_that_starts_with_end(indent):
    with pytest.raises(InputError, match="cut short"):
        parse(f"Maximize\n{indent}x\nSubject To\n{indent}c: x <= 4\n{indent}end")


@pytest.mark.parametrize("end", ["End", "end", "END"])
def test_the_last_line_break_may_be_missing(end):
    text = CLEAN.replace("chairs", "endings")
    assert parse(text.replace("End\n", end)) == parse(text)
