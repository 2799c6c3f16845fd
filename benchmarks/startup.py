"""Time a whole `unriddle solve` process beside `python -c pass`."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import duration, print_machine, print_table, ratio, side_by_side

BARE = "python -c pass"


def main() -> None:
    samples = Path(__file__).parent.parent / "examples" / "inputs"
    paths = sys.argv[1:] or [samples / f"{name}.txt" for name in ("factory", "octopus", "bricks")]
    script = Path(sys.executable).with_name("unriddle")
    commands = {BARE: [sys.executable, "-c", "pass"]}
    commands |= {f"unriddle solve {Path(path).name}": [script, "solve", path] for path in paths}
    run = partial(subprocess.run, capture_output=True, check=True)
    best = side_by_side({name: partial(run, words) for name, words in commands.items()}, rounds=30)
    print_machine()
    rows = [
        [f"`{name}`", duration(each.seconds), ratio(each.seconds / best[BARE].seconds)]
        for name, each in best.items()
    ]
    print_table(["Process", "Time", "Ratio"], rows)


if __name__ == "__main__":
    main()
