"""The modelling examples run, and say what is true."""

import runpy
from collections import Counter
from fractions import Fraction

from support import ROOT


def run_example(name, capsys):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py")), capsys.readouterr().out


def test_knockouts(capsys):
    names, output = run_example("knockouts", capsys)
    # Ten sugars give 20 pyruvates and 20 ATP. Growth takes 8 and 48, and the rest is burnt.
    assert names["usual"] == (20 + 250 - Fraction("8.39")) / (48 + 100)
    assert names["growths"]["cyo"] == (20 - Fraction("8.39")) / 48
    assert "Without ala: 0%" in output
    pairs = [line.split(": ")[1] for line in output.splitlines() if line.startswith("Lethal")]
    assert pairs == ["ptsA ptsB", "pfk edd", "cyo ldh"]


def test_cutting_stock(capsys):
    names, output = run_example("cutting_stock", capsys)
    title, *lines = output.splitlines()
    cut, rolls = Counter(), 0
    for count, _, *widths in map(str.split, lines):
        assert sum(map(int, widths)) <= names["ROLL"]
        cut.update([*map(int, widths)] * int(count))
        rolls += int(count)
    assert cut >= Counter(names["ORDERS"])
    assert title == f"{rolls} rolls, and no plan takes fewer than {rolls}"


def test_coding_bound(capsys):
    _, output = run_example("coding_bound", capsys)
    assert output.startswith("At most 4096 words")  # which the Golay code attains
    assert "is valid: True" in output
    assert output.endswith("f(0) = 4096\n")
