import subprocess
from pathlib import Path

import pytest

# Players' programs run when they are imported, so doctest must leave them alone.
collect_ignore = ["programs"]


@pytest.fixture(autouse=True)
def _bounded_by_counts(monkeypatch):
    """Let few seeds end a search, and never the clock, so that a loaded machine does the same."""
    monkeypatch.setattr("unriddle._stress.reduction._MORE_SEEDS", 20)
    for name in ("reduction._GATHER_SECONDS", "reduction._CHOICE_SECONDS", "stress._MORE_SECONDS"):
        monkeypatch.setattr(f"unriddle._stress.{name}", 600)


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Return a function that builds one of the C programs, and gives its path."""
    folder = tmp_path_factory.mktemp("built")

    def build(name):
        if not (folder / name).exists():
            source = Path(__file__).parent / f"programs/{name}.c"
            subprocess.run(["cc", "-o", folder / name, source], check=True)
        return folder / name

    return build


@pytest.fixture
def impatient(monkeypatch):
    """Cut a run short soon after part 1's answer."""
    monkeypatch.setattr("unriddle._api.check.hunt._FIRST_WAIT_SECONDS", 0.05)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder, with a space in its path."""
    (tmp_path / "my code").mkdir()
    monkeypatch.chdir(tmp_path / "my code")
    return tmp_path / "my code"
