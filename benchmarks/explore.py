"""Measure each puzzle's web page: its size, the time until it is ready, and its frame times.

Takes input files, by default the samples. Needs Selenium, with `chromium` and `chromedriver` on
the path. The browser draws in software, so a graphics card would only help.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from harness import duration, print_machine, print_table
from selenium.webdriver import Chrome, ChromeOptions, ChromeService

import unriddle
from unriddle.puzzles import NAMES

LOADS = 3
SECONDS = 2.5  # of each motion
# By the motion's name: the buttons that start it, and those then pressed in turn, one a frame.
MOTIONS = {
    "factory": {"pressing": (["Part 2: counters"], ["x₀", "x₁", "Undo"])},
    "octopus": {"playing": (["Play"], []), "a step a frame": (["Pause"], ["Step forward"])},
    "marbles": {"searching": (["Search", "Next best move"], [])},
    "bricks": {"settling": (["Watch it settle"], []), "turning": (["Pull it out"], ["Turn left"])},
    "memory": {"zooming": ([], ["Zoom out"] * 9 + ["Zoom in"] * 9)},
}
NOTE_READY = """new MutationObserver(() => { window.readyAt = performance.now(); })
    .observe(document, { subtree: true, attributeFilter: ["data-ready"] });"""
READY_AT = """return new Promise(function look(go) {
    window.readyAt ? go(readyAt) : setTimeout(look, 20, go);
});"""
FRAME_GAPS = """return (async (first, repeated, milliseconds) => {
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
})(...arguments);"""


def opened(browser: Chrome, path: Path) -> float:
    """Open a file in a new tab, and return the seconds until its first frame has been drawn."""
    browser.switch_to.new_window("tab")
    browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": NOTE_READY})
    browser.get(path.as_uri())
    return browser.execute_script(READY_AT) / 1000


def close_tab(browser: Chrome) -> None:
    browser.close()
    browser.switch_to.window(browser.window_handles[0])


def measure(browser: Chrome, source: Path, path: Path) -> list[list[str]]:
    started = perf_counter()
    try:
        page = unriddle.explore(None, source.read_bytes(), title=source.name)
    except unriddle.LimitError as stop:
        page = stop.partial or sys.exit(f"{source}: {stop}")
    page.save(path)
    written, loads = perf_counter() - started, []
    for load in range(LOADS):
        loads.append(opened(browser, path))
        if load < LOADS - 1:
            close_tab(browser)
    size = f"{path.stat().st_size / 1000:.0f} kB"
    head, rows = [source.name, size, duration(written), duration(median(loads))], []
    for name, presses in MOTIONS[browser.find_element("tag name", "h1").text.lower()].items():
        gaps = browser.execute_script(FRAME_GAPS, *presses, 1000 * SECONDS)
        slow = quantiles(gaps, n=20, method="inclusive")[-1]
        rows.append([*head, name, *(f"{each:.0f} ms" for each in (median(gaps), slow))])
        head = [""] * len(head)
    close_tab(browser)
    return rows


def main() -> None:
    samples = Path(__file__).parent.parent / "examples" / "inputs"
    sources = list(map(Path, sys.argv[1:])) or [samples / f"{name}.txt" for name in NAMES]
    options = ChromeOptions()
    options.binary_location, driver = (
        shutil.which(name) or sys.exit(f"{name} is not on the path")
        for name in ("chromium", "chromedriver")
    )
    options.arguments.extend(["--headless", "--window-size=1280,1140", "--disable-gpu"])
    options.add_argument("--disable-background-networking")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # or it will not start
    with Chrome(options, ChromeService(driver)) as browser, tempfile.TemporaryDirectory() as folder:
        rows = [row for each in sources for row in measure(browser, each, Path(folder, "a.html"))]
        print("Chromium", browser.capabilities["browserVersion"])
    print_machine()
    print_table(["Input", "Size", "Written in", "Ready in", "Motion", "Median frame", "95%"], rows)


if __name__ == "__main__":
    main()
