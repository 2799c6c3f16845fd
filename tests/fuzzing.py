"""Feed the kernels mutated inputs and models, and hold each outcome against the plain version's.

`make fuzz` runs this on kernels built with AddressSanitizer and UBSan, and `make fuzz-unsanitized`
on the ordinary build under a debugging allocator. Each solver is a process of its own, so a crash
is reported with the input that caused it.
"""

import argparse
import ctypes.util
import itertools
import os
import pickle
import random
import re
import subprocess
import sys
import time
import warnings
from collections import Counter
from contextlib import AbstractContextManager, ExitStack

from tree_models import tree_model

import unriddle
from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._optimize import optimize
from unriddle.puzzles import NAMES
from unriddle.puzzles._catalog import named

SUBJECTS = [*NAMES, "optimize"]
MOST_STOPPED = 0.1  # of a puzzle's runs
NUMBERS = [0, 1, 9, 10, 14, 15, 16, 255, 256, 999, 1000, 99_999, 100_000, 2**31, 2**32, 2**63]
NUMBERS += [10**18 - 1, 10**18, 10**30, -1, -(10**18) + 1]
FRAGMENTS = [
    *(bytes([byte]) for byte in b"0123456789,,~ ()[]{}.#-\n\n\r\0\t\xff"),
    b"\r\n",
    b"(0) ",
]


def seed_input(rng, puzzle):
    """Return a valid input and options for it, small enough for the plain version to be quick."""
    size = rng.randint(1, {"factory": 3, "bricks": 40, "octopus": 11}.get(puzzle, 5))
    options = {"part": rng.choice([None, None, 1, 2])}
    if any(option.name == "turns" for option in named(puzzle).options):
        options = {"turns": [rng.randint(1, rng.choice([20, 3000] * 50 + [600_000])) for _ in "ab"]}
    if puzzle == "octopus":
        width = rng.choice([size, size, rng.randint(1, 70)])
        text = "".join("".join(rng.choices("0123456789", k=width)) + "\n" for _ in range(size))
        if rng.random() < 0.4:
            options |= {
                "base": rng.choice([10, 11, 100, 250, 300]),
                "torus": rng.random() < 0.5,
                "neighbours": rng.choice(["moore", "von-neumann"]),
                "shape": rng.choice([None, None, (width, 1, size), (1, size, width, 1)]),
            }
        if size * width > 40 and rng.random() < 0.9:
            options["part"] = 1
        return text.encode(), options
    if puzzle == "factory" and rng.random() < 0.2:
        return wide_machine(rng), options
    tricky = rng.random() < 0.3
    text = unriddle.generate(puzzle, seed=rng.getrandbits(32), size=size, tricky=tricky)
    return text.encode(), options


def wide_machine(rng):
    """Return a machine near the kernel's bounds on counters, buttons and magnitude."""
    size, most = rng.randint(11, 16), rng.choice([3, 300, 12_000])
    buttons = [rng.sample(range(size), rng.randint(1, size)) for _ in range(rng.randint(size, 17))]
    presses = [rng.randint(0, most) for _ in buttons]
    targets = [sum(n for n, b in zip(presses, buttons, strict=True) if i in b) for i in range(size)]
    lights = "".join(".#"[target % 2] for target in targets)
    wiring = " ".join(f"({','.join(map(str, button))})" for button in buttons)
    return f"[{lights}] {wiring} {{{','.join(map(str, targets))}}}\n".encode()


def mutate(rng, data):
    start = rng.randint(0, len(data))
    end = min(len(data), start + rng.choice([0, 1, 1, 2, 8, 30]))
    kind = rng.randrange(8)
    if kind < 3 and (numbers := list(re.finditer(rb"\d+", data))):
        start, end = rng.choice(numbers).span()
        return data[:start] + b"%d" % rng.choice([*NUMBERS, *range(12)]) + data[end:]
    if kind == 3:
        return data[: rng.choice([start, len(data) - 1])]
    if kind == 4:
        return data[:end] + data[start:end] * rng.choice([1, 2, 20]) + data[end:]
    if kind == 5:
        return data.replace(b"\n", rng.choice([b"\r\n", b"\r\n", b"\r", b"\n\n", b" \n"]))
    return data[:start] + rng.choice([*FRAGMENTS, b"", rng.randbytes(2)]) + data[end:]


def mutated_case(seed, puzzle):
    if puzzle == "optimize":
        return puzzle, tree_model(seed)[0], {}
    rng = random.Random(f"{puzzle} {seed}")
    data, options = seed_input(rng, puzzle)
    for _ in range(rng.choice([0, 1, 1, 1, 2, 4])):
        data = mutate(rng, data)
    return puzzle, data, options


def outcome(puzzle, data, options):
    """Return what every route must agree on: not the witnesses, nor which overlap is named."""
    try:
        if puzzle == "optimize":
            return "answered", optimize(data, Budget(2), conflict=False).objective
        answer = unriddle.solve(puzzle, data, time_limit=0.1, **options).as_dict()
    except unriddle.InputError as error:
        return "refused", re.sub(r"(?s).*overlaps.*", "overlap", str(error))
    except unriddle.LimitError:
        return "stopped", None
    for record in [answer, *answer.get("machines", [])]:
        for key in ("toggles", "presses", "reason"):
            record.pop(key, None)
    return "answered", answer


def compared(got, expected):
    """Return the kind of outcome that both routes had, "stopped" if either was, or None."""
    kinds = got[0], expected[0]
    if "crashed" in kinds:
        return None
    if "stopped" in kinds:
        return "stopped"
    return got[0] if got == expected else None


def too_many_stopped(tally):
    """A stopped run shows nothing, so a fuzzing that stops many has not done its job."""
    return tally["stopped"] > MOST_STOPPED * tally.total()


class Solver(AbstractContextManager):
    """A process that gives outcomes, under an environment of its own."""

    def __init__(self, **environment):
        self.process = subprocess.Popen(
            [sys.executable, __file__, "--serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
        )

    def ask(self, case):
        pickle.dump(case, self.process.stdin)
        self.process.stdin.flush()

    def reply(self):
        try:
            return pickle.load(self.process.stdout)
        except EOFError:
            return "crashed", self.process.wait()

    def __exit__(self, kind, *_):
        self.process.communicate()
        if self.process.returncode and kind is None:  # an overrun may show only at the last free
            sys.exit(f"a solver ended with status {self.process.returncode}")


def serve():
    warnings.simplefilter("ignore", unriddle.UnriddleWarning)
    while sys.stdin.buffer.peek():
        pickle.dump(outcome(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()


def sanitized(build, instructions):
    compiler = os.environ.get("CC", "gcc")
    runtime = subprocess.check_output([compiler, "-print-file-name=libasan.so"], text=True).strip()
    environment = {
        "PYTHONPATH": build,
        "UNRIDDLE_KERNELS": instructions,
        "LD_PRELOAD": runtime,
        "PYTHONMALLOC": "malloc",  # so that reading past the end of `bytes` is seen
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
    }
    where = "from unriddle._native.kernels import load; print(load('unriddle._native.cpu_kernel'))"
    loaded = subprocess.check_output([sys.executable, "-c", where], env=os.environ | environment)
    if build not in os.fsdecode(loaded):
        sys.exit(f"the sanitized kernels did not load from {build}")
    return Solver(**environment)


def with_checked_heap(instructions):
    """Abort on freeing a block that was overrun, and fill new and freed blocks with rubbish."""
    environment = {"UNRIDDLE_KERNELS": instructions, "PYTHONMALLOC": "malloc_debug"}
    if library := ctypes.util.find_library("c_malloc_debug"):  # glibc's, for the kernels' malloc
        environment |= {"LD_PRELOAD": library, "MALLOC_CHECK_": "3", "MALLOC_PERTURB_": "165"}
    return Solver(**environment)


def fuzz(build, seeds, seconds):
    tallies, deadline = {puzzle: Counter() for puzzle in SUBJECTS}, time.monotonic() + seconds
    with ExitStack() as stack:
        plain = stack.enter_context(Solver(UNRIDDLE_KERNELS="off"))
        builds = {
            name: stack.enter_context(sanitized(build, name) if build else with_checked_heap(name))
            for name in kernels.instruction_sets()
        }
        if not builds:
            sys.exit(f"there are no kernels to fuzz: {kernels.why_plain()}")
        for seed in itertools.takewhile(lambda _: time.monotonic() < deadline, seeds):
            for puzzle in SUBJECTS:
                case = mutated_case(seed, puzzle)
                for solver in (plain, *builds.values()):
                    solver.ask(case)
                expected = plain.reply()
                for name, solver in builds.items():
                    got = solver.reply()
                    if not (kind := compared(got, expected)):
                        sys.exit(f"seed {seed}: {case}\nplain: {expected}\n{name}: {got}")
                    tallies[puzzle][kind] += 1
    print(f"No disagreement. Runs on {', '.join(builds)}:")
    for puzzle, tally in tallies.items():
        print(f"  {puzzle}: {dict(sorted(tally.items()))}")
    if unproved := [puzzle for puzzle, tally in tallies.items() if too_many_stopped(tally)]:
        sys.exit(f"a limit stopped over {MOST_STOPPED:.0%} of the runs of {', '.join(unproved)}")


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        sys.exit(serve())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sanitized", type=os.path.abspath, help="the folder of such a build")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument(
        "--seeds", type=int, default=10**12, help="how many; each tries all puzzles"
    )
    parser.add_argument("--seconds", type=float, default=float("inf"))
    given = parser.parse_args()
    fuzz(given.sanitized, range(given.seed, given.seed + given.seeds), given.seconds)
