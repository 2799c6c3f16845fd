"""Certificates as files, which may be gzipped."""

from typing import IO, TYPE_CHECKING, cast

from unriddle._base.limits import Budget
from unriddle.engines.linear._formats import FilePath
from unriddle.engines.linear._formats._saving import Discard, saving
from unriddle.engines.linear._problem import Outcome, Problem

if TYPE_CHECKING:
    from unriddle.engines.linear._verify import Verdict


def optimize_to_file(problem: Problem, budget: Budget, certificate: FilePath | None) -> Outcome:
    """Optimise. Any file at `certificate` is replaced by a whole proof, or else left alone."""
    from unriddle.engines.linear._optimize import optimize

    if certificate is None:
        return optimize(problem, budget)
    with saving(certificate) as file:
        outcome = optimize(problem, budget, certificate=file)
        if outcome.status == "unbounded":
            raise Discard
    return outcome


def verify_file(problem: Problem, certificate: FilePath, budget: Budget) -> "Verdict":
    import gzip
    import zlib

    from unriddle.engines.linear._verify import Verdict, verify

    with open(certificate, "rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            return verify(problem, file, budget)
        try:
            return verify(problem, cast(IO[bytes], gzip.GzipFile(fileobj=file)), budget)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            return Verdict("invalid", f"the gzip archive is damaged or cut short: {error}")
