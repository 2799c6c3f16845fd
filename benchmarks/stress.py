"""`check` beside the shell loop that it replaces, and how far it shrinks inputs of over 1 MB.

    python benchmarks/stress.py [INPUTS]

"CPU" is the processor time of every process, which a busy machine changes far less than the wall
time. "Own" is that of our Python processes alone. It includes their start-up, and the kernel's work
in starting each program, which the loop pays for too. Shares are of the loop's time of that kind.
"""

import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from harness import duration, print_machine, print_table

import unriddle
from unriddle._base.machine import usable_cores

HEADER = "#include <stdio.h>\n#include <stdlib.h>\n"
READ = 'int n, a[20], best = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i);'
# The largest sum of a stretch of numbers, by Kadane's method and by trying every stretch.
SOURCES = {
    "gen": """srand(atoi(words[1])); int n = 1 + rand() % 20; printf("%d\\n", n);
        while (n--) printf("%d ", rand() % 201 - 100);""",
    "fast": f"""{READ} for (int i = 0, sum = 0; i < n; i++) {{
        sum = (sum > 0 ? sum : 0) + a[i]; if (sum > best) best = sum; }} printf("%d\\n", best);""",
    "brute": f"""{READ} for (int i = 0; i < n; i++) for (int j = i, sum = 0; j < n; j++)
        if ((sum += a[j]) > best) best = sum; printf("%d\\n", best);""",
}
GENERATOR = """import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 20)
print(n)
print(*(random.randint(-100, 100) for _ in range(n)))
"""
LOOP = """for ((i = 0; i < {inputs}; i++)); do
    {generator} $i > in; ./fast < in > out; ./brute < in > expected
    diff -w out expected || exit 1
done"""
# Makes every Python process write down its processor time.
COUNTING = """
import atexit, os, time
atexit.register(lambda: print(time.process_time(), file=open(os.environ["OWN_TIMES"], "a")))
"""

# For each problem: a generator of fixed size, and a solution that is wrong if BUG is 1.
LARGE = {
    "Array: a sum overflows": (
        """int n = 200000; printf("%d\\n", n);
        while (n--) printf("%d ", 1 + rand() % 1000000000);""",
        """int n; long long x, sum = 0; scanf("%d", &n);
        while (n--) scanf("%lld", &x), sum += x; printf("%lld", BUG ? (int) sum : sum);""",
    ),
    "Array: one value is mishandled": (
        """int n = 200000; printf("%d\\n", n); while (n--) printf("%d ", 1 + rand() % 100000);""",
        """int n, x, sum = 0; scanf("%d", &n);
        while (n--) scanf("%d", &x), sum ^= BUG && x == 77777 ? 0 : x, sum = sum * 3 % 1000003;
        printf("%d", sum);""",
    ),
    "Cases: state is left over": (
        """int t = 50000; printf("%d\\n", t); while (t--) { int n = 1 + rand() % 9;
        printf("%d\\n", n); while (n--) printf("%d%c", rand() % 2001 - 1000, n ? 32 : 10); }""",
        """int t, n, x, best = -1000; scanf("%d", &t); while (t--) { scanf("%d", &n);
        if (!BUG) best = -1000; while (n--) if (scanf("%d", &x), x > best) best = x;
        printf("%d\\n", best); }""",
    ),
    "Queries: an update is lost": (
        """int n = 60000, q = n; printf("%d %d\\n", n, q);
        for (int i = n; i--;) printf("%d%c", rand() % 1000000, i ? 32 : 10);
        while (q--) if (rand() % 2) printf("1 %d %d\\n", 1 + rand() % n, rand() % 1000000);
        else printf("2 %d\\n", 1 + rand() % n);""",
        """static int a[60001], seen[60001]; int n, q, kind, at, x; scanf("%d %d", &n, &q);
        for (int i = 1; i <= n; i++) scanf("%d", a + i);
        while (q--) if (scanf("%d %d", &kind, &at), kind == 2) printf("%d\\n", a[at]);
        else if (scanf("%d", &x), !(BUG && seen[at]++)) a[at] = x;""",
    ),
    "Tree: a degree is capped": (
        """int n = 100000; printf("%d\\n", n);
        for (int v = 2; v <= n; v++) printf("%d %d\\n", 1 + rand() % (v - 1), v);""",
        """static int degree[100001]; int n, u, most = 0; scanf("%d", &n);
        for (int i = 2; i < 2 * n; i++) if (scanf("%d", &u), ++degree[u] > most) most = degree[u];
        printf("%d", BUG && most > 5 ? 5 : most);""",
    ),
}


def build(folder: Path, program: str, body: str, *flags: str) -> Path:
    source = f"{HEADER}int main(int count, char **words) {{ {body} }}"
    compiler = ["cc", "-O2", "-w", *flags, "-x", "c", "-", "-o", program]
    subprocess.run(compiler, input=source, text=True, cwd=folder, check=True)
    return folder / program


def shrinking(folder: Path) -> None:
    rows = []
    for name, (generating, solving) in LARGE.items():
        generator = build(folder, "large", f"srand(atoi(words[1])); {generating}")
        right, wrong = (build(folder, f"bug{n}", solving, f"-DBUG={n}") for n in (0, 1))
        size, start = len(subprocess.check_output([generator, "0"])), perf_counter()
        with chdir(folder):
            report = unriddle.check(wrong, against=right, generator=generator)
        assert report.verdict == "wrong", report
        took, left = duration(perf_counter() - start), f"{len(report.input or b'')} B"
        rows.append([name, f"{size / 10**6:.1f} MB", left, f"{report.runs:,}", took])
    print_table(["Problem and bug", "From", "To", "Runs", "Time"], rows)


def seconds(words: list[str], folder: Path, **environment: str) -> tuple[float, float]:
    """Return the wall time, and the processor time of all its processes."""
    start, before = perf_counter(), os.times()
    subprocess.run(
        words, cwd=folder, check=True, stdout=subprocess.DEVNULL, env=os.environ | environment
    )
    return perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def ours(folder: Path, generator: str, inputs: int, workers: int) -> tuple[float, float, float]:
    """Return the wall time, and the processor time of all processes and of our own."""
    times = folder / "times"
    times.write_text("")
    options = ["--generator", generator, "--runs", str(inputs), "--workers", str(workers)]
    words = [sys.executable, "-m", "unriddle", "check", "--against", "./brute", *options]
    # An installed package has its bytecode, so a first run writes that.
    cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/__pycache__"}
    seconds([*words, "--runs", "1", "--", "./fast"], folder, **cached)
    counted = {"PYTHONPATH": str(folder), "OWN_TIMES": str(times)}
    both = seconds([*words, "--", "./fast"], folder, **cached, **counted)
    return *both, sum(map(float, times.read_text().split()))


def main(inputs: int = 2_000) -> None:
    print_machine()
    rows = []
    with TemporaryDirectory() as name:
        folder = Path(name)
        for program, body in SOURCES.items():
            build(folder, program, body)
        (folder / "gen.py").write_text(GENERATOR)
        (folder / "sitecustomize.py").write_text(COUNTING)
        for label, generator, count in (
            ("C", "./gen", inputs),
            ("Python", f"{sys.executable} gen.py", inputs // 10),
        ):
            loop = LOOP.format(inputs=count, generator=generator)
            loop_wall, loop_cpu = seconds(["bash", "-c", loop], folder)
            wall, cpu, own = ours(folder, generator, count, usable_cores())
            shares = (wall, loop_wall), (cpu, loop_cpu), (own, loop_cpu)
            times = (f"{duration(part)} ({part / whole:.0%})" for part, whole in shares)
            rows.append([label, f"{count:,}", duration(loop_wall), duration(loop_cpu), *times])
    print_table(["Generator", "Inputs", "Loop's wall", "Loop's CPU", "Wall", "CPU", "Own"], rows)
    with TemporaryDirectory() as name:
        shrinking(Path(name))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
