import pytest

from unriddle.engines.linear._lattice import _models
from unriddle.engines.linear._mip import _search


@pytest.fixture(autouse=True)
def _tree_alone(monkeypatch):
    """Small models would end in the lattice search, or before the first cut."""
    monkeypatch.setattr(_models, "prospects", lambda problem: "none")
    monkeypatch.setattr(_search, "_FIRST_NODES", 1)
    monkeypatch.setattr(_search, "_BOUNDING_COST", 1)
    monkeypatch.setattr(_search, "_FIRST_TIES", 1)
    monkeypatch.setattr(_search, "_NODES_AN_EXACT_LP", 4)
