"""`unriddle audit`, `Model.audit`, and solution files in and out."""

import json
from fractions import Fraction
from math import sqrt
from pathlib import Path

import highspy
import pytest

from unriddle import InputError, LimitError
from unriddle._cli import main
from unriddle.engines.linear import Model
from unriddle.engines.linear._analysis import _audit

PLANT = str(Path(__file__).parents[2] / "examples/models/plant.lp")
PLAN = """Maximize
 3 x + 2 a_long_name_of_an_integer - w
Subject To
 r: 3 x <= 1
 s: a_long_name_of_an_integer + w <= 2.5
General
 a_long_name_of_an_integer
End
"""
N = "a_long_name_of_an_integer"
FILES = {
    "scip": f"solution status: optimal solution found\nobjective value:   5\n{N}  2 \t(obj:2)\n"
    "x   0.333333333333333 \t(obj:3)\n",
    "miplib": f"=obj= 5\nx 0.333333334\n{N} 2\n",
    "gurobi": f"# Solution for model a\n# Objective value = 5\nx 3.33333333333e-01\n{N} 2\nw -0\n",
    "gurobi json": '{"SolutionInfo": {"Status": 2, "ObjVal": "5"}, "Vars": [{"VarName": "x", '
    f'"X": 0.3333333333333333}}, {{"VarName": "{N}", "X": "2"}}]}}',
    "cplex": '<?xml version = "1.0" encoding="UTF-8"?>\n<CPLEXSolution version="1.2">\n<header '
    'objectiveValue="5" solutionStatusString="integer optimal solution" writeLevel="1"/>\n'
    f'<variables><variable name="x" value="0.33333333333333331"/>\n<variable name="{N}" '
    'value="1.9999999"/>\n<variable name="w" value="0"/></variables></CPLEXSolution>\n',
    "cbc": "Optimal - objective value 5.00000000\n 0 r  1  1\n 1 s  2  0\n"
    f"**  0 x  0.33333333  0\n 1 {N}  2  2\n",
    "csv": f"name,solution\nx,0.33333333\n{N},2\nw,0\n",
    "glpk": "c Status: INTEGER OPTIMAL\nc Objective:  obj = 5 (MAXimum)\ns mip 2 3 o 5\ni 1 1\n"
    "i 2 2\nj 1 0.333333333333333\nj 2 2\nj 3 0\ne o f\n",
    "ours": f'{{"status": "optimal", "values": {{"x": "1/3", "{N}": "2", "w": "0"}}}}',
    "typed": f"x = 1/3\n{N} = 2\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plan.lp").write_text(PLAN)


@pytest.fixture
def audited(capsys):
    def run(text, model="plan.lp"):
        if text is not None:
            Path("answer.sol").write_text(text, newline="")
        status = main(["audit", model, "answer.sol", "--json"])
        output = capsys.readouterr()
        return status, json.loads(output.out) if output.out else output.err

    return run


def by_highs(model, style):
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.readModel(model)
    highs.run()
    highs.writeSolution("answer.sol", style)
    return Path("answer.sol").read_text()


@pytest.mark.parametrize("form", [*FILES, *range(-1, 5)])
def test_each_format_stands_and_no_cut_of_it_is_refuted(audited, form):
    text = FILES.get(form) or by_highs("plan.lp", form)
    for saved in text, "\ufeff" + text.replace("\n", "\r\n"), text.rstrip():
        status, found = audited(saved)
        assert (status, found["verdict"], found["objective"]) == (0, "optimal", "5")
        assert found["values"] == {"x": "1/3", N: "2", "w": "0"}
    if form not in ("csv", "typed"):  # which state no objective to go by
        for end in range(0, len(text), 1 + len(text) // 40):
            assert audited(text[:end])[0] in (0, 2), text[:end]


def test_a_big_m_is_named_as_the_cause(audited):
    status, found = audited(by_highs(PLANT, 0), PLANT)
    assert (status, found["verdict"], found["objective"]) == (1, "infeasible", None)
    assert found["optimum"] == "510"
    assert found["violations"] == [{"kind": "integrality", "name": "open", "amount": "1/200000000"}]
    cause = "`open` = 5e-9 was taken for 0, and times 1e9 it lets 5 through row `plant`"
    assert found["causes"] == [cause]


@pytest.mark.parametrize(
    ("x", "n", "verdict", "objective"),
    [
        ("0.333333", "2", "optimal", "5"),
        ("0.3333", "2", "suboptimal", "49999/10000"),
        ("0.3334", "2", "infeasible", None),
        ("0.333333334", "1", "suboptimal", "3"),
        ("0.166666667", "2", "suboptimal", "9/2"),
        ("0", "2", "suboptimal", "4"),
        ("0.333333333", "2.4", "infeasible", None),
        ("0.333333333", "3", "infeasible", None),
    ],
)
def test_only_printing_and_tolerances_are_forgiven(audited, x, n, verdict, objective):
    status, found = audited(f"x {x}\n{N} {n}\n")
    assert (status, found["verdict"]) == (verdict != "optimal", verdict)
    assert (found["objective"], found["optimum"]) == (objective, "5")


def test_violations_are_exact_and_worst_first():
    found = Model.read("plan.lp").audit({"x": 1, N: Fraction(5, 2), "w": -7})
    expected = [("bound", "w", 7), ("row", "r", 2), ("integrality", N, Fraction(1, 2))]
    assert (found.violations, bool(found)) == (expected, False)


def test_a_tolerance_times_a_large_cost_hides_no_loss():
    model = Model()
    x = model.real("x", upper=1e-7)
    model.set_objective(1e9 * x, maximize=True)
    assert model.audit({x: 0.0}).verdict == "suboptimal"
    assert model.audit({x: 1e-7})
    assert model.audit({x: 3e-7}).verdict == "infeasible"


def test_rows_that_only_nearly_hold_together_are_named():
    model = Model()
    x = model.real("x")
    model.add(x >= 1, "demand")
    model.add(x <= 0.999999999, "supply")
    found = model.audit({x: 1.0})
    assert (found.verdict, found.status) == ("infeasible", "infeasible")
    assert found.causes[0].endswith("`demand`, `supply`")


def test_computed_floats_are_allowed_for():
    model = Model()
    n = model.integer("n")
    model.add(sqrt(2) * n <= sqrt(98))
    model.set_objective(n, maximize=True)
    assert [model.audit({n: value}).verdict for value in (7, 6)] == ["optimal", "suboptimal"]


def test_conditions_are_checked():
    Path("c.lp").write_text(
        "max\n x + 2 y + s\nst\n small: on = 1 -> x <= 1\n cap: x + y + s <= 9\nbounds\n y <= 3\n"
        " 2 <= s <= 4\nbinary\n on\nsemi-continuous\n s\nsos\n one: S1:: x:1 y:2\nend\n"
    )
    model = Model.read("c.lp")
    found = model.audit({"x": 5, "y": 2, "s": 1, "on": 1})
    assert found.violations == [("row", "small", 4), ("sos", "one", 2), ("bound", "s", 1)]
    assert found.verdict == "infeasible"
    assert model.audit({"x": 5.0, "y": 1e-9}).verdict == "suboptimal"
    assert model.audit({"x": 1e-9, "y": 3.0, "s": 4.0})


@pytest.mark.parametrize(
    "text",
    ["=infeas=\n", "solution status: infeasible\nno solution available\n", "s mip 2 3 n 0\n"],
)
def test_a_claim_of_infeasibility_is_judged(audited, text):
    status, found = audited(text)
    assert (status, found["verdict"], found["optimum"]) == (1, "refuted", "5")
    Path("plan.lp").write_text(PLAN.replace("<= 1", "<= -1"))
    status, found = audited(text)
    assert (status, found["verdict"]) == (0, "confirmed")


@pytest.mark.parametrize(("n", "expected"), [(2, (3, "feasible")), (1, (1, "suboptimal"))])
def test_a_limit_leaves_what_is_known(audited, monkeypatch, n, expected):
    class Stopped(_audit.Solver):
        def solve(self, problem, budget, *options):
            if options:
                raise LimitError("stopped", _audit.Outcome(objective=5, bound=6), "time_limit")
            return super().solve(problem, budget)

    monkeypatch.setattr(_audit, "Solver", Stopped)
    status, found = audited(f"x 0.333333333\n{N} {n}\n")
    assert (status, found["verdict"], found["optimum"], found["bound"]) == (*expected, None, "6")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x 0\nz 1\n", "line 2: the model has no variable 'z'"),
        ("x 0\nx 1\n", "'x' is given twice"),
        ("x nan\n", "not a finite number"),
        ("x 0,3\n", "decimal point"),
        ("x 1e999999999\n", "not a finite number"),
        ("=obj= 5\nx 0.333333333\n", "states an objective of 5, but its values give 0.999999999"),
        ("# Objective value = 0\nx 0\n", f"no value for '{N}' and 1 more"),
        ("s mip 2 4 o 0\nj 4 0\ne o f\n", "no column 4"),
        ("solution status: time limit reached\nno solution available\n", "holds no solution"),
        ('{"SolutionInfo": 3}', "name and value"),
        (PLAN, "line 1: expected a variable and its value"),
    ],
)
def test_a_bad_file_gets_its_cause(audited, text, cause):
    status, message = audited(text)
    assert status == 2
    assert cause in message


def test_an_unknown_name_in_a_dict():
    with pytest.raises(InputError, match="no variable 'z'"):
        Model.read("plan.lp").audit({"z": 1})


@pytest.mark.parametrize("name", ["a.sol", "a.json", "a.cbc", "a.sol.gz"])
def test_a_saved_solution_stands_and_starts_a_search(capsys, name):
    for _ in range(2):
        assert main(["optimize", "plan.lp", "--solution", name]) == 0
    assert main(["audit", "plan.lp", name]) == 0
    capsys.readouterr()
    assert main(["optimize", "plan.lp", "--start", name, "--node-limit", "0", "--json"]) in (0, 3)
    output = capsys.readouterr()
    assert json.loads(output.out)["objective"] == "5"
    assert "ignored" not in output.err


def test_highs_reads_a_saved_solution():
    assert main(["optimize", "plan.lp", "--solution", "a.sol"]) == 0
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.readModel("plan.lp")
    highs.readSolution("a.sol", 0)
    assert highs.getSolution().col_value == [1 / 3, 2, 0]


def test_a_start_that_cannot_be_repaired_is_noted(capsys):
    Path("a.sol").write_text(f"{N} 7\n")
    assert main(["optimize", "plan.lp", "--start", "a.sol"]) == 0
    assert "the start is ignored" in capsys.readouterr().err


def test_a_solution_replaces_no_input_and_no_model():
    Path("other.txt").write_text(PLAN)
    Path("a.sol").write_text(FILES["miplib"])
    for target in "plan.lp", "other.txt", "a.sol":
        assert main(["optimize", "plan.lp", "--start", "a.sol", "--solution", target]) == 2
    assert main(["optimize", "plan.lp", "--solution", "b", "--certificate", "./b"]) == 2
    assert Path("plan.lp").read_text() == Path("other.txt").read_text() == PLAN
    Path("plan.lp").write_text(PLAN.replace("<= 1", "<= -1"))
    assert main(["optimize", "plan.lp", "--solution", "a.sol"]) == 0
    assert Path("a.sol").read_text() == FILES["miplib"]


@pytest.mark.parametrize("style", range(5))
def test_a_solution_replaces_another_solvers(style):
    by_highs("plan.lp", style)
    assert main(["optimize", "plan.lp", "--solution", "answer.sol"]) == 0
    assert Path("answer.sol").read_text().startswith("=obj= 5\n")


@pytest.mark.parametrize("style", range(5))
@pytest.mark.parametrize(("row", "verdict"), [("<= 3", "optimal"), ("<= -3", "confirmed")])
def test_highs_with_no_value_to_list(audited, style, row, verdict):
    Path("none.lp").write_text(f"Minimize\n x + y\nSubject To\n r: x + y {row}\nEnd\n")
    assert audited(by_highs("none.lp", style), "none.lp")[1]["verdict"] == verdict


@pytest.mark.parametrize(
    "text",
    [
        "c Status:     INFEASIBLE (FINAL)\ns ipt 1 2 n 5.1\ni 1 2 -0\nj 1 3.55 1\nj 2 1 1\ne o f\n",
        "Status:     INFEASIBLE (FINAL)\n\n"
        "   No. Column name       Activity     Lower bound   Upper bound    Marginal\n------ ---\n"
        "     1 x   3.55   0   1\n     2 y   1.55   0   1\n\nEnd of output\n",
    ],
)
def test_glpks_interior_method_says_infeasible_of_the_dual_too(audited, text):
    Path("open.lp").write_text("Maximize\n x + y\nSubject To\n r: x - y <= 3\nEnd\n")
    assert audited(text, "open.lp")[1]["verdict"] == "confirmed"
    assert audited(text.replace("3.55", "1"), PLANT)[1]["verdict"] == "refuted"


@pytest.mark.parametrize(
    "form",
    [
        "solution status: optimal solution found\nobjective value: {0}\nx {0} (obj:1)\n",
        "# Objective value = {0}\nx {0}\n",
        "# Primal solution values\nFeasible\n# Columns 1\nx {0}\n# Rows 0\n",
        "s mip 0 1 o {0}\nj 1 {0}\ne o f\n",
        "Optimal - objective value {0}\n 0 x {0} 0\n",
        '<CPLEXSolution><variable name="x" value="{0}"/></CPLEXSolution>',
        None,
    ],
)
@pytest.mark.parametrize(
    ("value", "verdict"), [(12345.5, "suboptimal"), (12345.55, "optimal"), (12345.6, "infeasible")]
)
def test_a_short_number_is_not_taken_for_coarse_printing(form, value, verdict):
    model = Model()
    model.set_objective(model.real("x", upper=12345.55), maximize=True)
    Path("answer.sol").write_text((form or "").format(value))
    assert model.audit("answer.sol" if form else {"x": value}).verdict == verdict


def test_a_point_and_a_zero_show_no_digits(audited):
    Path("one.lp").write_text("Maximize\n x\nSubject To\n r: x <= 12344.95\nEnd\n")
    assert audited('{"x": 12345.0}', "one.lp")[1]["verdict"] == "infeasible"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"x": 0, "w": 0, "x": 0.25}', "'x' is given twice"),
        ("name,solution\nx,0.33333333\n", "cut short"),
    ],
)
def test_no_value_is_dropped_or_made_up(audited, text, cause):
    status, error = audited(text)
    assert status == 2
    assert cause in error
