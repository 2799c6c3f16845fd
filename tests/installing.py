"""Install the package as a stranger would, outside the checkout, and run its main commands.

Everything is built from the last commit. The wheel is built from the sdist, by the Python that
will run it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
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
top = pathlib.Path(unriddle.__file__).parent
assert (top / "py.typed").exists()
sources = list(top.rglob("*_kernel.py"))
assert sources
for source in sources:
    name = ".".join(source.relative_to(top.parent).with_suffix("").parts)
    if bool(kernels.load(name)) != (sys.argv[1] != "no-compiler"):
        print(name)
"""


def run(*words, **more):
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **more).stdout


def build_sdist(scratch):
    run("git", "clone", "--quiet", ROOT, scratch / "clone")
    run(sys.executable, "-m", "build", "--sdist", "--outdir", scratch, scratch / "clone")
    return next(scratch.glob("*.tar.gz"))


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


def try_route(python, route, sdist, folder):
    run(python, "-m", "venv", folder / "env")
    programs = folder / "env" / "bin"
    pip, quietly = programs / "pip", ["--quiet", "--no-cache-dir"]
    source = f"git+{ROOT.resolve().as_uri()}" if route == "git" else sdist
    if route == "wheel":
        run(pip, "wheel", *quietly, "--no-deps", "--wheel-dir", folder, sdist)
        source = next(folder.glob("*.whl"))
    missing = {"CC": str(folder / "no-such-compiler")} if route == "no-compiler" else {}
    run(pip, "install", *quietly, source, env=os.environ | missing)

    if mismatches := run(programs / "python", "-c", MISMATCHES, route, cwd=folder):
        sys.exit(f"{route}: wrongly built or not built:\n{mismatches}")
    for puzzle, text in PUBLISHED.items():
        printed = run(programs / "unriddle", "solve", puzzle, "-", "--json", input=text, cwd=folder)
        answer = json.loads(printed)
        moves = [case["moves"] for case in answer.get("cases", [])]
        if (moves or [answer["part1"], answer["part2"]]) != EXPECTED[puzzle]:
            sys.exit(f"{route}: wrong answer to {puzzle}: {printed}")
        # A page is joined from the scripts and styles that were installed, or fails.
        run(programs / "unriddle", "explore", puzzle, "-", input=text, cwd=folder)
    try_own_problems(programs, folder)
    versions = (run(programs / name, "--version").strip() for name in ("python", "unriddle"))
    print(route, *versions, "solve, explore, optimize, verify and check ran", sep=": ", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", nargs="+", default=[sys.executable])
    parser.add_argument("--route", nargs="+", choices=ROUTES, default=ROUTES)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sdist = build_sdist(Path(scratch))
        for python in given.python:
            for route in given.route:
                with tempfile.TemporaryDirectory() as folder:
                    try_route(python, route, sdist, Path(folder))
