"""Ask HiGHS's own branch and cut for a solution, which is then checked like any other.

It runs in a child process: on the models that people doubt it may print, hang or crash.
"""

import pickle
import sys
from contextlib import suppress
from subprocess import DEVNULL, Popen, TimeoutExpired
from tempfile import TemporaryFile
from time import monotonic

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import Floats
from unriddle.engines.linear._lp._highs import load

_GRACE_SECONDS = 2
_POLL_SECONDS = 0.05
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as it; it.serve()"


def candidate(floats: Floats, hint: list[float], seconds: float, budget: Budget) -> list[float]:
    """Return the best values that HiGHS finds in about this time, or none."""
    if not sys.executable or hasattr(sys, "frozen"):
        return []
    command = [sys.executable, "-I", "-c", _CHILD, *map(str, sys.path)]
    deadline = monotonic() + seconds + _GRACE_SECONDS
    with suppress(OSError), TemporaryFile() as request, TemporaryFile() as reply:
        pickle.dump((floats, hint, seconds), request)
        request.seek(0)
        with Popen(command, stdin=request, stdout=DEVNULL, stderr=reply) as child:
            try:
                while child.returncode is None and monotonic() < deadline:
                    budget.check()
                    with suppress(TimeoutExpired):
                        child.wait(_POLL_SECONDS)
            finally:
                child.kill()
        reply.seek(0)
        with suppress(ValueError):
            values = list(map(float, reply.read().rpartition(b"\n")[2].split()))
            return values if len(values) == floats.width else []
    return []


def serve() -> None:
    """The child's side. The values are the last line of stderr, since HiGHS may use stdout."""
    from highspy import HighsSolution

    floats, hint, seconds = pickle.load(sys.stdin.buffer)
    highs = load(floats, integers=True)
    for option, value in ("time_limit", float(seconds)), ("mip_rel_gap", 0.0), ("threads", 1):
        highs.setOptionValue(option, value)
    if hint:
        known = HighsSolution()
        known.col_value = hint
        highs.setSolution(known)
    highs.run()
    if (found := highs.getSolution()).value_valid:
        sys.stderr.write("\n" + " ".join(map(repr, found.col_value)))
