"""The example scripts, run as a user runs them."""

import subprocess
import sys

import pytest
from support import ROOT


def run(script, *words):
    command = [sys.executable, ROOT / "examples" / script, *map(str, words)]
    return subprocess.check_output(command, text=True).splitlines()


def test_water_jugs():
    steps = run("water_jugs.py")
    assert len(steps) == 6
    assert steps[-1].split(maxsplit=5) == ["pour", "the", "5", "into", "the", "3   (3, 4)"]
    assert run("water_jugs.py", 3, 2, 6) == ["3 cannot be measured"]


def test_eight_puzzle():
    assert [line.split()[1] for line in run("eight_puzzle.py")] == ["31"] * 4
    assert run("eight_puzzle.py", "123456870") == ["this board cannot be solved"]


@pytest.mark.parametrize(("discs", "pegs", "fewest"), [(1, 3, 1), (6, 3, 63), (6, 4, 17)])
def test_hanoi(discs, pegs, fewest):
    *moves, _ = run("hanoi.py", discs, pegs)
    towers = {peg: [] for peg in range(1, pegs + 1)} | {1: list(range(discs, 0, -1))}
    for move in moves:
        disc, source, target = (int(word) for word in move.split() if word.isdigit())
        assert towers[source].pop() == disc < min(towers[target], default=discs + 1)
        towers[target].append(disc)
    assert (len(moves), len(towers[pegs])) == (fewest, discs)


def test_bridge_crossing():
    assert run("bridge_crossing.py")[-1] == "17 minutes"
    # 40 + 9 + 6 for the slow pairs, 1 + 2 + 2 to ferry the torch for each, and 2 at the end.
    assert run("bridge_crossing.py", 1, 2, 4, 6, 8, 9, 30, 40)[-1] == "72 minutes"


def test_detours():
    assert run("detours.py") == [
        "the cheapest route costs 11",
        "11  mill ford abbey quay lighthouse",
        "12  mill inn abbey quay lighthouse",
        "13  mill ford inn abbey quay lighthouse",
        "every route passes: quay, abbey, mill",
    ]
