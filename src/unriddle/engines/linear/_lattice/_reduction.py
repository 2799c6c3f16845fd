"""Fit a lattice's basis to the shape of a region, by LLL reduction in python-flint.

With each entry measured against its range, the region is roughly a ball. A basis that is reduced
in that measure has few layers across the region in its last coordinates (Lenstra). The reduction
only guides the search: any basis of the same lattice gives the same answer.
"""

import marshal
import sys
from contextlib import suppress
from operator import mul
from typing import TYPE_CHECKING

from unriddle._base.errors import LimitError, printable
from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._points import Lattice, Vector
from unriddle.engines.linear._lattice._region import FINENESS, Shape

if TYPE_CHECKING:
    from subprocess import Popen

_PRECISION = 64  # the weight of the widest entry
_BRIEF = 5 * 10**9  # the difficulty of a reduction that may take some tenths of a second
_COPIES = 4  # of the basis, in Python and in FLINT
_POLL_SECONDS = 0.05
_REDUCE_APART = """
import marshal, sys
sys.path[:], rows = marshal.load(sys.stdin.buffer)
from flint import fmpz_mat
marshal.dump([list(map(int, row)) for row in fmpz_mat(rows).lll().tolist()], sys.stdout.buffer)
"""


def fitted(lattice: Lattice, shape: Shape, budget: Budget) -> Lattice:
    """Return the same lattice with a reduced basis, and its origin near the region's centre."""
    ranges = [greatest + FINENESS // 4 for greatest in shape.greatest]
    centre = [total // (FINENESS * len(ranges)) for total in shape.sums]
    widest = _PRECISION * max(ranges)
    weights = [widest // each for each in ranges]
    offset = [a - b for a, b in zip(lattice.origin, centre, strict=True)]
    size = _COPIES * len(lattice.basis) * sum(map(sys.getsizeof, weights))
    rows = []
    for vector in (*lattice.basis, offset):
        budget.hold(size, "the lattice's basis")
        rows.append([*map(mul, vector, weights), 0])
    # A last entry longer than any basis vector keeps the offset last, where it is only shortened.
    rows[-1][-1] = 2 * max(sum(map(abs, row)) for row in rows[:-1])
    short = reduced(rows, budget)
    if [row[-1] for row in short] != [row[-1] for row in rows]:
        return lattice  # FLINT does not promise that order, and any other would move the origin
    unweighted = []
    for row in short:
        budget.check()
        unweighted.append([a // b for a, b in zip(row, weights, strict=False)])
    *basis, offset = unweighted
    return Lattice([a + b for a, b in zip(offset, centre, strict=True)], basis)


def shortened(lattice: Lattice, budget: Budget) -> Lattice:
    """Return the same lattice with a basis that is reduced in the ordinary measure."""
    zeros = [0] * len(lattice.origin)
    return fitted(lattice, Shape(zeros, zeros), budget)


def reduced(rows: list[Vector], budget: Budget) -> list[Vector]:
    """Return an LLL-reduced basis of the lattice that these independent rows span."""
    bits = max(max(map(abs, row)) for row in rows).bit_length()
    difficulty = len(rows) ** 2 * len(rows[0]) * bits * (len(rows) + bits // 16)
    budget.effort += difficulty // 30
    if difficulty > _BRIEF and sys.executable and not hasattr(sys, "frozen"):
        return _reduced_apart(rows, budget)
    from flint import fmpz_mat

    return [list(map(int, row)) for row in fmpz_mat(rows).lll().tolist()]


def _reduced_apart(rows: list[Vector], budget: Budget) -> list[Vector]:
    """Reduce in a child process, because FLINT heeds neither a deadline nor Ctrl-C."""
    from subprocess import PIPE, Popen
    from tempfile import TemporaryFile

    try:
        with TemporaryFile() as request:
            marshal.dump((list(map(str, sys.path)), rows), request)
            request.seek(0)
            command = [sys.executable, "-I", "-c", _REDUCE_APART]
            with Popen(command, stdin=request, stdout=PIPE, stderr=PIPE) as child:
                try:
                    reply, complaint = _awaited(child, budget)
                finally:
                    child.kill()
    except OSError as error:
        raise LimitError(f"cannot start a process to reduce a lattice: {error}") from None
    if child.returncode < 0:
        cause = f"it was killed by signal {-child.returncode}, perhaps for lack of memory"
    elif child.returncode:
        said = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        cause = printable(said) or f"it ended with status {child.returncode}"
    else:
        with suppress(EOFError, ValueError, TypeError):
            basis: list[Vector] = marshal.loads(reply)
            return basis
        cause = "its reply cannot be read"
    raise LimitError(f"the process that reduces a lattice failed: {cause}")


def _awaited(child: "Popen[bytes]", budget: Budget) -> tuple[bytes, bytes]:
    from subprocess import TimeoutExpired

    while True:
        with suppress(TimeoutExpired):
            return child.communicate(timeout=_POLL_SECONDS)
        budget.tick("reducing a lattice", 0, None, "steps")  # a check would count as work
