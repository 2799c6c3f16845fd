"""Timing and tables for the benchmarks."""

import platform
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from unriddle._native import kernels


class Timed(NamedTuple):
    seconds: float  # the best of its runs
    result: Any


def side_by_side(
    contenders: Mapping[str, Callable[[], Any]], rounds: int = 5, seconds: float = 0.05
) -> dict[str, Timed]:
    """Time the contenders in turn, so that noise meets them alike, and keep each one's best.

    In each round a contender runs once, and again until it has used `seconds`.
    """
    best: dict[str, Timed] = {}
    for _ in range(rounds):
        for name, run in contenders.items():
            until = perf_counter() + seconds
            while True:
                start = perf_counter()
                result = run()
                end = perf_counter()
                if name not in best or end - start < best[name].seconds:
                    best[name] = Timed(end - start, result)
                if end > until:
                    break
    return best


def peak_memory(code: str) -> int:
    """Return the peak resident bytes of a fresh Python process that runs `code` (Linux only)."""
    # getrusage would not do: a child inherits the peak of its parent.
    report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    output = subprocess.check_output(
        [sys.executable, "-c", f"{code}\n{report}"], text=True, cwd=Path(__file__).parent
    )
    return int(output.split()[-1]) * 1024


def duration(seconds: float) -> str:
    for scale, unit in ((1e-6, "us"), (1e-3, "ms")):
        if seconds < 999.5 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def ratio(times: float) -> str:
    return f"{times:,.0f}x" if times >= 100 else f"{times:.3g}x"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table."""
    cells = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")
    print(flush=True)


def print_machine() -> None:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    build = (*kernels.instruction_sets(), "not compiled")[0]
    cpu = next(names, platform.machine())
    print(f"{cpu}, Python {platform.python_version()}, kernels: {build}\n")
