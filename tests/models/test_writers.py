"""Files as other solvers really write them, and ours as they read them."""

import re
import shutil
import subprocess
import warnings
from dataclasses import replace
from fractions import Fraction

import pytest
from awkward import KEYWORDS, ODD, awkward_problem, meaning

from unriddle._base.limits import Budget
from unriddle.engines.linear._formats import parse_problem, read_problem, write_problem
from unriddle.engines.linear._problem import Row

SEEDS = 40
FEW_DIGITS = [1, -7, Fraction(1, 3), Fraction(5, 8)]


def as_others_read(path):
    """Read a file of ours without the comments that restore what it restates."""
    return parse_problem(re.sub(r".*unriddle: .*", "", path.read_text()), Budget())


@pytest.mark.parametrize("kind", ["lp", "mps"])
def test_highs_reads_our_files_and_we_read_its_own(tmp_path, kind):
    import highspy

    ours, theirs = tmp_path / f"ours.{kind}", tmp_path / f"theirs.{kind}"
    for seed in range(SEEDS):
        write_problem(awkward_problem(seed, FEW_DIGITS, ODD), ours)
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        assert highs.readModel(str(ours)) != highspy.HighsStatus.kError
        highs.writeModel(str(theirs))
        assert meaning(read_problem(theirs)) == meaning(as_others_read(ours))


@pytest.mark.parametrize("writer", ["writeLP", "writeMPS"])
def test_we_read_what_pulp_writes(tmp_path, writer):
    import pulp

    warnings.simplefilter("ignore", DeprecationWarning)
    for seed in range(SEEDS):
        problem = awkward_problem(seed, [1, -7, Fraction(5, 8)], KEYWORDS)
        problem.rows = [row._replace(upper=None) for row in problem.rows if row.terms and row.lower]
        problem.costs, problem.constant = problem.costs or {0: 1}, 0
        variables = [
            pulp.LpVariable(
                name,
                *(s if s is None else float(s) for s in sides),
                "Integer" if whole else "Continuous",
            )
            for name, *sides, whole in problem.columns
        ]
        theirs = pulp.LpProblem("p", -1 if problem.maximize else 1)
        sums = [
            pulp.lpSum(float(weight) * variables[at] for at, weight in terms.items())
            for terms in [problem.costs, *(row.terms for row in problem.rows)]
        ]
        theirs += sums[0]
        for row, total in zip(problem.rows, sums[1:], strict=True):
            theirs += total >= float(row.lower), row.name
        getattr(theirs, writer)(tmp_path / "a")
        assert meaning(read_problem(tmp_path / "a")) == meaning(problem)


@pytest.mark.parametrize("given", ["lp", "mps"])
@pytest.mark.parametrize("kind", ["lp", "mps"])
def test_scip_reads_our_files_and_we_read_its_own(tmp_path, given, kind):
    scip = pytest.importorskip("pyscipopt")

    ours, theirs = tmp_path / f"ours.{given}", tmp_path / f"theirs.{kind}"
    model = scip.Model()
    model.hideOutput()
    for seed in range(SEEDS):
        write_problem(with_whole_bounds(awkward_problem(seed, FEW_DIGITS, ODD)), ours)
        model.readProblem(str(ours))
        model.writeProblem(str(theirs), verbose=False)
        assert meaning(read_problem(theirs)) == meaning(as_others_read(ours)), seed


def with_whole_bounds(problem):
    """SCIP rounds an integer's bounds as it reads them."""
    problem.columns = [
        each._replace(lower=each.lower and each.lower // 1, upper=each.upper and each.upper // 1)
        if each.integer
        else each
        for each in problem.columns
    ]
    return problem


@pytest.mark.skipif(not shutil.which("glpsol"), reason="needs GLPK")
@pytest.mark.parametrize(
    ("given", "flag"), [("lp", "--wlp"), ("mps", "--wlp"), ("mps", "--wmps"), ("mps", "--wfreemps")]
)
def test_glpk_reads_our_files_and_we_read_its_own(tmp_path, given, flag):
    ours, theirs = tmp_path / f"ours.{given}", tmp_path / "theirs"
    for seed in range(SEEDS):
        problem = awkward_problem(
            seed, [1, -7, Fraction(5, 8)], None if flag == "--wmps" else KEYWORDS
        )
        if flag == "--wlp":  # GLPK would restate a range with a variable of its own
            problem.rows = [row._replace(lower=None) if row.upper else row for row in problem.rows]
            problem.rows = [row._replace(upper=None) if row.lower else row for row in problem.rows]
        if any(row.terms and row[2:] != (None, None) for row in problem.rows):
            write_problem(replace(problem, maximize=problem.maximize and given == "lp"), ours)
            form = "--lp" if given == "lp" else "--freemps"
            run = subprocess.run(
                ["glpsol", "--check", form, ours, flag, theirs], capture_output=True
            )
            assert run.returncode == 0, (seed, run.stdout)
            assert meaning(read_problem(theirs)) == meaning(as_others_read(ours)), seed


@pytest.mark.parametrize("kind", ["lp", "mps"])
def test_we_read_what_pyomo_writes(tmp_path, kind):
    pyomo = pytest.importorskip("pyomo.environ")

    def floats(*sides):
        return tuple(side if side is None else float(side) for side in sides)

    for seed in range(SEEDS):
        problem = awkward_problem(seed, [1, -7, Fraction(5, 8)])
        problem.rows = [row for row in problem.rows if row.terms and row[2:] != (None, None)]
        problem.rows = problem.rows or [Row("only", {0: 1}, 0, 7)]
        problem.costs, problem.constant = problem.costs or {0: 1}, 0
        problem, model = with_whole_bounds(problem), pyomo.ConcreteModel()
        for name, lower, upper, whole in problem.columns:
            domain = pyomo.Integers if whole else pyomo.Reals
            model.add_component(name, pyomo.Var(domain=domain, bounds=floats(lower, upper)))
        variables = [model.component(column.name) for column in problem.columns]
        costs, *sums = (
            sum(float(weight) * variables[at] for at, weight in terms.items())
            for terms in [problem.costs, *(row.terms for row in problem.rows)]
        )
        model.cost = pyomo.Objective(expr=costs, sense=-1 if problem.maximize else 1)
        for row, total in zip(problem.rows, sums, strict=True):
            lower, upper = floats(row.lower, row.upper)
            model.add_component(row.name, pyomo.Constraint(expr=(lower, total, upper)))
        model.write(str(tmp_path / f"a.{kind}"), io_options={"symbolic_solver_labels": True})
        assert meaning(read_problem(tmp_path / f"a.{kind}")) == meaning(problem), seed
