"""Exact linear algebra, and linear and integer programming, on numbers of any size.

>>> from unriddle.engines.linear import minimize
>>> minimize([1, 1, 1], [[1, 3, 4]], [6])  # the fewest coins of 1, 3 and 4 that make 6
Solution(x=(0, 2, 0), cost=2)
"""

from typing import TYPE_CHECKING

from unriddle._base.imports import import_module, lazy_exports
from unriddle.engines.linear import _registries
from unriddle.engines.linear._results import (
    Contradiction,
    Eased,
    Infeasible,
    Partial,
    Ranges,
    Solution,
    Unbounded,
)

if TYPE_CHECKING:
    from unriddle.engines.linear._algebra._echelon import Echelon, rref
    from unriddle.engines.linear._algebra._gf2 import least_weight
    from unriddle.engines.linear._analysis._audit import Audit
    from unriddle.engines.linear._api._cvxpy import CvxpySolver as CvxpySolver
    from unriddle.engines.linear._api._dense import Relaxation, minimize, relax
    from unriddle.engines.linear._api._expressions import Constraint, Expression, Variable
    from unriddle.engines.linear._api._model import Model
    from unriddle.engines.linear._api._pulp import PulpSolver
    from unriddle.engines.linear._api._result import Result
    from unriddle.engines.linear._api._rows import Row
    from unriddle.engines.linear._api._scipy import linprog, milp
    from unriddle.engines.linear._verify import Verdict
else:
    _export = lazy_exports(
        __name__,
        **dict.fromkeys(("Echelon", "rref"), "_algebra._echelon"),
        **dict.fromkeys(("Constraint", "Expression", "Variable"), "_api._expressions"),
        **dict.fromkeys(("Relaxation", "minimize", "relax"), "_api._dense"),
        Audit="_analysis._audit",
        Model="_api._model",
        Result="_api._result",
        Row="_api._rows",
        least_weight="_algebra._gf2",
        PulpSolver="_api._pulp",
        CvxpySolver="_api._cvxpy",
        linprog="_api._scipy",
        milp="_api._scipy",
        Verdict="_verify",
    )

    def __getattr__(name: str) -> object:
        return import_module(f"{__name__}.optlang") if name == "optlang" else _export(name)


__all__ = [
    "Audit",
    "Constraint",
    "Contradiction",
    "Eased",
    "Echelon",
    "Expression",
    "Infeasible",
    "Model",
    "Partial",
    "PulpSolver",
    "Ranges",
    "Relaxation",
    "Result",
    "Row",
    "Solution",
    "Unbounded",
    "Variable",
    "Verdict",
    "least_weight",
    "linprog",
    "milp",
    "minimize",
    "relax",
    "rref",
]

_registries.join()
