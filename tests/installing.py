"""Install the package as a stranger would, outside the checkout, and run its main commands.

Everything is built from the last commit. The wheel is built from the sdist, by the Python that
will run it. With --reuse-kernels it takes the kernels that `make build` compiled, provided that the
sdist holds the very sources that they were compiled from.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from support import PUBLISHED, ROOT

ROUTES = ("sdist", "wheel", "git", "no-compiler")
EXPECTED = {
    "factory": [7, 33],
    "octopus": [1656, 195],
    "marbles": [3, 2, None],
    "bricks": [5, 7],
    "memory": [436, 175594],
}
# Names each kernel that has a source but no build, or the other way round.
MISMATCHES = """
import pathlib, sys, unriddle
from unriddle._native import kernels
from unriddle.engines.linear._mip import _kernels  # these must be loaded in their order
top = pathlib.Path(unriddle.__file__).parent
assert (top / "py.typed").exists()
sources = list(top.rglob("*_kernel.py"))
assert sources
for source in sources:
    name = ".".join(source.relative_to(top.parent).with_suffix("").parts)
    if bool(kernels.load(name)) != (sys.argv[1] != "no-compiler"):
        print(name)
"""
PLUGINS = """
from importlib.metadata import entry_points
print(*(each.name for each in entry_points(group="adventofcode.user") if each.load()))
"""
WINDOWS_TEXT = "import unriddle; unriddle.solve('marbles', '6 7 11'.encode('utf-16'))"
KERNEL_SOURCES = ("setup.py", "src/**/*_kernel.py", "src/**/*.pxd", "src/**/*.h")
A_DAY = 86_400


def run(*words, **more):
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **more).stdout


def build_sdist(scratch):
    run("git", "clone", "--quiet", ROOT, scratch / "clone")
    run(sys.executable, "-m", "build", "--sdist", "--outdir", scratch, scratch / "clone")
    return next(scratch.glob("*.tar.gz"))


def with_kernels_compiled(sdist, folder):
    """Unpack the sdist, and add the checkout's kernels so that setuptools finds them up to date."""
    with tarfile.open(sdist) as archive:
        archive.extractall(folder)
    tree = folder / sdist.name.removesuffix(".tar.gz")
    sources = [path for pattern in KERNEL_SOURCES for path in ROOT.glob(pattern)]
    for name in (path.relative_to(ROOT) for path in sources):
        if not (tree / name).exists() or (tree / name).read_bytes() != (ROOT / name).read_bytes():
            sys.exit(f"the sdist lacks {name}, or it has changed since the last commit")
    now = time.time()
    for path in [*ROOT.glob("build/generated/**/*.[ch]"), *ROOT.glob("build/lib.*/**/*.so")]:
        copy = tree / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
        os.utime(copy, (now + A_DAY, now + A_DAY))  # later than Cython's own files, yet to come
    return tree


def try_aocd_plugin(programs, folder):
    """Only the separate distribution registers us with advent-of-code-data."""
    before = run(programs / "python", "-c", PLUGINS, cwd=folder).split()
    plugin = shutil.copytree(ROOT / "aocd-plugin", folder / "aocd-plugin")
    run(programs / "pip", "install", "--quiet", "--no-deps", plugin)
    after = run(programs / "python", "-c", PLUGINS, cwd=folder).split()
    if (before, after) != ([], ["unriddle"]):
        sys.exit(f"aocd's plugins were {before} without aocd-plugin, and {after} with it")


def try_own_problems(programs, folder):
    """`optimize` with its proof, and `check`, on copies of the examples."""
    unriddle = programs / "unriddle"
    shutil.copy(ROOT / "examples" / "models" / "plant.lp", folder)
    run(unriddle, "optimize", "plant.lp", "--certificate", "plant.vipr", cwd=folder)
    verdict = run(unriddle, "verify", "plant.lp", "plant.vipr", cwd=folder)
    if verdict != "Valid: the optimum is 510\n":
        sys.exit(f"wrong optimum: {verdict}")

    stress = shutil.copytree(ROOT / "examples" / "stress", folder / "stress")
    words = ["check", "--against", "python3 brute.py", "--generator", "gen.py"]
    run(unriddle, *words, "--runs", "20", "--", "python3", "brute.py", cwd=stress)
    status = subprocess.run(
        [unriddle, *words, "--", "python3", "fast.py"], cwd=stress, stdout=subprocess.DEVNULL
    ).returncode
    if status != 1:
        sys.exit(f"check ended with {status} on a program that has a bug")


def try_route(python, route, sdist, folder, reuse_kernels):
    run(python, "-m", "venv", folder / "env")
    programs = folder / "env" / "bin"
    pip, quietly = programs / "pip", ["--quiet", "--no-cache-dir"]
    source = f"git+{ROOT.resolve().as_uri()}" if route == "git" else sdist
    if route == "wheel":
        tree = with_kernels_compiled(sdist, folder) if reuse_kernels else sdist
        run(pip, "wheel", *quietly, "--no-deps", "--wheel-dir", folder, tree)
        source = next(folder.glob("*.whl"))
    missing = {"CC": str(folder / "no-such-compiler")} if route == "no-compiler" else {}
    run(pip, "install", *quietly, source, env=os.environ | missing)

    if mismatches := run(programs / "python", "-c", MISMATCHES, route, cwd=folder):
        sys.exit(f"{route}: wrongly built or not built:\n{mismatches}")
    run(programs / "python", "-c", WINDOWS_TEXT, cwd=folder)
    for puzzle, text in PUBLISHED.items():
        printed = run(programs / "unriddle", "solve", puzzle, "-", "--json", input=text, cwd=folder)
        answer = json.loads(printed)
        moves = [case["moves"] for case in answer.get("cases", [])]
        if (moves or [answer["part1"], answer["part2"]]) != EXPECTED[puzzle]:
            sys.exit(f"{route}: wrong answer to {puzzle}: {printed}")
        # A page is joined from the scripts and styles that were installed, or fails.
        run(programs / "unriddle", "explore", puzzle, "-", input=text, cwd=folder)
    try_own_problems(programs, folder)
    try_aocd_plugin(programs, folder)
    versions = (run(programs / name, "--version").strip() for name in ("python", "unriddle"))
    print(route, *versions, "solve, explore, optimize, verify and check ran", sep=": ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", nargs="+", default=[sys.executable])
    parser.add_argument("--route", nargs="+", choices=ROUTES, default=ROUTES)
    parser.add_argument("--reuse-kernels", action="store_true", help="for the wheel; see above")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sdist = build_sdist(Path(scratch))
        for python in given.python:
            for route in given.route:
                with tempfile.TemporaryDirectory() as folder:
                    try_route(python, route, sdist, Path(folder), given.reuse_kernels)
