"""Generated inputs are valid, shaped like real ones, and the same everywhere."""

import hashlib
import re
from itertools import product

import numpy
import pytest
from scipy.signal import convolve2d
from support import PUBLISHED, ROOT, unriddle_command

import unriddle
from unriddle import generate
from unriddle.puzzles import NAMES, factory


def first_step_all_flash(text, last_step):
    energy = numpy.array([list(map(int, row)) for row in text.split()])
    for step in range(1, last_step + 1):
        energy += 1
        flashed = numpy.zeros(energy.shape, bool)
        while (wave := (energy > 9) & ~flashed).any():
            flashed |= wave
            energy += convolve2d(wave, numpy.ones((3, 3), int), "same")
        energy[flashed] = 0
        if flashed.all():
            return step
    return None


def cubes_of(text):
    for line in text.split():
        ends = numpy.array(re.findall(r"\d+", line), int).reshape(2, 3)
        yield from product(*map(range, ends.min(axis=0), ends.max(axis=0) + 1))


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_sample_inputs_are_seed_1(name):
    assert generate(name, seed=1) == (ROOT / f"examples/inputs/{name}.txt").read_text()


def test_a_seed_means_the_same_text_in_every_python():
    texts = [generate(name, seed=seed, tricky=True) for name, seed in product(PUBLISHED, range(3))]
    assert hashlib.sha256("".join(texts).encode()).hexdigest()[:16] == "1448a66e5b54cccf"


@pytest.mark.parametrize("name", NAMES)
def test_seeds_differ(name):
    assert len({generate(name, seed=seed) for seed in range(4)}) == 4


@pytest.mark.parametrize(("name", "size"), list(product(PUBLISHED, (1, 2, 3, 21, 50))))
@pytest.mark.parametrize("tricky", [False, True])
def test_any_size_is_met_and_has_answers(name, size, tricky):
    for seed in range(4):
        text = generate(name, seed=seed, size=size, tricky=tricky)
        assert len(text.split("," if name == "memory" else "\n")) == size + (name != "memory")
        answer = unriddle.solve(name, text, part=1 if name == "memory" else None)
        assert name in ("marbles", "memory") or set(answer.status.values()) == {"solved"}


def test_machines_are_like_real_ones():
    machines = factory.parse(generate("factory", size=1_000))
    free = set()
    for _, _, buttons, targets in machines:
        assert 4 <= len(targets) <= 10
        assert 2 <= len(buttons) <= 13
        assert max(targets) <= 305
        matrix = [[at in button for button in buttons] for at in range(len(targets))]
        assert all(map(any, matrix))
        free.add(len(buttons) - numpy.linalg.matrix_rank(matrix))
    assert free == {0, 1, 2, 3}
    assert any(0 in each.targets for each in machines)
    assert any(not any(each.lights) for each in machines)
    assert any(len(set(each.buttons)) < len(each.buttons) for each in machines)


@pytest.mark.parametrize("seed", range(5))
def test_grids_are_like_real_ones(seed):
    text = generate("octopus", seed=seed)
    assert re.fullmatch(r"([1-8]{10}\n){10}", text)
    assert first_step_all_flash(text, 550) >= 195


@pytest.mark.parametrize(("size", "tricky"), list(product((4, 21, 60), (False, True))))
def test_other_grids_synchronise(size, tricky):
    assert first_step_all_flash(generate("octopus", size=size, tricky=tricky), 1_000)


def test_bricks_are_like_real_ones():
    text = generate("bricks")
    count, (x, y, z) = len(text.split()), numpy.array(list(cubes_of(text))).T
    assert 1_203 <= count <= 1_499
    assert (x.max(), y.max(), z.min()) == (9, 9, 1)
    assert 3.5 < count / z.max() < 4.5
    assert z.tolist() != sorted(z)


@pytest.mark.parametrize(("seed", "tricky"), list(product(range(4), (False, True))))
def test_bricks_never_overlap(seed, tricky):
    cubes = list(cubes_of(generate("bricks", seed=seed, size=300, tricky=tricky)))
    assert len(set(cubes)) == len(cubes)


def test_only_tricky_games_repeat_a_number():
    for seed, tricky in product(range(20), (False, True)):
        starts = generate("memory", seed=seed, tricky=tricky).strip().split(",")
        assert (len(set(starts)) < len(starts)) == tricky


def test_only_tricky_cases_leave_the_contests_range():
    for tricky in (False, True):
        cases = numpy.loadtxt(generate("marbles", size=200, tricky=tricky).splitlines())
        assert (cases.min() == 0, cases.sum(axis=1).max() > 60) == (tricky, tricky)


def test_the_command_prints_what_the_library_returns():
    run = unriddle_command("generate", "--size", "1e1", "2023-22", "--seed", "5", "--tricky")
    assert run.stdout == generate("bricks", seed=5, size=10, tricky=True)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "name one puzzle"),
        (["sudoku"], 2, "no puzzle 'sudoku'"),
        (["bricks", "--size", "0"], 2, "--size must be"),
        (["bricks", "--seed", "x"], 2, "--seed must be"),
        (["bricks", "--size", "1e12"], 3, "over the limit"),
    ],
)
def test_bad_usage(words, status, message):
    run = unriddle_command("generate", *words)
    assert (run.returncode, run.stdout) == (status, "")
    assert message in run.stderr
