"""Knock out each gene, and each pair, of a small made-up cell, and find which it cannot spare."""

from fractions import Fraction
from itertools import combinations

from unriddle.engines.linear import Infeasible, Model

REACTIONS = {  # what each makes and uses, and the genes of which any one will run it
    "uptake": ({"sugar": 1}, {"ptsA", "ptsB"}),
    "glycolysis": ({"sugar": -1, "pyruvate": 2, "atp": 2}, {"pfk"}),
    "bypass": ({"sugar": -1, "pyruvate": 2, "atp": 1}, {"edd"}),
    "respiration": ({"pyruvate": -1, "atp": 12.5}, {"cyo"}),
    "fermentation": ({"pyruvate": -1}, {"ldh"}),
    "synthesis": ({"pyruvate": -1, "atp": -1, "protein": 1}, {"ala"}),
    "upkeep": ({"atp": -1}, set()),
    "growth": ({"protein": -8, "atp": -40}, set()),
}

model = Model()
balance = {name: model.row(name, 0, 0) for name in ("sugar", "pyruvate", "atp", "protein")}
flux = {
    name: model.real(name, upper=1000, column={balance[each]: n for each, n in makes.items()})
    for name, (makes, _) in REACTIONS.items()
}
flux["uptake"].upper, flux["upkeep"].lower = 10, 8.39


def growth_without(*lost: str) -> Fraction:
    """Each solve starts from the basis of the one before."""
    stopped = [flux[name] for name, (_, genes) in REACTIONS.items() if genes and genes <= {*lost}]
    uppers = [each.upper for each in stopped]
    for each in stopped:
        each.upper = 0
    try:
        return Fraction(model.maximize(flux["growth"]).objective)
    except Infeasible:  # it cannot even pay its upkeep
        return Fraction(0)
    finally:
        for each, upper in zip(stopped, uppers, strict=True):
            each.upper = upper


usual = growth_without()
growths = {gene: growth_without(gene) for _, genes in REACTIONS.values() for gene in sorted(genes)}
for gene, growth in growths.items():
    print(f"Without {gene}: {float(growth / usual):.0%} of the usual growth")
for pair in combinations(filter(growths.get, growths), 2):
    if growth_without(*pair) == 0:  # exactly, so there is no threshold to choose
        print("Lethal only together:", *pair)
