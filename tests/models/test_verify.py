"""The verifier takes a sound certificate about this model, and nothing else."""

import gzip
import re
import shutil
import subprocess
from fractions import Fraction
from io import BytesIO
from itertools import product
from pathlib import Path
from random import Random

import pytest

from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear import _verify
from unriddle.engines.linear._api._certificates import verify_file
from unriddle.engines.linear._formats import parse_problem

MODEL = """\
Maximize
 x + y + 10
Subject To
 a: 2 x + y <= 4.5
 b: x + 2 y <= 4
General
 x y
End
"""
BRANCHING = """\
% Either x + y <= 2, or x + y >= 3, which the rows forbid.
VER 1.0
VAR 2 x y
INT 2 0 1
OBJ max 2 0 1 1 1
CON 4 2
x G 0 1 0 1
y G 0 1 1 1
a L 9/2 2 0 2 1 1
b L 4 2 0 1 1 2
RTP range 2 2
SOL 1 best 2 0 1 1 1
DER 4
low L 2 OBJ { asm } -1
high G 3 OBJ { asm } -1
none L -1/2 0 { lin 3 2 1 3 1 5 -3 } 7  % a remark
done L 2 OBJ { uns 4 4 6 5 } -1
"""
HEAD = BRANCHING[: BRANCHING.index("RTP")]
TAIL = BRANCHING[len(HEAD) :]
OPTIMUM = "RTP range 2 2 SOL 1 best 2 0 1 1 1\n"
FALSE = "RTP range 1 1 SOL 1 poor 1 0 1\n"
ROUNDING = HEAD + OPTIMUM + "DER 1 cut L 2 OBJ { rnd 2 2 1/3 3 1/3 } -1"
CUTOFF = HEAD + OPTIMUM + "DER 2 better G 3 OBJ { sol } -1 no L -0.5 0 { lin 3 2 1 3 1 4 -3 } -1"


def verdict(certificate, model=MODEL, budget=None):
    problem = parse_problem(model, Budget())
    return _verify.verify(problem, BytesIO(certificate.encode()), budget or Budget())


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


@pytest.mark.parametrize("certificate", [BRANCHING, ROUNDING, CUTOFF], ids=["uns", "rnd", "sol"])
def test_each_rule(certificate):
    assert verdict(certificate) == ("optimal", "the optimum is 12", 12, 12)


@pytest.mark.parametrize(
    "certificate",
    [
        BRANCHING.replace("} -1", "} -1 global"),
        BRANCHING.replace("DER 4", "DER 5") + "spare G 0 1 0 1 { lin 1 0 1 } -1\n",
        BRANCHING.replace("DER 4", "DER 5") + "spare L 1 OBJ { asm } -1\n",
        BRANCHING + "more",
        BRANCHING.replace("{ asm } -1", "{ asm } 7"),
        BRANCHING.replace("CON 4 2", "CON 4 9"),
        BRANCHING.replace("L 4 2 0 1 1 2", "L 8/2 3 0 7 1 2 0 1"),
        ROUNDING.replace(" 1/3 3", "\n10/30\n3"),
    ],
    ids=["global", "spare", "spare assumption", "more", "expiry", "bounds", "twice", "spread"],
)
def test_what_viprchk_accepts_too(certificate):
    assert verdict(certificate) == ("optimal", "the optimum is 12", 12, 12)


def test_a_claim_of_nothing_proves_nothing():
    found = verdict(HEAD + "RTP range -inf inf SOL 0 DER 0")
    assert found == ("bounded", "it claims nothing; no optimum is proved", None, None)


def test_only_the_bounds_of_an_integer_may_be_rounded():
    model = changed(MODEL, "General\n x y", "Bounds\n x >= -0.5\nGeneral\n y")
    assert "lacks the bound" in verdict(BRANCHING.replace("INT 2 0 1", "INT 1 1"), model).reason


def test_infeasibility():
    certificate = """VER 1.1 VAR 1 x INT 1 0 OBJ min 0 CON 1 0 r E 1 1 0 2 RTP infeas SOL 0 DER 2
        up G 1 1 0 1 { rnd 1 0 1/2 } -1  no G 1 0 { lin 2 1 2 0 -1 } -1"""
    model = "min\nst\n 2 x = 1\nbounds\n x free\ngeneral\n x\nend"
    assert verdict(certificate, model).status == "infeasible"
    assert not verdict(certificate.replace("INT 1 0", "INT 0"), model.replace("general\n x\n", ""))


def test_a_range_is_no_optimum():
    found = verdict(
        HEAD + "RTP range 1 3 SOL 1 s 1 0 1 DER 1 c L 17/6 OBJ { lin 2 2 1/3 3 1/3 } -1"
    )
    assert (found.status, found.objective, found.bound) == ("bounded", 11, 13)


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        (FALSE + "DER 0", "does not prove"),
        (FALSE + "DER 1 c L 1 OBJ { asm } -1", "rests on an assumption"),
        (FALSE + "DER 2 c L 1 OBJ { asm } -1 d L 1 OBJ { lin 1 4 1 } -1", "rests on an assumption"),
        (FALSE + "DER 1 c L 1 OBJ { lin 1 4 1 } -1", "out of range"),
        (FALSE + "DER 1 c L 1 OBJ { lin 1 -1 1 } -1", "an index"),
        (FALSE + "DER 1 c L 1 OBJ { lin 2 0 1 1 1 } -1", "does not follow"),
        (FALSE + "DER 1 c L 1 OBJ { lin 2 2 1/3 3 1/3 } -1", "does not follow"),
        (FALSE + "DER 1 c L 1 OBJ { rnd 2 2 1/3 3 1/3 } -1", "does not follow"),
        (FALSE + "DER 1 c L 1 OBJ { lin 3 2 -1 3 1 0 2 } -1", "adds a >= to a <="),
        (FALSE + "DER 1 c L 0 2 0 1/5 1 2/5 { rnd 1 3 1/5 } -1", "only a whole form"),
        (FALSE + "DER 1 c L 1 OBJ { sol } -1", "does not follow"),
        (FALSE + "DER 1 c G 3 OBJ { sol } -1", "does not follow"),
        (FALSE + "DER 1 c L 1 OBJ { lin incomplete 2 } -1", "viprcomp"),
        (FALSE + "DER 1 c L 1 2 0 1 2 1 { asm } -1", "out of range"),
        (FALSE + "DER 1 c G 1 1 0 1 { lin 2 0 1 0 -1 } -1", "does not follow"),
        (FALSE + "DER 1 c L 1/0 OBJ { asm } -1", "a decimal or a fraction"),
        (FALSE + "DER 999999999999999999", "ends too soon"),
        (TAIL.replace("range 2 2", "range 1 1"), "better than the claimed bound"),
        (TAIL.replace("range 2 2", "range 3 3"), "as good as claimed"),
        (TAIL.replace("range 2 2", "infeas"), "lists one"),
        ("RTP infeas SOL 0 DER 1 c G 3 OBJ { sol } -1", "no solution is listed"),
        ("RTP infeas SOL 0 DER 1 c G 0 0 { lin 0 } -1", "does not prove"),
        (TAIL.replace("2 0 1 1 1", "2 0 1/2 1 3/2"), "a fraction"),
        (TAIL.replace("2 0 1 1 1", "2 0 -1 1 2"), "breaks 'x'"),
        (TAIL.replace("2 0 1 1 1", "2 0 1 1 2"), "breaks 'b'"),
        (TAIL.replace("high G 3", "high G 4").replace("-1/2", "-1"), "do not cover"),
        (
            TAIL.replace("low L 2", "low L 1.9").replace("G 3", "G 2.9").replace("-1/2", "-.1"),
            "do not cover",
        ),
        (TAIL.replace("low L 2", "low E 2"), "do not cover"),
        (TAIL.replace("uns 4 4 6 5", "uns 4 5 6 4"), "rests on an assumption"),
        (TAIL.replace("uns 4 4 6 5", "uns 4 4 5 5"), "in both cases"),
        (TAIL.replace("uns 4 4 6 5", "uns 7 4 7 5"), "not yet derived"),
        (TAIL.replace("{ asm } -1", "{ asm } 5"), "declared unused"),
    ],
)
def test_unsound_steps(claim, fault):
    found = verdict(HEAD + claim)
    assert not found
    assert re.match(rf"line \d+: .*{fault}", found.reason), found.reason


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("4.5", "4.6", "lacks the row 'a'"),
        ("4.5", "4.4", "lacks the row 'a'"),
        ("<= 4\n", "= 4\n", "lacks the row 'b'"),
        (" b: x + 2 y <= 4\n", "", "a constraint that the model lacks"),
        ("General", "Bounds\n x <= 9\nGeneral", "lacks the bound on 'x'"),
        ("General", "Bounds\n x free\nGeneral", "a constraint that the model lacks"),
        ("\n x y", "\n x", "'y' as an integer"),
        ("Maximize", "Minimize", "objective differs"),
        ("x + y", "2 x + 3 y", "objective differs"),
        ("x + y", "-2 x - 2 y", "objective differs"),
        ("x + y", "0 x + 0 y", "objective differs"),
        ("General", "Bounds\n x >= 0.5\nGeneral", "lacks the bound on 'x'"),
        ("General", "Bounds\n x >= -1\nGeneral", "lacks the bound on 'x'"),
        ("+ 10", "+ 0 z", "2 variables, not 3"),
    ],
)
def test_another_model(old, new, fault):
    found = verdict(BRANCHING, changed(MODEL, old, new))
    assert not found
    assert re.match(f"the certificate is about another model: .*{fault}", found.reason)


@pytest.mark.parametrize(
    ("model", "optimum"),
    [
        (MODEL.replace("x + y + 10", "y + x"), 2),
        (changed(MODEL, "x + y", "2.5 x + 2.5 y"), 15),
        (changed(MODEL, "Maximize\n x + y", "Minimize\n -3 x - 3 y"), 4),
        (changed(MODEL, "General", "Bounds\n x >= -0.5\nGeneral"), 12),
        (MODEL.replace(" x", " p").replace(" y", " q"), 12),
        (changed(MODEL, "Maximize\n x + y + 10", "Minimize\n - x - y + 0.5"), Fraction(-3, 2)),
        (
            changed(MODEL, " a: 2 x + y <= 4.5\n b: x + 2 y <= 4", "x + 2 y < 4\n-4 x - 2 y > -9"),
            12,
        ),
    ],
)
def test_the_same_model_in_other_words(model, optimum):
    assert verdict(BRANCHING, model).objective == optimum


def test_a_certificate_of_scips_presolved_model():
    found = verdict(changed(BRANCHING, "VAR 2 x y", "VAR 1 t_x"))
    assert found.reason.endswith("not 2; have SCIP write it without presolving")


@pytest.mark.skipif(not shutil.which("scip"), reason="needs exact SCIP 10")
@pytest.mark.parametrize(("name", "optimum"), [("bakery", 412), ("plant", 510), ("shifts", None)])
def test_what_exact_scip_writes(tmp_path, name, optimum):
    model = Path(__file__).parents[2] / "examples" / "models" / f"{name}.lp"
    commands = "set exact enable TRUE set certificate filename proof set presolving emphasis off"
    commands += " set separating emphasis off set conflict enable FALSE read a.lp optimize quit"
    shutil.copy(model, tmp_path / "a.lp")
    subprocess.run(["scip", "-c", commands], cwd=tmp_path, capture_output=True, check=False)
    if not (tmp_path / "proof").exists():
        pytest.skip("this SCIP has no exact mode")
    found = verify_file(parse_problem(model.read_text(), Budget()), tmp_path / "proof", Budget())
    assert (found.status, found.objective) == ("optimal" if optimum else "infeasible", optimum)


def test_no_mutation_proves_a_falsehood():
    best = max(
        x + y + 10 for x, y in product(range(5), repeat=2) if 2 * x + y <= 4.5 and x + 2 * y <= 4
    )
    problem, valid = parse_problem(MODEL, Budget()), 0
    for seed in range(1500):
        dice = Random(seed)
        words = re.sub("%.*", "", dice.choice([BRANCHING, ROUNDING, CUTOFF])).split()
        for _ in range(dice.randint(1, 2)):
            at = dice.randrange(dice.choice([0, 50, 50]), len(words))
            words[at : at + 1] = dice.choice([[], [dice.choice(words)], [str(dice.randint(-1, 7))]])
        found = _verify.verify(problem, BytesIO(" ".join(words).encode()), Budget())
        if found:
            valid += 1
            assert found.status != "infeasible"
            assert (found.objective or best) <= best <= (found.bound or best)
    assert 25 < valid < 500


def test_a_certificate_cut_anywhere():
    assert not any(verdict(BRANCHING[:length]) for length in range(len(BRANCHING) - 1))


def test_numbers_of_any_length():
    huge = "7" * 6000
    assert verdict(ROUNDING.replace("1/3 3", f"{huge}/2{'3' * 5999}1 3"))


def test_gzip(tmp_path):
    problem, packed = parse_problem(MODEL, Budget()), gzip.compress(BRANCHING.encode())
    for data, status in [(packed, "optimal"), (packed[:-20], "invalid")]:
        (tmp_path / "proof").write_bytes(data)
        assert verify_file(problem, tmp_path / "proof", Budget()).status == status


def test_memory_is_freed_where_the_certificate_allows():
    def padded(expiry):
        steps = "".join(
            f"p G 0 1 0 1 {{ lin 1 {at - 1 if at > 4 else 0} 1 }} {expiry(at)}\n"
            for at in range(4, 1004)
        )
        return ROUNDING.replace("DER 1", f"DER 1001\n{steps}")

    assert verdict(padded(lambda at: at + 1), budget=Budget(0, 10**5))
    with pytest.raises(LimitError, match="memory"):
        verdict(padded(lambda at: -1), budget=Budget(0, 10**5))


def test_it_shares_no_code_with_the_search():
    source = Path(_verify.__file__).read_text()
    assert re.findall(r"from unriddle\.engines\S* import .*", source) == [
        "from unriddle.engines.linear._problem import Problem"
    ]
    assert not re.search(r"\.(admits|objective)\(", source)
