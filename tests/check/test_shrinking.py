"""A generator's failing input is made small, and every smaller input is still a valid one."""

import os
import shlex
import subprocess
import sys

import networkx
import pytest

import unriddle

PRINT = "\nprint(n)\nfor edge in edges:\n    print(*edge)\n"
GENERATORS = {
    "seed": """
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(2, 60)
edges = [(random.randint(1, v - 1), v) for v in range(2, n + 1)]""",
    "star": """
from random import *
from sys import argv
seed(argv[1])
n = randrange(2, 60)
names = list(range(1, n + 1))
shuffle(names)
edges = [(choice(names[:at]), names[at]) for at in range(1, n)]
shuffle(edges)""",
    "instance": """
import random, sys
dice = random.Random(int(sys.argv[-1]))
n = dice.randint(2, 60)
names = dice.sample(range(1, n + 1), n)
edges = [(names[int(dice.random() * at)], names[at]) for at in range(1, n)]""",
    "unseeded": """
import random
dice = random.Random()
n = dice.randint(2, 40)
edges = [(*dice.choices(range(1, v)), v) for v in range(2, n + 1)]""",
    "rejection": """
import random, sys
random.seed(sys.argv[1])
n = random.randint(2, 30)
group, edges = list(range(n + 1)), []
while len(edges) < n - 1:
    u, v = random.sample(range(1, n + 1), 2)
    if group[u] != group[v]:
        group = [group[u] if each == group[v] else each for each in group]
        edges.append((u, v))""",
}
IN_SHELL = """bash -c '
    RANDOM=$0; echo $((n = 2 + RANDOM % 30))
    for ((v = 2; v <= n; v++)); do echo $((1 + RANDOM % (v - 1))) $v; done
'"""


pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def trees(compiled):
    return compiled("trees")


def nodes(report):
    """Return the size of the report's input, having seen that it is a tree that fails."""
    assert report.verdict == "wrong", report
    assert report.output != report.expected
    count, *edges = report.input.decode().splitlines()
    graph = networkx.parse_edgelist(edges, nodetype=int)
    assert networkx.is_tree(graph)
    assert sorted(graph) == list(range(1, int(count) + 1))
    return int(count)


def stress(trees, problem, text=None, **options):
    return unriddle.check(
        [trees, problem, "wrong"], None, text, against=[trees, problem], **options
    )


@pytest.mark.parametrize(
    ("style", "problem", "most"),
    [
        ("seed", "independent", 6),
        ("star", "matching", 4),
        ("instance", "diameter", 6),
        ("unseeded", "height", 9),  # a rare fault, whose smallest tree has 7
        ("rejection", "degree", 3),
    ],
)
def test_a_python_generators_choices_are_shrunk(trees, folder, style, problem, most):
    (folder / "gen.py").write_text(GENERATORS[style] + PRINT)
    report = stress(trees, problem, generator="gen.py")
    assert nodes(report) <= most
    assert "by simplifying the generator's random choices" in str(report)
    assert os.listdir() == ["gen.py"]


def test_values_are_shrunk_as_well_as_sizes(folder):
    source = "from random import *\nfor _ in range(8): print(randint(-10**9, 10**9))"
    (folder / "gen.py").write_text(source)
    report = unriddle.check("awk '{print ($1 > 12345)}'", against="sed s/.*/0/", generator="gen.py")
    assert report.input == b"12346\n"


def test_a_large_tree_is_shrunk_too(trees, folder):
    source = GENERATORS["seed"].replace("(2, 60)", "(2, 10_000)")
    (folder / "gen.py").write_text(source + PRINT)
    assert nodes(stress(trees, "degree", generator="gen.py")) == 3


@pytest.mark.parametrize("style", sorted(GENERATORS.keys() - {"unseeded"}))
@pytest.mark.parametrize("python", ["", f"{shlex.quote(sys.executable)} -S"], ids=["ours", "own"])
def test_a_seed_gives_what_the_script_alone_would_print(folder, style, python):
    (folder / "gen.py").write_text(GENERATORS[style] + PRINT)
    alone = subprocess.check_output([sys.executable, "-S", "gen.py", "7"])
    report = unriddle.check("cat", against="false", generator=f"{python} gen.py", seed=7)
    assert (report.culprit, report.input) == ("reference", alone)


def test_another_generators_tree_stays_a_tree(trees, monkeypatch):
    monkeypatch.setattr("unriddle._stress.reduction._MORE_SEEDS", 200)  # to see the smallest
    assert nodes(stress(trees, "degree", generator=IN_SHELL)) == 3


def test_a_given_input_is_cut_with_or_without_a_validator(trees):
    text = "9\n1 2\n2 3\n2 4\n2 5\n5 6\n6 7\n7 8\n7 9\n"
    inferred = stress(trees, "degree", text)
    approved = stress(trees, "degree", text, validator=[trees, "valid"])
    assert nodes(inferred) == nodes(approved) == 3
    assert "validity was inferred" in str(inferred)
    assert "inferred" not in str(approved)


def test_a_generator_of_a_thousand_large_choices_is_shrunk(folder):
    source = "from random import *\nprint(1000); print(*(getrandbits(60) for _ in range(1000)))"
    (folder / "gen.py").write_text(source)
    fives = "awk 'NR > 1 { print /55( |$)/ }'"
    report = unriddle.check(fives, against="sed -n $s/.*/0/p", generator="gen.py")
    count, number = report.input.split()
    assert (count, number[-2:]) == (b"1", b"55")


def test_a_cut_on_which_the_reference_hangs_is_not_kept():
    right = "sh -c 'read n; [ $n = 0 ] && sleep 99; echo $n'"
    options = {"against": right, "validator": "true", "reference_time_limit": 1}
    report = unriddle.check("sh -c 'cat; exit 3'", text="2\n", **options)
    assert (report.verdict, report.input, report.expected) == ("crash", b"1\n", b"1\n")


def test_a_count_that_was_mistaken_is_found_out():
    """Both numbers could count the edges. Usually the later does, but not here."""
    total = "read m n; s=0; for i in $(seq $m); do read u v x; s=$((s + {0})); done; echo $s $n"
    right, wrong = (["sh", "-c", total.format(each)] for each in ("x", "(x == 13 ? 0 : x)"))
    text = "5 5\n1 2 11\n2 3 12\n3 4 13\n4 5 14\n5 1 15\n"
    header, *edges = unriddle.check(wrong, text=text, against=right).input.splitlines()
    assert int(header.split()[0]) == len(edges) < 5
