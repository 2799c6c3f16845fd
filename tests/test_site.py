"""The site's reference is complete, its links are checked, and it needs no network."""

import pkgutil
import re
import shutil
import subprocess
import sys
from importlib import import_module

import pytest
from bs4 import BeautifulSoup
from support import ROOT

import unriddle
from unriddle._cli import _COMMANDS


def mkdocs(folder, site):
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", str(site)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    run = mkdocs(ROOT, folder)
    assert (folder / "search/search_index.json").exists(), run.stderr
    return folder


def read(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


def test_every_public_name_is_in_the_reference(site):
    found = pkgutil.walk_packages(unriddle.__path__, "unriddle.")
    modules = ["unriddle", *(module.name for module in found if "._" not in module.name)]
    names = {
        f"{module}.{name}"
        for module in modules
        for name in getattr(import_module(module), "__all__", ())
    }
    assert {"unriddle.solve", "unriddle.engines.linear.Model"} <= names
    shown = {heading["id"] for heading in read(site / "reference/library.html").select("h3[id]")}
    assert not names - shown


def test_every_command_is_in_the_reference(site):
    page = read(site / "reference/commands.html")
    assert {cell.text for cell in page.select("td:first-child")} == set(_COMMANDS)
    for command in _COMMANDS:
        shown = page.find(id=f"unriddle-{command}").find_next("pre").text
        assert import_module(f"unriddle._cli.{command}").parser().format_help().strip() in shown


def test_pages_load_nothing_from_the_network(site):
    for page in site.rglob("*.html"):
        loads = r'<(?:script|img|link)\b[^>]*\b(?:src|href)="(?:https?:)?//'
        assert not re.search(loads, page.read_text(encoding="utf-8")), page


@pytest.mark.parametrize(
    ("link", "is_broken"),
    [
        ("../NOTES.md#notes", False),
        ("../example.py", False),
        ("missing.md", True),
        ("#missing", True),
        ("../missing.py", True),
        ("../NOTES.md#missing", True),
    ],
)
def test_a_broken_link_fails_the_build(tmp_path, link, is_broken):
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs/site_hooks.py", tmp_path / "docs")
    settings = (ROOT / "mkdocs.yml").read_text().partition("\nnav:")[0]
    (tmp_path / "mkdocs.yml").write_text(settings)
    (tmp_path / "NOTES.md").write_text("# Notes\n\n[Back](docs/index.md#start)\n")
    (tmp_path / "example.py").write_text("pass\n")
    (tmp_path / "docs/index.md").write_text(f"# Start\n\n[A link]({link})\n")
    run = mkdocs(tmp_path, tmp_path / "site")
    assert bool(run.returncode) == ("missing" in run.stderr) == is_broken, run.stderr
