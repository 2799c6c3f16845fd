"""Certificates as files, which may be gzipped."""

import os
import re
from contextlib import AbstractContextManager, suppress
from typing import IO, TYPE_CHECKING

from unriddle._base.errors import InputError, OptionError, printable
from unriddle._base.limits import Budget
from unriddle._base.saving import FilePath, Inputs, saving
from unriddle.engines.linear._formats._opening import opened
from unriddle.engines.linear._problem import Problem

if TYPE_CHECKING:
    from unriddle.engines.linear._verify import Verdict

_HEAD_BYTES = 2**20
_MODEL_NAME = r"(?i)\.(lp|mps)(\.gz)?$"
_CERTIFICATE_START = rb"(\s*+%.*+)*+\s*+VER\b"
_SOLUTION_START = (  # as we and other solvers write one
    rb'=obj= |\{"status": |Model status\n|solution status:|Problem: .*\n+Rows: |Columns\n+ +Index '
)
_MODEL_HEADING = rb"(?im)^\W{0,80}((min|max)(imi[sz]e|imum)?|subject to|rows|columns)\b"


def saving_certificate(
    path: FilePath, inputs: Inputs, budget: Budget, what: str = "certificate"
) -> AbstractContextManager[IO[str]]:
    """Do as `saving`, but raise OptionError if the file holds a model."""
    if os.path.isfile(path) and _holds_a_model(path):
        raise OptionError(
            f"{printable(os.fspath(path))} holds a model, and would be overwritten; "
            f"choose another name for the {what}"
        )
    return saving(path, inputs=inputs, budget=budget)


def _holds_a_model(path: FilePath) -> bool:
    """Go by its name and its headings, so that a model with a slip in it is kept too."""
    import zlib

    with open(path, "rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    head = head.replace(b"\0", b"").replace(b"\r", b"\n")  # as in UTF-16, and on old Macs
    if not head or re.match(_CERTIFICATE_START, head) or re.match(_SOLUTION_START, head):
        return False
    return bool(re.search(_MODEL_NAME, os.path.realpath(path)) or re.search(_MODEL_HEADING, head))


def verify_file(problem: Problem, certificate: FilePath, budget: Budget) -> "Verdict":
    from unriddle.engines.linear._verify import Verdict, verify

    problem.conditions.refuse("a certificate")
    try:
        with opened(certificate, budget) as file:
            return verify(problem, file, budget)
    except InputError as damage:
        return Verdict("invalid", str(damage))
