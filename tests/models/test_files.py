"""LP and MPS files are read exactly, or refused with the line and the cause."""

import gzip
import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from awkward import KEYWORDS, ODD, THIRDS, awkward_problem

from unriddle import InputError, LimitError
from unriddle._base import feedback
from unriddle._base.limits import Budget
from unriddle._cli import main
from unriddle.engines.linear import Model
from unriddle.engines.linear._formats import parse_problem, read_problem, write_problem
from unriddle.engines.linear._formats._write import lp_lines, mps_lines
from unriddle.engines.linear._problem import Column, Problem, Row

LP = """\
\\ a comment
Maximize
 gain: 3 a + 0.1 b - c + 4
Subject To
 room: 2 a + b <= 7.25
 both: -1 <= a - c <= 1e2
 tie: b + c = 1
Bounds
 b <= 1.5
 c free
General
 a
End
"""
MPS = """\
NAME          plan
OBJSENSE
    MAX
ROWS
 N  gain
 L  room
 G  both
 E  tie
COLUMNS
    m         'MARKER'                 'INTORG'
    a         gain                 3   room                 2
    a         both                 1
    m         'MARKER'                 'INTEND'
    b         gain                .1   room                 1
    b         tie                  1
    c         gain                -1   both               -1.
    c         tie                  1
RHS
    rhs       gain                -4   room              7.25
    rhs       both                -1   tie                  1
RANGES
    rng       both          1.01E+02
BOUNDS
 PL bnd       a
 UP bnd       b                  1.5
 FR bnd       c
ENDATA
"""
WITHOUT_SENSE = MPS.replace("OBJSENSE\n    MAX\n", "").replace("gain                -4", "")
PLAN = Problem(
    [Column("a", 0, None, True), Column("b", 0, Fraction(3, 2)), Column("c", None, None)],
    [
        Row("room", {0: 2, 1: 1}, None, Fraction(29, 4)),
        Row("both", {0: 1, 2: -1}, -1, 100),
        Row("tie", {1: 1, 2: 1}, 1, 1),
    ],
    {0: 3, 1: Fraction(1, 10), 2: -1},
    4,
    True,
)


def parse(text):
    return parse_problem(text, Budget())


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


@pytest.fixture(autouse=True)
def notes():
    heard = []
    listener = feedback.Listener()
    listener.note = heard.append
    token = feedback.listener.set(listener)
    yield heard
    feedback.listener.reset(token)


@pytest.mark.parametrize("text", [LP, MPS], ids=["lp", "mps"])
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \n\n").encode("utf-16"),
        lambda text: re.sub(" +", "\t", text).rstrip().encode(),
        lambda text: re.sub("(?m)^ +", "", text).encode(),
        lambda text: re.sub("(?m)^", "    ", text).encode(),
        lambda text: text.replace(" ", "\u00a0").replace("-", "\u2212").encode(),
    ],
)
def test_a_file_however_it_is_saved(tmp_path, text, saved):
    (tmp_path / "model").write_bytes(saved(text))
    assert read_problem(tmp_path / "model") == PLAN


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (LP, "Maximize\n gain:", "MAX"),
        (LP, "Subject To\n", "s.t. "),
        (LP, "Subject To", "subject to:"),
        (LP, "2 a + b <= 7.25", "\n+2\na\n+ 1 b\n=<\n+725e-2"),
        (LP, "2 a + b <= 7.25\n", "a+b+a+1<8.25"),
        (LP, "2 a + b <= 7.25", "29/4 >= 2*a - -b"),
        (LP, "2 a + b <= 7.25", "-inf <= 2a + b + 0 c <= 7.25"),
        (LP, "-1 <= a - c <= 1e2", "100 >= a - c >= - 1"),
        (LP, "b <= 1.5", "1.5 >= b"),
        (LP, "b <= 1.5", "+-0.0 <= b <= +1.5"),
        (LP, "<= a - c <= 1e2", "<= +1 a\n+-1.0 c\n<= --100"),
        (LP, "c free", "-Infinity <= c <= +INF"),
        (LP, "c free", "c >= -1e30 c <= 1e+100"),
        (LP, "General", "bin\nsemi\nintegers"),
        (LP, "General\n a", "General\n a, a;"),
        (LP, "+ 4", "\n\\* constant term = 4 *\\"),
        (MPS, "OBJSENSE\n    MAX", "OBJSENSE MAXIMIZE"),
        (MPS, "b         tie", "          tie"),
        (MPS, "    b         tie                  1", "\t\ttie 1 $ a comment"),
        (MPS, "b         tie                  1", "b tie .25 tie .75\n b both 2 both -2"),
        (MPS, "    a         both", "*a both 7\n  * both 7\n\n    a         both"),
        (MPS, "OBJSENSE\n    MAX", "*SENSE:Maximize"),
        (MPS, "NAME          plan\nOBJSENSE\n    MAX", "OBJSENSE\nMAX\nNAME"),
        (MPS, "    rhs       both", "              both"),
        (MPS, " FR bnd       c", " MI c\n UP c 1.797693e+308"),
        (MPS, " PL bnd       a", " LI bnd a 0"),
        (MPS, "b         tie                  1", "b tie 1D0 $ a comment"),
        (MPS, "RANGES\n    rng", "RANGES\nRANGES"),
    ],
)
def test_other_ways_to_say_the_same(text, old, new):
    assert parse(changed(text, old, new)) == PLAN


def test_mps_in_lower_case():
    assert parse(MPS.lower()) == PLAN
    assert parse(changed(MPS, "OBJSENSE\n    MAX", "*SENSE:Maximize").lower()) == PLAN


@pytest.mark.parametrize("line", [" UP bnd d 4", " UI bnd d 4", " FR bnd d", " BV bnd d 1"])
def test_a_column_named_only_in_bounds(notes, line):
    problem = parse(changed(MPS, "ENDATA", f"{line}\nENDATA"))
    sides = {"UP": (0, 4, False), "UI": (0, 4, True), "FR": (None, None, False), "BV": (0, 1, True)}
    assert problem.columns == [*PLAN.columns, ("d", *sides[line[1:3]])]
    assert notes == ["'d' is named only in BOUNDS"]


@pytest.mark.parametrize("text", [LP, MPS], ids=["lp", "mps"])
@pytest.mark.parametrize("word", ["1e20", "1E+20", "5e25"])
def test_a_bound_that_others_take_for_infinity(notes, text, word):
    assert parse(changed(text, "1.5", word)).columns[1].upper == Fraction(word)
    assert len(notes) == 1
    assert "read it as no bound" in notes[0]


def test_the_sense_can_be_stated(tmp_path, notes):
    path = tmp_path / "plan.mps"
    path.write_text("* Problem: plan\n* Format:     Free MPS\n" + WITHOUT_SENSE)
    assert Model.read(path, maximize=True).optimize().objective == Fraction(75, 8)
    assert Model.read(path, maximize=False).optimize().objective == -1
    assert not notes
    Model.read(path)
    assert re.search("GLPK.* pass maximize=True", notes.pop())
    assert not parse_problem(LP, Budget(), False).maximize
    assert notes == ["the file says to maximise; that is overridden"]


def test_the_commands_take_the_sense(tmp_path, capsys):
    model, proof = str(tmp_path / "plan.mps"), str(tmp_path / "plan.vipr")
    (tmp_path / "plan.mps").write_text(WITHOUT_SENSE)
    assert main(["optimize", model, "--maximize", "--certificate", proof]) == 0
    assert "Objective: 9.375" in capsys.readouterr().out
    assert [main(["verify", model, proof, flag]) for flag in ("--maximize", "--minimize")] == [0, 1]


def test_numbers_are_what_python_takes_them_for():
    dice = Random(0)
    for _ in range(500):
        word = dice.choice(["", "-", "+"]) + dice.choice(["0", "12", "50", "007"])
        word += dice.choice(["", ".", ".0", ".25", ".300", "/6", f".{dice.getrandbits(70)}"])
        word += dice.choice(["", "e2", "E-03", "e+0"]) * ("/" not in word)
        for side in (parse(changed(text, "7.25", word)).rows[0].upper for text in (LP, MPS)):
            assert (str(side), hash(side)) == (str(Fraction(word)), hash(Fraction(word)))
            assert isinstance(side, int) == (side.denominator == 1)


def test_a_long_sum_is_the_same_whole_or_term_by_term():
    dice = Random(0)
    weights = [dice.choice(["1", "-2.5", "1e-05", "-3E+2"]) for _ in range(12_000)]
    wanted = {at: Fraction(word) for at, word in enumerate(weights)}
    for times in (" ", " * "):
        text = "\n".join(f"+ {word}{times}x{at}" for at, word in enumerate(weights))
        problem = parse(f"min\n{text} + 3\nst\n{text} + x0 >= 1\nend")
        assert (problem.costs, problem.constant) == (wanted, 3)
        assert problem.rows[0].terms == wanted | {0: wanted[0] + 1}


def test_fixed_mps_has_spaces_in_names():
    problem = parse(MPS.replace("room", "r 1 ").replace(" b  ", " b 2"))
    assert (problem.rows[0].name, problem.columns[1].name) == ("r 1", "b 2")
    assert [row[1:] for row in problem.rows] == [row[1:] for row in PLAN.rows]


@pytest.mark.parametrize(
    ("kind", "width", "sides"),
    [("E", 2, (5, 7)), ("E", -2, (3, 5)), ("L", -2, (3, 5)), ("G", -2, (5, 7)), ("E", 0, (5, 5))],
)
def test_ranges(kind, width, sides):
    text = f"ROWS\n {kind} r\nCOLUMNS\n x r 1\nRHS\n b r 5\nRANGES\n b r {width}\nENDATA"
    assert parse(text).rows[0][2:] == sides


def test_defaults_that_solvers_disagree_on(notes):
    assert parse(changed(MPS, " PL bnd       a\n", "")).columns[0][1:3] == (0, 1)
    assert "'a' has no bounds, so it is 0 or 1" in notes.pop()
    assert parse(changed(MPS, "PL bnd       a", "LO bnd a 2")).columns[0][1:3] == (2, None)
    assert parse(changed(MPS, "FR bnd       c", "UP bnd c -3\n LO bnd c 0")).columns[2][1:3] == (
        0,
        -3,
    )
    assert not notes
    assert parse(changed(MPS, " 1.5", "-1.5")).columns[1].lower is None
    assert "minus infinity" in notes[-1]
    assert parse(changed(LP, " 1.5", "-1.5")).columns[1].lower == 0
    assert "lower bound is 0" in notes[-1]


def test_only_the_stand_ins_for_infinity_are_no_bound():
    for word, upper in [
        ("1e30", None),
        ("1e20", 10**20),
        ("1" + "0" * 30, 10**30),
        ("2e30", 2 * 10**30),
    ]:
        assert parse(changed(LP, "1.5", word)).columns[1].upper == upper
    assert parse(changed(LP, "<= 1.5", ">= 1e30")).columns[1].lower == 10**30


def test_names_stay_as_written_and_rows_get_their_own(tmp_path):
    names = ["x[1,-2]", "Nord\u2013S\u00fcd", "x\uff11", "x1", "a.b(c)"]
    text = f"min\n{' + '.join(names)}\nst\nR2: x1 > 0\nx1 > 1\nR2: x1 > 2\nmy row: 0 >= 1\nend"
    (tmp_path / "a").write_text(text, "utf-8")
    problem = read_problem(tmp_path / "a")
    assert [column.name for column in problem.columns] == names
    assert [row.name for row in problem.rows] == ["R2", "R2_", "R2#3", "my row"]
    assert problem.rows[3][1:] == ({}, 1, None)


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "cause"),
    [
        (LP, "+ 4", "+ [ a^2 ] / 2", 3, "quadratic terms"),
        (LP, "2 a + b", "a * b", 5, "quadratic terms"),
        (LP, "2 a + b", "a^2", 5, "quadratic terms"),
        (LP, "2 a + b", "[ a * b ]", 5, "quadratic terms"),
        (LP, "b + c = 1", "S1:: a:1 b:2", 7, "section headed SOS"),
        (LP, "Bounds", "Lazy Constraints\n a < 1\nBounds", 8, "lazy constraints"),
        (LP, "End", "General Constraints\n g: a = MAX ( b , c )\nEnd", 13, "general constraints"),
        (LP, "Maximize", "Maximize multi-objectives", 2, "multiple objectives"),
        (LP, "Subject To", "Minimize\n a\nSubject To", 4, "multiple objectives"),
        (LP, "Subject To\n", "", 4, "expected Subject To"),
        (LP, "Maximize", "Maximze", 2, "expected Minimize or Maximize"),
        (LP, "Maximize", "max: 3x;", 2, "lp_solve"),
        (LP, "2 a + b", "2 a b", 5, "not 'b'"),
        (LP, "2 a + b", "2 a + ", 5, "a term after the sign"),
        (LP, "2 a + b", "2,5 a + b", 5, "comma"),
        (LP, "2 a + b", "2 a + 1,000", 5, "comma"),
        (LP, "2 a + b", "2 a + 1/0", 5, "'1/0' is not a number"),
        (LP, "2 a + b", "2 (a + b)", 5, "no parentheses"),
        (LP, "2 a + b", "a * 2 + b", 5, "and then its variable"),
        (LP, "7.25", "7,25", 5, "comma"),
        (LP, "7.25", "7.25 c", 5, "variables on the left"),
        (LP, "7.25", "c", 5, "variables on the left"),
        (LP, "7.25", "nan", 5, "a number on the right"),
        (LP, "7.25", "-inf", 5, "no value can meet"),
        (LP, " <= 7.25", "", 5, "a relation"),
        (LP, "c <= 1e2", "c >= 1e2", 6, "two relations"),
        (LP, "b <= 1.5", "b <= 1.5 a", 9, "a relation or 'free'"),
        (LP, "b <= 1.5", "b + a <= 1.5", 9, "a relation or 'free'"),
        (LP, "End\n", "End\nmin\n", 14, "after End"),
        (MPS, "ENDATA", "QUADOBJ\n a a 1\nENDATA", 27, "quadratic terms"),
        (MPS, "ENDATA", "ENDATA\nNAME q\nQSECTION gain\n a a 1\nENDATA", 29, "quadratic terms"),
        (MPS, " N  gain", " N  gain 2 1 0 0", 5, "multiple objectives"),
        (MPS, "    MAX", "    MOST", 3, "MAX or MIN"),
        (MPS, "    MAX\n", "", 3, "MAX or MIN"),
        (MPS, " E  tie", " E  both", 8, "declared twice"),
        (MPS, "a         both", "a         bath", 12, "'bath' is not declared"),
        (MPS, "7.25", "7,25", 19, "'7,25' is not a number"),
        (MPS, "7.25", " nan", 19, "'nan' is not a number"),
        (MPS, "tie                  1\nRA", "tie\nRA", 20, "lacks its number"),
        (MPS, "rhs       both", "two       both", 20, "second set"),
        (MPS, "RANGES", "RANGE", 21, "not a section"),
        (MPS, "bnd       b", "bnd       B", 25, "'B' is not declared in COLUMNS, but 'b' is"),
        (MPS, "b                  1.5", "b      =           1.5", 25, "its number"),
        (MPS, "a         both", "a", 12, "one or two rows"),
        (MPS, " PL bnd       a", " PL bnd a\n FR bnd", 25, "its column"),
        (MPS, "b                  1.5", "b", 25, "its number"),
        (MPS, "ENDATA\n", "ENDATA\n" + MPS, 31, "second model"),
    ],
)
def test_refusals(text, old, new, line, cause):
    with pytest.raises(InputError, match=f"^line {line}: .*{re.escape(cause)}") as refusal:
        parse(changed(text, old, new))
    assert refusal.value.line == line


@pytest.mark.parametrize("text", [LP, MPS], ids=["lp", "mps"])
def test_a_file_cut_anywhere_is_refused_at_its_end(text):
    for length in range(22, len(text) - 1):
        with pytest.raises(InputError, match="cut short") as refusal:
            parse(text[:length])
        assert refusal.value.line == text[:length].rstrip().count("\n") + 1


def test_a_cut_archive(tmp_path):
    (tmp_path / "a").write_bytes(gzip.compress(LP.encode())[:-9])
    with pytest.raises(InputError, match="gzip archive is damaged"):
        read_problem(tmp_path / "a")


@pytest.mark.parametrize("text", [LP, MPS], ids=["lp", "mps"])
@pytest.mark.parametrize(
    "number", ["1e999999999", "1e-1001", "9" * 1001, "1e" + "9" * 5000], ids=len
)
def test_numbers_past_the_limit(text, number):
    with pytest.raises(LimitError, match=r"line \d+: .* digits in a number"):
        parse(changed(text, "7.25", number))


def test_limits_hold_while_reading(tmp_path, monkeypatch):
    bomb = tmp_path / "bomb.gz"
    bomb.write_bytes(gzip.compress(b" " * 2**20) * 300)
    monkeypatch.setattr("unriddle._input.text.MAX_INPUT_BYTES", 2**24)
    for budget, cause in [
        (Budget(), "file size"),
        (Budget(0, 10**7), "memory"),
        (Budget(1e-9), "time"),
    ]:
        with pytest.raises(LimitError, match=cause):
            read_problem(bomb, budget)
    long_sum = "min\n" + "+".join(f"x{at}" for at in range(40_000))
    many_rows = "ROWS\n" + "".join(f" N r{at}\n" for at in range(40_000))
    for text in (long_sum, many_rows):
        with pytest.raises(LimitError, match="memory"):
            parse_problem(text, Budget(0, 10**6))


def mutated(seed):
    """Return a file with a few of its words or characters changed."""
    dice = Random(seed)
    lines = dice.choice([lp_lines, mps_lines])(awkward_problem(seed, THIRDS, ODD))
    text = dice.choice([LP, MPS, "\n".join(lines)])
    pieces = re.findall(dice.choice([r"(?s).", r"\S+|\s+", r".*\n?"]), text)
    strays = [
        *KEYWORDS,
        *"\n\t :<=+-*[]^$\\/.e0\u0661\0",
        "inf",
        "1e30",
        "ENDATA",
        "'MARKER'",
        "FX",
    ]
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(pieces) + 1)
        pieces[at : at + dice.randint(0, 1)] = [dice.choice(["", *dice.choice([pieces, strays])])]
    return "".join(pieces)


def read_or_refuse(text):
    try:
        problem = parse(text)
    except InputError as error:
        assert 1 <= error.line <= text.count("\n") + 1  # noqa: PT017
        return "refused"
    except LimitError:
        return "refused"
    numbers = [problem.constant, *(s for each in problem.columns for s in each[1:3])]
    for terms in [problem.costs, *(row.terms for row in problem.rows)]:
        assert all(weight and 0 <= at < len(problem.columns) for at, weight in terms.items())
        numbers += terms.values()
    numbers += [side for row in problem.rows for side in row[2:]]
    assert {type(number) for number in numbers} <= {int, Fraction, type(None)}
    for named in (problem.columns, problem.rows):
        assert len({each.name for each in named}) == len(named)
    return "read"


def test_a_mutated_file_is_read_or_refused():
    tally = Counter(read_or_refuse(mutated(seed)) for seed in range(800))
    assert min(tally["read"], tally["refused"]) > 100


@pytest.mark.parametrize("name", ["a.lp", "a.mps", "A.MPS.GZ"])
def test_what_we_write_comes_back_exactly(tmp_path, name):
    for seed in range(150):
        problem = awkward_problem(seed, THIRDS, ODD if seed % 2 else None, ordered=False)
        write_problem(problem, tmp_path / name)
        assert read_problem(tmp_path / name) == problem
    write_problem(Problem(), tmp_path / name)
    assert read_problem(tmp_path / name) == Problem()


def test_a_comment_cannot_change_the_model():
    comments = [
        '["bound", "room"]',
        '["join", "room", "tie"]',
        '["constant", "c"]',
        '["scale", "tie", -1]',
    ]
    comments += ['["objective", "c", "tie"]', '["column", "a", "b"]', '["bound", "none"]', "[1, {]"]
    assert parse("".join(f"\\ unriddle: {each}\n" for each in comments) + LP) == PLAN


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.lp").write_text("old")
    with pytest.raises(LimitError, match="digits"):
        write_problem(Problem([Column("x", 0, 10**1000)]), tmp_path / "a.lp")
    with pytest.raises(InputError, match=r"must end in \.lp or \.mps"):
        write_problem(PLAN, tmp_path / "a.txt")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
