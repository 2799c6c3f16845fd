"""Time a census of random 10x10 grids, beside a compiled scalar loop with Brent's method.

    python benchmarks/census.py [SAMPLES]

The baseline, census_baseline.c, is compiled here for this very CPU, and must agree on the periods.
"""

import ctypes
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import duration, peak_memory, print_machine, print_table, ratio, side_by_side

import unriddle

SEED = 1
BASELINE = "scalar stack and Brent, in C"
BASELINE_SAMPLES = 20_000


def compiled_baseline() -> Callable[[int], dict[int, int]]:
    source = Path(__file__).with_name("census_baseline.c")
    with TemporaryDirectory() as folder:
        built = Path(folder, "baseline.so")
        flags = ["-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", built], check=True)
        library = ctypes.CDLL(str(built))

    def periods(samples: int) -> dict[int, int]:
        found = (ctypes.c_uint64 * samples)()
        library.classify(ctypes.c_uint64(SEED), ctypes.c_uint64(samples), found)
        return Counter(found)

    return periods


def ours(samples: int, workers: int) -> dict[int, int]:
    return unriddle.census("10x10", samples=samples, seed=SEED, workers=workers).periods


def print_speed(samples: int) -> None:
    cores = sorted({1, 2, os.cpu_count() or 1})
    runs = {
        f"unriddle, {count} core{'s' * (count > 1)}": partial(ours, samples, count)
        for count in cores
    }
    baseline = partial(compiled_baseline(), BASELINE_SAMPLES)
    timed = side_by_side({BASELINE: baseline, **runs}, rounds=3)
    agree = all(timed[name].result == timed["unriddle, 1 core"].result for name in runs)
    if not agree or timed[BASELINE].result != ours(BASELINE_SAMPLES, 1):
        sys.exit("the periods disagree")
    grids = dict.fromkeys(runs, samples) | {BASELINE: BASELINE_SAMPLES}
    rates = {name: grids[name] / each.seconds for name, each in timed.items()}
    print_table(
        ["Random 10x10 grids", "Grids", "Time", "Grids a second", "Against C", "Against 1 core"],
        (
            [
                name,
                f"{grids[name]:,}",
                duration(timed[name].seconds),
                f"{rate:,.0f}",
                ratio(rate / rates[BASELINE]),
                ratio(rate / rates["unriddle, 1 core"]),
            ]
            for name, rate in rates.items()
        ),
    )


def print_memory(samples: int) -> None:
    code = "import unriddle; unriddle.census('10x10', samples={}, workers=1)"
    counts = (samples // 10, samples, 4 * samples)
    print_table(
        ["Grids", "Peak memory"],
        ([f"{count:,}", f"{peak_memory(code.format(count)) / 1e6:.0f} MB"] for count in counts),
    )


if __name__ == "__main__":
    wanted = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print_machine()
    print_speed(wanted)
    print_memory(wanted)
