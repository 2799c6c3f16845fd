"""Measure each puzzle's web page: its size, the time until it is ready, and its frame times.

Takes input files, by default the samples. Needs Playwright, and `chromium` on the path. The
browser draws in software, so a graphics card would only help.
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from harness import duration, print_machine, print_table
from playwright.sync_api import Browser, Page, sync_playwright

import unriddle
from unriddle.puzzles import NAMES

LOADS = 3
SECONDS = 2.5  # of each motion
# By the motion's name: the buttons that start it, and those then pressed in turn, one a frame.
MOTIONS = {
    "factory": {"pressing": (["Part 2: counters"], ["Button 0", "Button 1", "Undo"])},
    "octopus": {"playing": (["Play"], []), "a step a frame": (["Pause"], ["Step forward"])},
    "marbles": {"searching": (["Search", "Next best move"], [])},
    "bricks": {"settling": (["Watch it settle"], []), "turning": (["Pull it out"], ["Turn left"])},
    "memory": {"zooming": ([], ["Zoom out"] * 9 + ["Zoom in"] * 9)},
}
NOTE_READY = """new MutationObserver(() => { window.readyAt = performance.now(); })
    .observe(document, { subtree: true, attributeFilter: ["data-ready"] });"""
FRAME_GAPS = """async ([first, repeated, milliseconds]) => {
    const named = (name) => [...document.querySelectorAll("button")]
        .find((each) => (each.ariaLabel ?? each.textContent).startsWith(name));
    for (const name of first) named(name).click();
    const buttons = repeated.map(named), gaps = [];
    const frame = () => new Promise(requestAnimationFrame);
    for (let last = await frame(), end = last + milliseconds; last < end; ) {
        buttons[gaps.length % buttons.length]?.click();
        const now = await frame();
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""


def opened(browser: Browser, path: Path) -> tuple[Page, float]:
    """Open a file in a new tab, and return the seconds until its first frame has been drawn."""
    tab = browser.new_page(viewport={"width": 1280, "height": 1000})
    tab.add_init_script(NOTE_READY)
    tab.goto(path.as_uri())
    tab.wait_for_selector("[data-ready]")
    return tab, tab.evaluate("readyAt") / 1000


def measure(browser: Browser, source: Path, path: Path) -> list[list[str]]:
    started = perf_counter()
    try:
        page = unriddle.explore(None, source.read_bytes(), title=source.name)
    except unriddle.LimitError as stop:
        page = stop.partial or sys.exit(f"{source}: {stop}")
    page.save(path)
    written, loads = perf_counter() - started, []
    for load in range(LOADS):
        tab, seconds = opened(browser, path)
        loads.append(seconds)
        if load < LOADS - 1:
            tab.close()
    size = f"{path.stat().st_size / 1000:.0f} kB"
    head, rows = [source.name, size, duration(written), duration(median(loads))], []
    for name, presses in MOTIONS[tab.inner_text("h1").lower()].items():
        gaps = tab.evaluate(FRAME_GAPS, [*presses, 1000 * SECONDS])
        slow = quantiles(gaps, n=20, method="inclusive")[-1]
        rows.append([*head, name, *(f"{each:.0f} ms" for each in (median(gaps), slow))])
        head = [""] * len(head)
    tab.close()
    return rows


def main() -> None:
    samples = Path(__file__).parent.parent / "examples" / "inputs"
    sources = list(map(Path, sys.argv[1:])) or [samples / f"{name}.txt" for name in NAMES]
    program = shutil.which("chromium") or sys.exit("chromium is not on the path")
    flags = ["--disable-gpu", "--disable-background-networking"]
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        rows = [row for each in sources for row in measure(browser, each, Path(folder, "a.html"))]
        print("Chromium", browser.version)
    print_machine()
    print_table(["Input", "Size", "Written in", "Ready in", "Motion", "Median frame", "95%"], rows)


if __name__ == "__main__":
    main()
