"""Read and write models as CPLEX LP and MPS files, with every number exact."""

import gzip
import os
import re
import zlib
from io import BytesIO
from typing import IO

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle._input.text import Text, require_small_enough
from unriddle.engines.linear._files._read_lp import read_lp
from unriddle.engines.linear._files._read_mps import read_mps
from unriddle.engines.linear._problem import Problem

FilePath = str | os.PathLike[str]

_BLOCK = 2**20
_MPS_START = re.compile(r"^[ \t]*(\*|(NAME|ROWS|OBJSENSE|OBJSENCE|OBJNAME)(?!\S))", re.I)


def read_problem(path: FilePath, budget: Budget | None = None) -> Problem:
    """Read an LP or MPS file, gzipped or not. Its content tells which, and not its name."""
    with open(path, "rb") as file:
        return read_stream(file, budget or Budget())


def read_stream(file: IO[bytes], budget: Budget) -> Problem:
    data = _whole(file, budget)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _whole(gzip.GzipFile(fileobj=BytesIO(data)), budget)
        except (EOFError, OSError, zlib.error) as error:
            raise InputError(f"the gzip archive is damaged or cut short: {error}") from None
    text = Text(data).plain()
    del data
    return parse_problem(text, budget)


def parse_problem(text: str, budget: Budget) -> Problem:
    start = re.search(r"\S.{0,20}", text)
    if not start:
        raise InputError("the model is empty; check that the file was saved")
    return (read_mps if _MPS_START.match(start[0]) else read_lp)(text, budget)


def _whole(file: IO[bytes] | gzip.GzipFile, budget: Budget) -> bytes:
    data = BytesIO()
    while block := file.read(_BLOCK):
        data.write(block)
        require_small_enough(data.tell())
        budget.hold(2 * data.tell(), "the model's text")
    return data.getvalue()
