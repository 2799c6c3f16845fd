"""`unriddle optimize` and `unriddle verify`."""

import json
import signal
import subprocess
from fractions import Fraction
from itertools import islice, product
from pathlib import Path
from random import Random

import pytest
from support import COMMAND, unriddle_command
from test_conduct import on_a_terminal, read_until

from unriddle import LimitError
from unriddle._cli import main
from unriddle.engines.linear import Model, _optimize
from unriddle.engines.linear._analysis import _optima
from unriddle.engines.linear._problem import Outcome

PLAN = "max\n 3 a + b\nst\n room: 2 a + 3 b <= 7\nbounds\n idle <= 0\ngeneral\n a\nend\n"
PAIRS = "min\nst\n a + b = 2\ngeneral\n a b\nend"
CONFLICT = "min\nst\n spare: x < 9\n low: x - 0.5 y > 1\n high: 2 x - y < 1.999999999999\nend"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(model, *words, command="optimize", status=0):
        Path("model.lp").write_text(model)
        assert main([command, "model.lp", *words]) == status
        output, run.errors = capsys.readouterr()
        return json.loads(output) if "--json" in words else output

    return run


def test_an_optimum(run):
    assert run(PLAN) == (
        "Status: optimal\nObjective: 28/3 (about 9.333333333)\nValues (the rest are 0):\n"
        "  a = 3\n  b = 1/3 (about 0.3333333333)\n"
    )
    values = {"a": "3", "b": "1/3", "idle": "0"}
    expected = {"status": "optimal", "objective": "28/3", "bound": "28/3", "values": values}
    assert run(PLAN, "--json").items() >= expected.items()


def test_duals(run):
    answer = run(PLAN.replace("general\n a\n", ""), "--json")
    assert (answer["duals"], answer["reduced_costs"]["b"]) == ({"room": "3/2"}, "-7/2")


def test_infeasible(run):
    answer = run(CONFLICT, "--json", "--all")
    assert (answer["conflict"], answer["count"], answer["solutions"]) == (["low", "high"], 0, [])
    assert run(CONFLICT).endswith("  low: x - 0.5 y >= 1\n  high: 2 x - y <= 1.999999999999\n")
    assert "0.2 <= n <= 0.8, an integer" in run("min\nbounds\n .2 < n < .8\ngeneral\n n\nend")


def test_unbounded(run):
    answer = run("max\n x\nst\n x - 2 y = 1\nend", "--json", "--certificate", "proof")
    point, step = (
        {k: Fraction(v) for k, v in answer[key].items()} for key in ("values", "direction")
    )
    assert (answer["status"], point["x"] - 2 * point["y"]) == ("unbounded", 1)
    assert step["x"] == 2 * step["y"] > 0
    assert "no certificate" in run.errors
    assert [file.name for file in Path().iterdir()] == ["model.lp"]


def test_all_and_count(run):
    answer = run(PAIRS, "--json", "--all")
    assert sorted(each["a"] + each["b"] for each in answer["solutions"]) == ["02", "11", "20"]
    assert answer["count"] == run(PAIRS, "--json", "--count")["count"] == 3
    assert run(PAIRS, "--count").endswith("Optimal solutions: 3\n")
    assert "Solution 3" in run(PAIRS, "--all")
    endless = PAIRS.replace("+", "-")
    assert run(endless, "--json", "--all")["count"] == "infinite"
    assert "endlessly many" in run(endless, "--count")


@pytest.mark.parametrize(
    ("stop", "status"),
    [(LimitError("stopped", option="time_limit"), 3), (_optimize.Interrupted(), 130)],
)
def test_a_stop_prints_what_is_known(run, monkeypatch, stop, status):
    def stopped(*_, **__):
        stop.partial = Outcome("unknown", [2, 1, 0], 7, Fraction(21, 2))
        raise stop

    def two_solutions(*arguments, whole=_optima.optimal_solutions):
        yield from islice(whole(*arguments), 2)
        raise stop

    def two_counted(problem, outcome, budget, note):
        note(2)
        raise stop

    monkeypatch.setattr(_optima, "optimal_solutions", two_solutions)
    answer = run(PAIRS, "--json", "--all", status=status)
    assert (answer["count"], len(answer["solutions"])) == (None, 2)
    monkeypatch.setattr(_optima, "count_optimal", two_counted)
    assert run(PAIRS, "--count", status=status).endswith("unknown, and at least 2\n")
    monkeypatch.setattr(_optimize, "optimize", stopped)
    assert "Best found: 7\nProved bound: 10.5\n" in run(PLAN, status=status)
    answer = run(PLAN, "--json", "--certificate", "proof", status=status)
    assert (answer["status"], answer["bound"], answer["values"]["a"]) == ("unknown", "21/2", "2")
    assert [file.name for file in Path().iterdir()] == ["model.lp"]


def test_eight_queens_stand_in_92_ways(run):
    model = Model()
    queens = {square: model.binary() for square in product(range(8), repeat=2)}
    for (down, across), line in product([(1, 0), (0, 1), (1, 1), (1, -1)], range(-7, 15)):
        model.add(sum(q for (r, c), q in queens.items() if down * r + across * c == line) <= 1)
    model.set_objective(sum(queens.values()), maximize=True)
    model.write("queens.lp")
    answer = run(Path("queens.lp").read_text(), "--json", "--count")
    assert (answer["objective"], answer["count"]) == ("8", 92)


def test_progress_and_ctrl_c_on_a_terminal(tmp_path):
    model, dice = Model(), Random(1)
    sets = [model.binary() for _ in range(120)]
    covers = [dice.sample(sets, 3) for _ in range(500)]
    for cover in covers:
        model.add(sum(cover) >= 1)
    model.set_objective(sum(sets))
    model.write(tmp_path / "hard.lp")
    with on_a_terminal("optimize", tmp_path / "hard.lp", "--json") as (process, screen):
        shown = read_until(screen, b"%: ") + read_until(screen, b"nodes")
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in read_until(screen, b"Traceback")
        answer = json.load(process.stdout)
        assert (process.wait(), answer["status"]) == (130, "unknown")
    assert all(word in shown for word in (b"best", b"bound", b"gap", b"nodes"))
    chosen = {name for name, value in answer["values"].items() if value == "1"}
    assert all(chosen & {each.name for each in cover} for cover in covers)
    assert 0 < Fraction(answer["bound"]) < int(answer["objective"]) == len(chosen)


def test_a_certificate_never_replaces_the_output(tmp_path):
    (tmp_path / "model.lp").write_text(PLAN)
    with open(tmp_path / "out", "w") as output:
        words = [*COMMAND, "optimize", "model.lp", "--certificate", "out"]
        run = subprocess.run(words, stdout=output, stderr=subprocess.PIPE, cwd=tmp_path)
    assert run.returncode == 2
    assert b"names the output" in run.stderr


def test_a_limit_while_reading(run):
    assert run(PLAN, "--json", "--time-limit", "1e-9", status=3)["status"] == "unknown"


def test_numbers_of_any_length(run):
    rows = "".join(f" x{at + 1} - 1e900 x{at} <= 0\n" for at in range(6))
    model = f"max\n x6\nst\n 3 x0 <= 1\n{rows}end"
    assert run(model, "--json", "--certificate", "proof")["objective"] == f"1{'0' * 5400}/3"
    assert "(about 3.333333333e+5399)" in run(model)
    assert run(model, "proof", command="verify").endswith("000/3\n")


def test_certificates(run):
    run(PLAN, "--certificate", "proof")
    assert run(PLAN, "proof", command="verify") == "Valid: the optimum is 28/3\n"
    assert "another model" in run(PLAN.replace("7", "8"), "proof", command="verify", status=1)
    run(CONFLICT, "--certificate", "proof")
    assert run(CONFLICT, "proof", command="verify") == "Valid: the model has no solution\n"
    assert "line 1: expected VER" in run(PLAN, "model.lp", command="verify", status=1)
    run(PLAN, "missing", command="verify", status=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--certificate", "./model.lp"], "the model itself"),
        (["--certificate", "nowhere/proof"], "nowhere/proof: No such file"),
        (["--certificate", "."], "directory"),
        (["--all", "--count"], "choose one"),
        (["--time-limit", "soon"], "--time-limit must be"),
        (["second.lp"], "one model"),
    ],
)
def test_bad_usage(tmp_path, words, cause):
    (tmp_path / "model.lp").write_text(PLAN)
    run = unriddle_command("optimize", "model.lp", *words, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert (tmp_path / "model.lp").read_text() == PLAN


def test_stdin_and_nothing_else_in_the_output():
    run = unriddle_command("optimize", "-", "--json", stdin=PLAN.replace(" idle <= 0\n", ""))
    assert (json.loads(run.stdout)["objective"], run.stderr) == ("28/3", "")
    run = unriddle_command("optimize", "-", stdin=PLAN[:-4])
    assert (run.returncode, run.stdout) == (2, "")
    assert "stdin: line 8" in run.stderr


@pytest.mark.parametrize("words", [[], ["--count"], ["--all"]])
def test_json_always_has_every_key_of_the_manual(run, words):
    manual = (Path(__file__).parents[2] / "docs/guides/optimize.md").read_text()
    table = manual.partition("| Key | Holds |")[2].partition("\n\n")[0]
    keys = {key for line in table.splitlines()[2:] for key in line.split("|")[1].split("`")[1::2]}
    for model in (PLAN, PAIRS, CONFLICT, "max\n x\nend", PAIRS.replace("+", "-")):
        assert run(model, "--json", *words).keys() == keys
    assert run(PLAN, "--json", "--time-limit", "1e-9", *words, status=3).keys() == keys
