"""The manual's code and commands run as shown, and its links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Stand in for the repository's root, so that what a page writes lands in a scratch folder."""
    for folder in ("examples", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")  # to keep stdout and stderr in order


@pages_with("pycon")
@pytest.mark.usefixtures("checkout")
def test_python_examples(page):
    source = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted
    assert not failed


@pages_with("console")
@pytest.mark.usefixtures("checkout")
def test_commands(page):
    shown = re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", "".join(blocks(page, "console")))
    assert shown
    for command, expected in shown:
        run = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        # A line of dots stands for any lines, or none.
        pattern = re.sub(r"(?m)^\.\.\.\n", "...", expected)
        matches = doctest.OutputChecker().check_output(pattern, run.stdout, doctest.ELLIPSIS)
        assert matches, f"$ {command}\n{run.stdout}"


def commands_on_samples():
    """The `sh` lines that show no output, and need no file or program of the reader's."""
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    runnable = r"unriddle (generate|census .*--samples|\w+ examples/)"
    return [line for line in lines if re.match(runnable, line)]


@pytest.mark.parametrize("command", commands_on_samples())
@pytest.mark.usefixtures("checkout")
def test_commands_without_output(command):
    Path("docs/images").mkdir(parents=True)
    run = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    written = re.search(r" (?:-o|>) (\S+)", command)
    assert Path(written[1]).stat().st_size if written else run.stdout


def test_links():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"]\((\S+?)\)", page.read_text())
    ]
    assert links
    for page, link in links:
        if "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), (page, link)
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, (page, link)
