"""No limit takes a proved verdict away, and no certificate takes a model's place."""

import gzip
import json
from fractions import Fraction
from itertools import count

import pulp
import pytest

from unriddle import InputError, LimitError
from unriddle._cli import main
from unriddle.engines.linear import Infeasible, Model, PulpSolver, _optimize, milp
from unriddle.engines.linear._api import _solving

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

PLAN = "\\ a plan\nMaximize\n 3 a\nSubject To\n room: 2 a <= 7\nGeneral\n a\nEnd\n"
ODD = "min\nst\n spare: a + b <= 99\n odd: 2 a - 2 b = 1\n also: a <= 50\ngeneral\n a b\nend"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plan.lp").write_text(PLAN)
    (tmp_path / "odd.lp").write_text(ODD)


def test_infeasible_does_not_wait_for_a_minimal_conflict(monkeypatch, capsys):
    monkeypatch.setattr(_solving, "_CONFLICT_EFFORT", 0)
    monkeypatch.setattr(_solving, "_CONFLICT_SHARE", 0)
    for wait, conflict in [(False, ["spare", "odd", "also"]), (True, ["odd"])]:
        with pytest.raises(Infeasible) as raised:
            Model.read("odd.lp").optimize(minimal_conflict=wait)
        assert (raised.value.conflict, raised.value.conflict_is_minimal) == (conflict, wait)
        assert main(["optimize", "odd.lp", "--json", *["--minimal-conflict"] * wait]) == 0
        answer = json.loads(capsys.readouterr().out)
        assert (answer["conflict"], answer["conflict_is_minimal"]) == (conflict, wait)
        rows = [[1, 1], [2, -2]], [0, 1], [99, 1]
        result = milp([0, 0], constraints=rows, integrality=1, options={"minimal_conflict": wait})
        assert (result.status, result.conflict_is_minimal) == (2, wait)


def test_a_slow_machine_gives_the_same_conflict(monkeypatch):
    monkeypatch.setattr("unriddle._base.limits.monotonic", count(step=1000).__next__)
    with pytest.raises(Infeasible) as raised:
        Model.read("odd.lp").optimize(time_limit=0)
    assert (raised.value.conflict, raised.value.conflict_is_minimal) == (["odd"], True)


@pytest.fixture
def stopped_while_certifying(monkeypatch):
    def stopped(problem, budget, *, conflict, certificate=None, whole=_optimize.optimize, **_):
        outcome = whole(problem, budget, conflict=conflict)
        if not certificate:
            return outcome
        certificate.write("VER")
        raise LimitError("stopped", outcome, "time_limit")

    monkeypatch.setattr(_optimize, "optimize", stopped)


@pytest.mark.usefixtures("stopped_while_certifying")
@pytest.mark.parametrize("cap", [9, 99**0.5])
def test_a_limit_takes_only_the_certificate(tmp_path, capsys, cap):
    model = Model.read("plan.lp")
    model.add(model.variables["a"] <= cap)
    with pytest.warns(RuntimeWarning, match="no certificate"):
        assert model.optimize(certificate="proof").objective == 9
    with (
        pytest.warns(RuntimeWarning, match="no certificate"),
        pytest.raises(Infeasible, match="odd"),
    ):
        Model.read("odd.lp").optimize(certificate="proof")
    assert main(["optimize", "plan.lp", "--certificate", "proof"]) == 3
    assert capsys.readouterr().out.startswith("Status: optimal\nObjective: 9\n")
    assert {file.name for file in tmp_path.iterdir()} == {"plan.lp", "odd.lp"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.lp", PLAN.encode()),
        ("other.lp", b"a draft, with no heading yet"),
        ("other.txt", PLAN.replace("2 a", "2 a a").encode()),
        ("windows", PLAN.replace("\n", "\r\n").encode("utf-16")),
        ("packed.vipr.gz", gzip.compress(b"* a comment\nNAME x\nROWS\n N cost\nENDATA\n", mtime=0)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_certificate_never_replaces_a_model(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "link").symlink_to(name)
    for path in (name, "link"):
        assert main(["optimize", "odd.lp", "--certificate", path]) == 2
        with pytest.raises(InputError, match="holds a model"):
            Model().optimize(certificate=path)
        with pytest.raises(InputError, match="holds a model"):
            pulp.LpProblem("p").solve(PulpSolver(certificate=path))
    assert (tmp_path / name).read_bytes() == content


@pytest.mark.parametrize("name", ["proof", "proof.gz", "proof.lp"])
def test_a_certificate_replaces_a_certificate(name):
    model = Model()
    x = model.integer("max", upper=3)
    for factor in (1, 2):
        model.maximize(factor * x, certificate=name)
        assert model.verify(name).objective == 3 * factor


def test_a_long_row_of_fractions_is_refused_if_its_copies_would_not_fit():
    model = Model()
    weighted = sum(model.real(f"x{at}") * Fraction(1, at) for at in range(1, 6000))
    model.add(weighted <= 1)
    with pytest.raises(LimitError, match="a row in whole numbers"):
        model.optimize(memory_limit=20_000_000)
